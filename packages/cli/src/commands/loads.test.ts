import { describe, expect, test } from "vitest";
import { ws, wsJson } from "../../../../test-support/cli.js";
import { gitRepo } from "../../../../test-support/git.js";
import { readTree, writeLinks } from "../../../../test-support/scratch.js";
import { note } from "../../../../test-support/workspace.js";

const skill = (name) => note([`name: ${name}`, "description: Does it."]);
const findings = (root, ...args) =>
  wsJson(root, ["loads", ...args]).diagnostics.map(({ code, target, file }) => `${code} ${target} ${file}`);

describe("ws loads", () => {
  test("needs no ws.yaml, writes nothing, and gives one entry for each copy", () => {
    const root = gitRepo({
      "CLAUDE.md": "@docs/style.md\n",
      "docs/style.md": "Style.\n",
      ".claude/skills/a/SKILL.md": skill("a"),
    });
    const before = readTree(root);
    const { status, loads } = wsJson(root, ["loads", "Claude Code"]);
    expect(status).toBe(0);
    expect(loads).toMatchObject([
      { target: "claude", kind: "rule", path: "CLAUDE.md", when: "start", bytes: 15 },
      { target: "claude", kind: "rule", path: "docs/style.md", when: "start", bytes: 7 },
      { target: "claude", kind: "skill", name: "a", path: ".claude/skills/a/SKILL.md", when: "start" },
    ]);
    expect(readTree(root)).toEqual(before);
  });

  test("starts where it is run, or where --at says", () => {
    const root = gitRepo({ "AGENTS.md": "Top.\n", "pkg/AGENTS.md": "Package.\n" });
    const paths = (cwd, ...args) => wsJson(cwd, ["loads", "codex", ...args]).loads.map(({ path }) => path);
    expect(paths(root)).toEqual(["AGENTS.md"]);
    expect(paths(root, "--at", "pkg")).toEqual(["AGENTS.md", "pkg/AGENTS.md"]);
    expect(paths(`${root}/pkg`)).toEqual(["AGENTS.md", "pkg/AGENTS.md"]);
  });

  test("names what a harness lacks, gets twice, rejects and cuts", () => {
    const root = gitRepo({
      "AGENTS.md": "Long. ".repeat(6000),
      ".agents/skills/a/SKILL.md": skill("a"),
      ".codex/skills/a/SKILL.md": skill("a"),
      ".claude/skills/b/SKILL.md": note("description: Has no name."),
    });
    expect(findings(root)).toEqual(
      expect.arrayContaining([
        "not-loaded gemini-cli AGENTS.md",
        "not-loaded opencode .claude/skills/b/SKILL.md",
        "instruction-budget codex AGENTS.md",
        expect.stringMatching(/^loaded-twice codex .*skills\/a/),
      ]),
    );
  });

  test("says that an import is lost in a subfolder, and a link is not", () => {
    const imported = gitRepo({ "AGENTS.md": "Top.\n", "CLAUDE.md": "@AGENTS.md\n" });
    expect(findings(imported, "claude")).toEqual(["not-loaded claude AGENTS.md"]);
    const linked = gitRepo({ "AGENTS.md": "Top.\n" });
    writeLinks(linked, { "CLAUDE.md": "AGENTS.md" });
    expect(findings(linked, "claude")).toEqual([]);
  });

  test("has no findings about fixtures, nor about two packages with the same text", () => {
    const root = gitRepo({
      "a/AGENTS.md": "Same.\n",
      "b/AGENTS.md": "Same.\n",
      "test/fixtures/x/GEMINI.md": "Data.\n",
    });
    expect(findings(root, "opencode")).toEqual([]);
    expect(findings(root, "opencode", "--at", "test/fixtures/x")).toEqual([
      "not-loaded opencode test/fixtures/x/GEMINI.md",
    ]);
  });

  test("refuses an unknown harness and a folder that is not in the project", () => {
    const root = gitRepo();
    expect(wsJson(root, ["loads", "clod"])).toMatchObject({ status: 1, codes: ["unknown-target"] });
    expect(["..", "absent"].map((at) => ws(root, ["loads", "--at", at]).status)).toEqual([2, 2]);
  });
});
