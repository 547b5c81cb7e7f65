import { describe, expect, it } from "vitest";
import { commitAll, gitRepo } from "../../../../test-support/git.js";
import { timesLoaded } from "../../../../test-support/loads.js";
import { read, writeFiles } from "../../../../test-support/scratch.js";
import { FIVE, checked, codes, imported, note, published, tryPublish } from "../../../../test-support/workspace.js";

const skill = (name) => note([`description:   "Does it."`, `name: '${name}'`]);
const notesOf = ({ notes }) => notes.map(({ path }) => path).sort();
const leftAlone = ({ diagnostics }) => diagnostics.flatMap(({ code, file }) => (code === "left-alone" ? file : []));

describe("import", () => {
  it("takes a subfolder's instructions and rules for that folder, and leaves fixtures", () => {
    const root = gitRepo({
      "pkg/CLAUDE.md": "NESTED\n",
      "pkg/.claude/rules/r.md": note("paths: [src/**]", "SCOPED\n"),
      "test/fixtures/AGENTS.md": "Data.\n",
    });
    const result = imported(root);
    expect([notesOf(result), leftAlone(result)]).toEqual([
      ["vault/rules/pkg/instructions.md", "vault/rules/pkg/r.md"],
      ["test/fixtures/AGENTS.md"],
    ]);
    expect(codes(published(root))).toEqual([]);
    expect(FIVE.map((target) => timesLoaded(root, target, "NESTED", "pkg"))).toEqual([1, 1, 1, 1, 1]);
    expect(read(root, "pkg/.claude/rules/r.md")).toBe(note("paths: [src/**]", "SCOPED\n"));
    expect(read(root, "pkg/AGENTS.md")).toContain("`../.ws/rules/pkg/r.md`");
    expect(imported(root).notes).toEqual([]);
  });

  it("without adopting makes the same notes, and leaves the harness's files the user's", () => {
    const [adopted, copied] = [true, false].map((adopts) => {
      const root = gitRepo({ ".claude/skills/s/SKILL.md": skill("s") });
      imported(root, { adopts });
      return [read(root, "vault/skills/s.md"), codes(tryPublish(root))];
    });
    expect([adopted, copied]).toEqual([
      [expect.stringContaining("Does it."), []],
      [adopted[0], ["foreign-file"]],
    ]);
  });

  it("with paths takes just those, and refuses one that names nothing", () => {
    const root = gitRepo({ ".claude/skills/a/SKILL.md": skill("a"), ".claude/skills/b/SKILL.md": skill("b") });
    expect(imported(root, { paths: [".claude/skills/a", ".claude/skills/c"] })).toMatchObject({ ok: false, notes: [] });
    const result = imported(root, { paths: [".claude/skills/a/SKILL.md"] });
    expect([notesOf(result), leftAlone(result)]).toEqual([["vault/skills/a.md"], [".claude/skills/b/SKILL.md"]]);
  });

  it.each([
    ["skills-lock.json", '{ "version": 1, "skills": { "theirs": { "source": "a/b" } } }'],
    ["agents.lock", '[skills.theirs]\nsource = "a/b"\n'],
    [
      "agents.toml",
      '[[skills]]\nname = "theirs"\nsource = "a/b"\n[[skills]]\nname = "ours"\nsource = "path:.claude/skills/ours"\n',
    ],
    ["apm.lock.yaml", "dependencies:\n  - deployed_files: [.claude/skills/theirs]\n"],
  ])("leaves a skill that %s names", (path, text) => {
    const result = imported(
      gitRepo({
        [path]: text,
        ".claude/skills/theirs/SKILL.md": skill("theirs"),
        ".claude/skills/ours/SKILL.md": skill("ours"),
      }),
    );
    expect([notesOf(result), leftAlone(result)]).toEqual([
      ["vault/skills/ours.md"],
      [".claude/skills/theirs/SKILL.md"],
    ]);
  });

  it("lets an adopted file keep its bytes until its note changes", () => {
    const root = gitRepo({ ".claude/skills/a/SKILL.md": skill("a") });
    imported(root);
    published(root);
    published(root);
    expect([read(root, ".claude/skills/a/SKILL.md"), checked(root)]).toEqual([skill("a"), []]);
    writeFiles(root, { "vault/skills/a.md": `${read(root, "vault/skills/a.md")}More.\n` });
    published(root);
    expect(read(root, ".claude/skills/a/SKILL.md")).toContain("More.");
  });

  it("leaves tracked text that a publish would move into an ignored file", () => {
    const root = gitRepo({ ".gitignore": "AGENTS.md\n", ".github/copilot-instructions.md": "Ours.\n" });
    commitAll(root);
    expect(codes(imported(root))).toEqual(["not-imported"]);
    published(root);
    expect(read(root, ".github/copilot-instructions.md")).toBe("Ours.\n");
  });
});
