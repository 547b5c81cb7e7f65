import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ws, wsJson } from "../../../../test-support/cli.js";
import { cloneOf, commitAll, gitRepo } from "../../../../test-support/git.js";
import { corpus, git, read, writeFiles } from "../../../../test-support/scratch.js";
import { FIVE, note } from "../../../../test-support/workspace.js";

const skill = (name) => note([`name: ${name}`, "description: Does it."]);
const MIRROR = ["mirror", "--links", "--target", FIVE.join()];
const strict = (root) => ws(root, ["check", "--strict-prompt-roots"]).status;

function movedIn(files) {
  const root = gitRepo(files);
  commitAll(root);
  expect([ws(root, MIRROR).status, ws(root, ["publish"]).status]).toEqual([0, 0]);
  commitAll(root);
  return root;
}

test("a repository that is set up for one harness serves the usual five, and is told what more would cost", () => {
  const root = gitRepo({
    "CLAUDE.md": "Ours.\n",
    ".gitignore": "GEMINI.md\n",
    ".claude/settings.json": '{ "permissions": { "deny": ["Bash(rm *)"] } }',
    ".claude/rules/long.md": "A line of a long rule.\n".repeat(2000),
  });
  const { stdout, stderr } = ws(root, ["mirror"]);
  expect(stdout).toMatch(/codex +1 instruction file\n[^]*Deny rules do not go to codex, gemini-cli, opencode, copilot/);
  expect(stdout).toMatch(/as it is +44\.9 +0\.0 [^]*with rules +\+\d +\+2\d{3} +44\.9 +45\.0 /);
  expect(stderr).toContain('"GEMINI.md" in .gitignore');
  expect(ws(root, ["mirror", "--target", "codex"]).stdout).toContain(
    "Deny rules do not go to gemini-cli, opencode, copilot",
  );
  ws(root, ["publish"]);
  commitAll(root);
  expect(git(root, "check-attr", "linguist-generated", ".agents/ws/hook-runner.cjs")).toMatch(/: set\n?$/);
  expect(read(root, ".ws/published.json").match(/^.*"AGENTS\.md".*$/gm)).toEqual([
    expect.stringMatching(/: "CLAUDE.md, from /),
  ]);
});

test("without links, ws mirror says what the copies cost", () => {
  const root = gitRepo({ ".claude/skills/a/SKILL.md": note(["name: a", "description: A."], "Line.\n".repeat(100)) });
  expect(ws(root, ["mirror", "--no-links"]).stdout).toMatch(/Without links, copies add .* and 1\d\d lines more/);
  expect(ws(root, ["mirror", "--share", "agnets"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('"agents"'),
  });
});

describe("prompt roots", () => {
  test("a publish never accepts a change to a mirrored file, under any of its names", () => {
    const root = movedIn({ "AGENTS.md": "Ours.\n", ".agents/skills/a/SKILL.md": skill("a") });
    writeFiles(root, { "AGENTS.md": "Changed.\n", ".agents/skills/b/SKILL.md": skill("b") });
    expect([ws(root, ["publish"]).status, strict(root)]).toEqual([0, 1]);
    const { stdout } = ws(root, ["roots", "diff"]);
    for (const path of ["AGENTS.md", "GEMINI.md", ".agents/skills/b/SKILL.md", ".claude/skills/b/SKILL.md"])
      expect(stdout).toContain(path);
    ws(root, ["roots", "accept", "AGENTS.md", ".agents/skills/b"]);
    expect(strict(root)).toBe(0);
  });

  test("a publish accepts the links that it makes and removes", () => {
    const root = movedIn({
      "AGENTS.md": "Ours.\n",
      ".agents/skills/a/SKILL.md": skill("a"),
      "vault/skills/v.md": note("description: Ours."),
    });
    for (const [from, to] of [
      ["links: true", "links: false"],
      ["links: false", "links: true"],
    ]) {
      writeFiles(root, { "ws.yaml": read(root, "ws.yaml").replace(from, to) });
      expect([ws(root, ["publish"]).status, strict(root)]).toEqual([0, 0]);
      commitAll(root);
      expect(strict(cloneOf(root))).toBe(0);
    }
  });
});

test("outputs that git ignores stay out of its record, are named once, and fail no check in a clone", () => {
  const root = gitRepo({
    ".gitignore": ".codex/\nGEMINI.md\n",
    "ws.yaml": "targets: [claude, codex, gemini-cli]\n",
    "vault/skills/a.md": note("description: A."),
    "vault/mcp/m.md": note("ap-command: m", ""),
    "vault/rules/r.md": "Rule.\n",
  });
  const ignoredOutputs = () =>
    wsJson(root, ["publish"])
      .diagnostics.filter(({ code }) => code === "ignored-output")
      .map(({ message }) => message.split(" ")[0]);
  expect([ignoredOutputs().sort(), ignoredOutputs()]).toEqual([['".codex/"', '"GEMINI.md"'], []]);
  commitAll(root);
  expect(git(root, "ls-files", ".ws")).not.toContain("local");
  expect(read(root, ".ws/published.json")).not.toMatch(/\.codex|GEMINI/);
  const clone = cloneOf(root);
  expect([strict(clone), ws(clone, ["publish"]).status, git(clone, "status", "--short")]).toEqual([0, 0, ""]);
  git(clone, "rm", "--quiet", "vault/skills/a.md");
  ws(clone, ["publish"]);
  expect(existsSync(join(clone, ".codex/skills"))).toBe(false);
});

test("a dry run shows diffs of changed files, and new files only with --verbose", () => {
  const root = movedIn({ "AGENTS.md": "Ours.\n", "vault/agents/a.md": note("description: A.", "OLD\n") });
  writeFiles(root, {
    "vault/agents/a.md": note("description: A.", "CHANGED\n"),
    "vault/agents/b.md": note("description: B.", "FRESH\n"),
  });
  const shown = (...flags) =>
    ["CHANGED", "FRESH", "agents/b.md"].map((word) =>
      ws(root, ["publish", "--dry-run", ...flags]).stdout.includes(word),
    );
  expect([shown(), shown("--verbose")]).toEqual([
    [true, false, true],
    [true, true, true],
  ]);
});

describe.skipIf(!corpus)("real repositories (skipped without WS_CORPUS)", () => {
  const archives = corpus ? readdirSync(join(corpus, "repos")).filter((name) => name.endsWith(".tar.gz")) : [];

  test.each(archives)("%s gets a pull request that only adds", { timeout: 120_000 }, (archive) => {
    const root = gitRepo();
    execFileSync("tar", ["-xf", join(corpus, "repos", archive), "-C", root]);
    git(root, "add", "--all", "--force");
    commitAll(root);
    const loaded = () =>
      wsJson(root, ["loads"])
        .loads.filter(({ target }) => FIVE.includes(target))
        .map(({ target, kind, name, path }) => `${target} ${kind === "rule" ? path : name}`);
    const before = loaded();
    const runs = [ws(root, MIRROR), ws(root, ["publish"])];
    expect(runs.map(({ status }) => status)).toEqual([0, 0]);
    expect(
      runs
        .map(({ stdout, stderr }) => stdout + stderr)
        .join("")
        .split("\n").length,
    ).toBeLessThan(60);
    expect(loaded()).toEqual(expect.arrayContaining(before));

    commitAll(root);
    expect(git(root, "show", "--format=", "--name-status", "--diff-filter=a")).toBe("");
    const added = Number(
      /(\d+) insertions/.exec(git(root, "show", "--format=", "--shortstat", "--", ".", ":!*/hook-runner.cjs"))[1],
    );
    if (archive.startsWith("sentry")) expect(added).toBeLessThan(500);
    expect(strict(cloneOf(root))).toBe(0);

    const [someSkill] = git(root, "ls-files", ".agents/skills/*/SKILL.md").split("\n");
    for (const path of ["AGENTS.md", someSkill]) appendFileSync(join(root, path), "\nOne more line.\n");
    expect(ws(root, ["check"]).status).toBe(0);
  });
});
