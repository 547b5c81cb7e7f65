import { spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { reportLoads } from "@ws/loads";
import { loadWorkspace } from "@ws/workspace";
import { describe, expect, test } from "vitest";
import { gitRepo } from "../../../../../test-support/git.js";
import { read, readTree, scratch, writeFiles } from "../../../../../test-support/scratch.js";
import {
  ALL,
  checked,
  codes,
  FIVE,
  imported,
  mirrored,
  note,
  published,
  repo,
  tryPublish,
} from "../../../../../test-support/workspace.js";
import { previewNote } from "../../index.js";

const NOTE = "vault/permissions/team.md";
const RUNNER = ".agents/ws/hook-runner.cjs";
const rules = (...lines) => ({ [NOTE]: note(lines, "") });
const json = (root, path) => JSON.parse(read(root, path));
const byTarget = (statuses) => Object.fromEntries(statuses.map(({ target, enforcement }) => [target, enforcement]));

test.each([
  "Bash(git push",
  "bash(ls)",
  "Bash()",
  "Write(a/**)",
  "WebFetch(example.com)",
  "mcp__db(query)",
  "Bash(git:* push)",
  "git push",
])("%s is refused, with its line", (rule) => {
  const { diagnostics } = tryPublish(
    repo(["claude"], rules("ap-deny:", "  - Read(./a)", `  - ${JSON.stringify(rule)}`)),
  );
  expect(diagnostics).toMatchObject([{ code: "malformed-rule", file: NOTE, line: 4 }]);
});

test.each(["deny", "ap-denied", "ap–deny", "permissions"])("the key %s is refused", (key) => {
  expect(codes(tryPublish(repo(["claude"], rules("ap-ask: [Bash]", `${key}: [Bash]`))))).toEqual(["misplaced-key"]);
});

test("rules join a repository's own, and removing the note restores the bytes", () => {
  const own = {
    ".claude/settings.json": '{\n\t"permissions": { "deny": ["Read(./.env)"], "allow": [] }\n}',
    "opencode.json": '{ "permission": { "bash": "ask" } }',
    ".gemini/settings.json": '{ "policyPaths": ["mine"] }\n',
  };
  const root = repo(ALL, { ...own, ...rules("ap-deny: [Read(./.env), Bash(git push *), WebFetch(domain:a.test)]") });
  published(root);
  expect(json(root, ".claude/settings.json").permissions.deny).toEqual([
    "Read(./.env)",
    "Bash(git push *)",
    "WebFetch(domain:a.test)",
  ]);
  expect(json(root, "opencode.json").permission).toMatchObject({ bash: "ask", "bash*": { "git push *": "deny" } });
  expect(json(root, ".gemini/settings.json").policyPaths).toEqual([
    "mine",
    "~/.gemini/policies",
    ".gemini/policies/ws-team.toml",
  ]);
  expect(read(root, ".codex/rules/ws-team.rules")).toContain('pattern=["git", "push"], decision="forbidden"');
  expect(checked(root)).toEqual([]);

  rmSync(join(root, NOTE));
  published(root);
  expect(
    Object.fromEntries(Object.entries(readTree(root)).filter(([path]) => !/^\.ws\/|^ws\.yaml/.test(path))),
  ).toEqual(own);
});

test("an allow is left out wherever it would grant more, and needs no runner", () => {
  const root = repo(FIVE, rules("ap-allow: [Bash(npm test *)]"));
  expect(published(root).diagnostics.map(({ code, target }) => `${code} ${target}`)).toEqual(
    ["codex", "opencode", "copilot"].map((id) => `dropped-field ${id}`),
  );
  expect(read(root, ".gemini/policies/ws-team.toml")).toContain("priority = 0");
  expect(existsSync(join(root, RUNNER))).toBe(false);
});

test("preview and loads say how each rule holds, also from a subfolder", () => {
  const root = repo([...FIVE, "goose"], { ...rules("ap-deny: [Bash(git push *)]"), "src/a": "" });
  const expected = {
    claude: "native",
    codex: "native and hook",
    "gemini-cli": "native and hook",
    opencode: "native and hook",
    copilot: "hook",
    goose: "hook",
  };
  expect(byTarget(previewNote(loadWorkspace(root), "team").permissions)).toEqual(expected);
  expect(published(root).diagnostics.filter(({ severity }) => severity === "warning")).toEqual([]);
  const report = reportLoads(loadWorkspace(root));
  expect([byTarget(report.permissions), report.diagnostics]).toEqual([expected, []]);
  expect(byTarget(reportLoads(loadWorkspace(root), { at: "src" }).permissions)).toEqual({
    ...expected,
    claude: "not enforced",
    goose: "not enforced",
    "gemini-cli": "not enforced",
  });
});

test("the guard's line works from a subfolder of a nested workspace, and blocks without Node", () => {
  const root = join(gitRepo(), "my $apps");
  writeFiles(root, { "ws.yaml": "targets: [codex]\n", "src/a": "", ...rules("ap-deny: [Read(/src/a)]") });
  published(root);
  const { command } = json(root, ".codex/hooks.json").hooks.PreToolUse[0].hooks[0];
  const cwd = join(root, "src");
  const run = (line, PATH = process.env.PATH) =>
    spawnSync("/bin/sh", ["-c", command], {
      cwd,
      env: { PATH },
      encoding: "utf8",
      input: JSON.stringify({ cwd, tool_name: "Bash", tool_input: { command: line } }),
    });
  expect([run("cat a").stdout, run("cat b").stdout]).toEqual([expect.stringContaining('"deny"'), ""]);
  expect(run("cat b", "/nowhere")).toMatchObject({ status: 2, stderr: expect.stringContaining("needs Node.js") });
});

describe("a harness's own rules", () => {
  const settings = JSON.stringify({
    permissions: { allow: ["Bash(ls *)"], deny: ["Read(./.env)", "Bash(rm *)"], ask: ["Bash(git push *)"] },
  });

  test.each(["import", "mirror"])("travel after %s, but for the allow rules", (way) => {
    const root = gitRepo({ ".claude/settings.json": settings });
    if (way === "import") imported(root);
    else mirrored(root, { to: FIVE });
    expect([codes(published(root)), checked(root), read(root, ".claude/settings.json")]).toEqual([[], [], settings]);
    expect(json(root, ".agents/ws/permissions/claude.json")).toMatchObject({
      deny: ["Read(./.env)", "Bash(rm *)"],
      ask: ["Bash(git push *)"],
    });
    expect(Object.values(readTree(root)).filter((text) => text.includes("ls *") && text !== settings)).toEqual([]);
  });

  test("that were imported follow their note", () => {
    const root = scratch({ ".claude/settings.json": settings });
    imported(root);
    published(root);
    expect(imported(root).notes).toEqual([]);
    writeFiles(root, { "vault/permissions/claude.md": note("ap-deny: [Bash(rm *)]", "") });
    published(root);
    expect(json(root, ".claude/settings.json").permissions).toEqual({ allow: ["Bash(ls *)"], deny: ["Bash(rm *)"] });
  });

  test("are read from Codex and OpenCode where their meaning is exact", () => {
    const root = scratch({
      ".codex/rules/team.rules":
        'prefix_rule(pattern=["git", "push"], decision="forbidden")\nprefix_rule(pattern=["a", ["b", "c"]], decision="forbidden")\n',
      "opencode.json": JSON.stringify({
        permission: { bash: { "git *": "deny", "git log *": "allow", "rm *": "deny" } },
      }),
    });
    imported(root);
    published(root);
    expect(json(root, ".claude/settings.json").permissions).toEqual({ deny: ["Bash(git push *)", "Bash(rm *)"] });
    expect([imported(root).notes, checked(root)]).toEqual([[], []]);
  });
});

describe("ap-protocol: claude", () => {
  const hook = (...lines) => ({
    "vault/hooks/h.md": note(["ap-event: PreToolUse", "ap-matcher: Bash", "ap-command: ./g.sh", ...lines], ""),
  });

  test("is off for a note that says native or has one target, and Claude Code needs no help", () => {
    for (const root of [
      repo(["claude", "codex", "gemini-cli"], hook("ap-protocol: native")),
      repo(FIVE, hook("ap-targets: codex")),
      repo(["claude", "opencode"], hook("ap-protocol: claude")),
    ]) {
      published(root);
      expect(existsSync(join(root, RUNNER))).toBe(false);
    }
  });

  test("comes with an import from Claude Code, and each harness loads the hook once", () => {
    const root = scratch({
      ".claude/settings.json": JSON.stringify({
        hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "./g.sh" }] }] },
      }),
    });
    imported(root);
    expect(codes(published(root))).toEqual([]);
    expect(json(root, ".agents/ws/hooks/pre-tool-use-bash.json")).toEqual({
      event: "PreToolUse",
      matcher: "Bash",
      command: "./g.sh",
    });
    const { loads, diagnostics } = reportLoads(loadWorkspace(root));
    expect([
      loads.map(({ target, name }) => `${target} ${name}`),
      diagnostics.filter(({ code }) => code !== "dead-guard"),
    ]).toEqual([FIVE.map((id) => `${id} PreToolUse: ./g.sh`), []]);
  });
});

test("a rule for one tool leaves a manual skill hidden from OpenCode's model", () => {
  const root = repo(["claude", "opencode"], {
    ...rules("ap-deny: [Read(./.env)]"),
    "vault/skills/s.md": note(["description: d", "ap-manual: true"]),
  });
  published(root);
  published(root);
  expect(json(root, "opencode.json").permission["skill*"]).toEqual({ s: "deny" });
});
