import { lstatSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { findLoads } from "@ws/loads";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { timesLoaded } from "../../../../test-support/loads.js";
import { read, readTree, scratch, writeFiles, writeLinks } from "../../../../test-support/scratch.js";
import { FIVE, checked, codes, note, published, repo, tryPublish } from "../../../../test-support/workspace.js";

const config = (layout, links, targets = FIVE) => ({
  "ws.yaml": `targets: [${targets}]\nlayout: ${layout}\nlinks: ${links}\n`,
});
const skill = (...keys) => ({
  "vault/skills/a/SKILL.md": note(["description: Plain.", ...keys]),
  "vault/skills/a/notes/more.md": "More.\n",
});
const places = ({ outputs }) =>
  outputs
    .map(({ path }) => path)
    .filter((path) => !path.includes("more.md"))
    .sort();
const copiesFor = (root, target) =>
  findLoads(root, { only: [target] })
    .loads.filter(({ kind }) => kind === "skill")
    .map(({ path }) => read(root, path));

describe("layout: shared", () => {
  it("writes a skill once for those who read .agents/skills, and once for Claude Code", () => {
    expect(places(published(scratch({ ...config("shared", false), ...skill() })))).toEqual([
      ".agents/skills/a/SKILL.md",
      ".claude/skills/a/SKILL.md",
    ]);
    expect(places(published(scratch({ ...config("shared", false, ["claude"]), ...skill() })))).toEqual([
      ".claude/skills/a/SKILL.md",
    ]);
  });

  it("with links, makes Claude Code's copy a relative link, also when only that target is published", () => {
    const root = scratch({ ...config("shared", true), ...skill("ap-argument-hint: WHAT") });
    published(root, { only: ["claude"] });
    expect(readlinkSync(join(root, ".claude/skills/a"))).toBe("../../.agents/skills/a");
    expect(copiesFor(root, "claude")).toEqual([expect.stringContaining("argument-hint: WHAT")]);
    expect(JSON.parse(read(root, ".ws/published.json")).version).toBe(4);
  });

  it("gives each harness the right copy once, or says why not", () => {
    const setUps = fc.record({
      enabled: fc.subarray(FIVE, { minLength: 1 }),
      leftOut: fc.constantFrom(undefined, ...FIVE),
      differs: fc.constantFrom(undefined, ...FIVE),
      links: fc.boolean(),
    });
    fc.assert(
      fc.property(setUps, ({ enabled, leftOut, differs, links }) => {
        const keys = [
          `ap-targets: [${FIVE.filter((id) => id !== leftOut)}]`,
          ...(differs ? [`ap-overrides: { ${differs}: { description: Special. } }`] : []),
        ];
        const root = scratch({ ...config("shared", links, enabled), ...skill(...keys) });
        const warned = published(root).diagnostics.flatMap(({ code, severity, target }) =>
          code === "cross-read" && severity === "warning" ? target : [],
        );
        // Only Claude Code's folder is read by others against ws's will.
        expect(warned.filter((id) => !["opencode", "copilot"].includes(id) || !enabled.includes("claude"))).toEqual([]);
        for (const id of enabled.filter((target) => !warned.includes(target)))
          expect(copiesFor(root, id), id).toEqual(
            id === leftOut ? [] : [expect.stringContaining(id === differs ? "Special." : "Plain.")],
          );
      }),
      { numRuns: 80, seed: 15 },
    );
  });

  it("moves the outputs when either key changes, to just what a first publish writes", () => {
    const settings = [
      ["separate", false],
      ["shared", true],
      ["shared", false],
      ["separate", true],
      ["shared", true],
      ["separate", false],
    ];
    const root = scratch(skill());
    for (const [layout, links] of settings) {
      writeFiles(root, config(layout, links));
      const fresh = scratch({ ...config(layout, links), ...skill() });
      expect([codes(published(root)), codes(published(fresh))]).toEqual([[], []]);
      expect(readTree(root)).toEqual(readTree(fresh));
    }
  });
});

describe("a link of ws's", () => {
  function linked() {
    const root = scratch({ ...config("shared", true), ...skill() });
    published(root);
    rmSync(join(root, ".claude/skills/a"));
    return root;
  }

  it("is made again when it is missing, and needs force when a person has changed it", () => {
    const root = linked();
    expect(checked(root)).toEqual(["missing-output"]);
    writeLinks(root, { ".claude/skills/a": "../../elsewhere" });
    expect(codes(tryPublish(root))).toEqual(["edited-output"]);
    published(root, { force: true });
    expect(readlinkSync(join(root, ".claude/skills/a"))).toBe("../../.agents/skills/a");
  });

  it("never takes the place of a folder that holds a person's file", () => {
    const root = linked();
    writeFiles(root, { ".claude/skills/a/mine.txt": "Mine." });
    expect(codes(tryPublish(root, { force: true }))).toEqual(["not-a-file"]);
    expect(read(root, ".claude/skills/a/mine.txt")).toBe("Mine.");
  });

  it("counts as there where git has checked it out as a file", () => {
    const root = linked();
    writeFiles(root, { ".claude/skills/a": "../../.agents/skills/a" });
    expect(checked(root)).toEqual([]);
  });

  it("is not made to a copy that git ignores", () => {
    const root = scratch({ ...config("shared", true), ...skill(), ".gitignore": ".agents/\n" });
    published(root);
    expect(lstatSync(join(root, ".claude/skills/a")).isDirectory()).toBe(true);
  });
});

describe("ap-dir", () => {
  it.each([{}, { "CLAUDE.md": "Ours.\n" }, { "AGENTS.md": "Ours.\n" }])(
    "gives a rule once to work in that folder, and not to a start elsewhere, beside %j",
    (files) => {
      const root = repo(FIVE, {
        ...files,
        "pkg/src/a.txt": "",
        "other/a.txt": "",
        "vault/rules/top.md": "TOP\n",
        "vault/rules/a.md": note("ap-dir: ./pkg/", "NESTED\n"),
      });
      expect(codes(published(root)).filter((code) => code !== "loaded-twice")).toEqual([]);
      const each = (word, at) => FIVE.map((target) => timesLoaded(root, target, word, at));
      expect([each("NESTED", "pkg"), each("NESTED", "pkg/src"), each("NESTED", "other")]).toEqual(
        [1, 1, 0].map((count) => FIVE.map(() => count)),
      );
      expect(Math.min(...each("TOP", "pkg"))).toBe(1);
      expect(published(root).changes).toEqual([]);
      rmSync(join(root, "vault/rules/a.md"));
      published(root);
      expect(Object.keys(readTree(root)).filter((path) => path.startsWith("pkg/"))).toEqual(["pkg/src/a.txt"]);
    },
  );

  it.each(["../up", "/abs", ".git/hooks", "packages/*"])("refuses %s", (dir) => {
    expect(codes(tryPublish(repo(FIVE, { "vault/rules/a.md": note(`ap-dir: "${dir}"`) })))).toEqual(["wrong-shape"]);
  });
});
