import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commitAll, gitRepo } from "../../../../test-support/git.js";
import { timesLoaded } from "../../../../test-support/loads.js";
import { git, read, scratch, writeFiles, writeLinks } from "../../../../test-support/scratch.js";
import { codes, note, published, repo, tryPublish } from "../../../../test-support/workspace.js";

test("an agent whose limits a shared file could not hold for both harnesses is refused", () => {
  const root = repo(["claude", "gemini-cli"], {
    "vault/agents/a.md": note(["description: d", "ap-tools: [Read]"]),
    ".claude/agents/keep.txt": "",
  });
  writeLinks(root, { ".gemini/agents": "../.claude/agents" });
  expect([codes(tryPublish(root)), existsSync(join(root, ".claude/agents/a.md"))]).toEqual([
    ["output-collision"],
    false,
  ]);
});

test("no link is made that would take a file away from a harness", () => {
  const root = scratch({
    "ws.yaml": "targets: [codex, opencode]\nlinks: true\nmirror: [CLAUDE.md]\n",
    "CLAUDE.md": "TOP\n",
    "pkg/CLAUDE.md": "BELOW\n",
  });
  published(root);
  expect([timesLoaded(root, "codex", "TOP"), timesLoaded(root, "opencode", "BELOW", "pkg")]).toEqual([1, 1]);
});

test("a rule takes the way that one person's own file cannot close", () => {
  const root = repo(["claude"], { "vault/rules/r.md": "RULE\n" });
  expect(published(root).changes.map(({ path }) => path)).toEqual([".claude/rules/r.md"]);
});

test("a personal note never goes to a path that git tracks", () => {
  const root = gitRepo({ "ws.yaml": "targets: [claude]\n", "vault/agents/a.md": note("description: d") });
  published(root);
  commitAll(root);
  git(root, "rm", "--cached", "--quiet", "vault/agents/a.md");
  writeFiles(root, { ".gitignore": "/vault/agents/a.md\n", "vault/agents/a.md": note("description: PERSONAL") });
  expect([codes(published(root)), existsSync(join(root, ".claude/agents/a.md"))]).toEqual([["withheld"], false]);
});

test("a copy that a link has joined to another harness's still reaches both", () => {
  const root = scratch({
    "ws.yaml": "targets: [claude, codex, gemini-cli]\nlayout: shared\n",
    "vault/skills/s.md": note("description: d"),
    ".claude/skills/keep.txt": "",
  });
  writeLinks(root, { ".gemini/skills": "../.claude/skills" });
  published(root);
  expect(read(root, ".claude/skills/s/SKILL.md")).toContain("Body.");
});

/** The record as version 3 has it, which names no real place. */
function asVersion3(root) {
  const text = read(root, ".ws/published.json").replace('"version": 4', '"version": 3');
  writeFiles(root, {
    ".ws/published.json": text.replace(/^ *"real": .*\n/gm, "").replace(/("gist": "\w{16})\w+/g, "$1"),
  });
}

test("what a version 3 record has behind a link is ws's own", () => {
  const root = repo(["claude"], {
    "vault/skills/s.md": note("description: d"),
    "vault/skills/t.md": note("description: d"),
    "dots/keep": "",
  });
  writeLinks(root, { ".claude/skills": "../dots" });
  published(root);
  asVersion3(root);
  writeFiles(root, { "vault/skills/s.md": note("description: d", "New.\n") });
  rmSync(join(root, "vault/skills/t.md"));
  expect([published(root).backup, existsSync(join(root, "dots/t"))]).toEqual([undefined, false]);
  expect(read(root, "dots/s/SKILL.md")).toContain("New.");
});

test("a version 3 record does not make a mirrored skill ws's own", () => {
  const skill = note(["name: s", "description: d"]);
  const root = scratch({
    "ws.yaml": "targets: [codex]\nmirror: [.claude/skills]\n",
    ".claude/skills/s/SKILL.md": skill,
  });
  published(root);
  asVersion3(root);
  rmSync(join(root, ".codex/skills"), { recursive: true });
  writeLinks(root, { ".codex/skills": "../.claude/skills" });
  writeFiles(root, { "ws.yaml": "targets: [codex]\n", "vault/README.md": "" });
  published(root);
  expect(read(root, ".claude/skills/s/SKILL.md")).toBe(skill);
});
