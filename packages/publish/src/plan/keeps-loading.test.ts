import { rmSync } from "node:fs";
import { join } from "node:path";
import { findLoads } from "@ws/loads";
import { loadWorkspace } from "@ws/workspace";
import { describe, expect, it } from "vitest";
import { timesLoaded } from "../../../../test-support/loads.js";
import { read, writeFiles, writeLinks } from "../../../../test-support/scratch.js";
import { FIVE, codes, imported, note, published, repo } from "../../../../test-support/workspace.js";
import { checkWorkspace } from "../index.js";

const ONCE_EACH = FIVE.map(() => 1);

describe("a person's own skill that has the name of a note", () => {
  const skill = (name, body) => note([`name: ${name}`, "description: d"], body);
  const outranked = ({ diagnostics }) => diagnostics.filter(({ message }) => message.includes("in place of"));

  it.each(["v", "elsewhere"])("is named by a publish and by a check where it wins, from the folder %s", (folder) => {
    const file = `.agents/skills/${folder}/SKILL.md`;
    const root = repo(["gemini-cli", "claude"], { "vault/skills/v.md": skill("v", "New"), [file]: skill("v", "Old") });
    const expected = [{ code: "not-loaded", severity: "warning", file, target: "gemini-cli" }];
    expect(outranked(published(root))).toMatchObject(expected);
    expect(outranked(checkWorkspace(loadWorkspace(root)))).toMatchObject(expected);
    writeFiles(root, { [file]: skill("other", "Old") });
    expect(outranked(checkWorkspace(loadWorkspace(root)))).toEqual([]);
  });
});

describe("a publish", () => {
  it("leaves imported instructions with every harness, also in a subfolder", () => {
    const root = repo(FIVE, { "CLAUDE.md": "TOP\n", "src/a.txt": "" });
    imported(root);
    expect(codes(published(root))).toEqual([]);
    for (const at of [".", "src"])
      expect(FIVE.map((target) => timesLoaded(root, target, "TOP", at))).toEqual(ONCE_EACH);
  });

  it("does not end Claude Code's reading of a nested AGENTS.md", () => {
    const root = repo(FIVE, { "pkg/AGENTS.md": "NESTED\n", "vault/rules/a.md": "RULE\n" });
    published(root);
    for (const at of [".", "pkg"])
      expect(["RULE", "NESTED"].map((word) => timesLoaded(root, "claude", word, at))).toEqual([1, 1]);
  });

  it("reaches a person who has a CLAUDE.local.md, with the same outputs as for the others", () => {
    const root = repo(FIVE, { "AGENTS.md": "Ours.\n", "vault/rules/a.md": "RULE\n" });
    published(root);
    writeFiles(root, { "CLAUDE.local.md": "Mine.\n" });
    expect(timesLoaded(root, "claude", "RULE")).toBe(1);
    expect(published(root).changes).toEqual([]);
  });

  it("keeps a CLAUDE.md loading in OpenCode when AGENTS.md appears", () => {
    const root = repo(["codex", "opencode"], { "CLAUDE.md": "MINE\n", "vault/rules/a.md": "RULE\n" });
    expect(codes(published(root))).toEqual([]);
    expect(["MINE", "RULE"].map((word) => timesLoaded(root, "opencode", word))).toEqual([1, 1]);
  });

  it("warns when an output hides a person's skill", () => {
    const root = repo(["copilot"], {
      ".claude/skills/a/SKILL.md": note(["name: a", "description: Mine."]),
      "vault/skills/a.md": note("description: The team's."),
    });
    expect(published(root).diagnostics).toMatchObject([
      { code: "stops-loading", target: "copilot", file: ".claude/skills/a/SKILL.md" },
    ]);
  });

  it("does not warn of what a removed note accounts for", () => {
    const root = repo(FIVE, { "vault/rules/a.md": "A\n", "vault/skills/b.md": note("description: B.") });
    published(root);
    for (const path of ["vault/rules/a.md", "vault/skills/b.md"]) rmSync(join(root, path));
    expect(codes(published(root))).toEqual([]);
  });

  it("gives linked skill folders one copy, in which a manual skill stays manual", () => {
    const root = repo(FIVE, {
      ".agents/skills/.keep": "",
      "vault/skills/open.md": note("description: Open."),
      "vault/skills/held.md": note(["description: Held.", "ap-manual: true"]),
    });
    writeLinks(root, { ".claude/skills": "../.agents/skills" });
    published(root);
    const offered = (target) =>
      findLoads(root, { only: [target] }).loads.flatMap(({ name, startBytes }) => (startBytes > 0 ? name : []));
    expect(FIVE.slice(0, 3).map(offered)).toEqual([["open"], ["open"], ["open"]]);
    expect(read(root, "opencode.json")).toContain('"held": "deny"');
  });
});

it("a teammate's new instruction file moves a rule at the next publish, and fails no check", () => {
  const root = repo(["claude", "codex"], { "vault/rules/a.md": "RULE\n" });
  published(root);
  writeFiles(root, { "pkg/AGENTS.md": "NESTED\n" });
  const findings = checkWorkspace(loadWorkspace(root)).diagnostics.filter(({ code }) => code !== "prompt-root-changed");
  expect(findings.map(({ severity, code }) => `${severity} ${code}`)).toEqual(["warning rerouted"]);
  published(root);
  expect(["RULE", "NESTED"].map((word) => timesLoaded(root, "claude", word, "pkg"))).toEqual([1, 1]);
});

it("findLoads takes planned changes as made", () => {
  const root = repo(FIVE, { "AGENTS.md": "Shared.\n" });
  const paths = (planned) => findLoads(root, { only: ["claude"], planned }).loads.map(({ path }) => path);
  expect(paths(new Map([["CLAUDE.md", Buffer.from("Own.")]]))).toEqual(["CLAUDE.md"]);
  expect(paths(new Map([["CLAUDE.md", { link: "AGENTS.md" }]]))).toEqual(["AGENTS.md"]);
  expect(paths(new Map([["AGENTS.md", null]]))).toEqual([]);
});
