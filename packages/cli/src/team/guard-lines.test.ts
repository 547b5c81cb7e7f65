import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, read, scratch, writeFiles } from "../../../../test-support/scratch.js";
import { note, published, repo } from "../../../../test-support/workspace.js";

const FILES = { codex: ".codex/hooks.json", "gemini-cli": ".gemini/settings.json", copilot: ".github/hooks/ws.json" };

function guardOf(target) {
  const root = repo([target], { "vault/permissions/p.md": note(['ap-deny: ["Read(./secrets/**)"]'], "") });
  git(root, "init", "-q");
  published(root);
  const [[first]] = Object.values(JSON.parse(read(root, FILES[target])).hooks);
  const run = (input, { cwd = root, PATH = process.env.PATH } = {}) =>
    spawnSync("/bin/bash", ["-c", (first.hooks?.[0] ?? first).command], {
      cwd,
      env: { PATH },
      input: JSON.stringify({ cwd, ...input }),
      encoding: "utf8",
    });
  return { root, run };
}

test.each(Object.keys(FILES))("with no Node, the guard of %s blocks with the reason", (target) => {
  const { status, stdout, stderr } = guardOf(target).run({}, { PATH: scratch() });
  expect(status === 2 ? stderr : JSON.parse(stdout).permissionDecisionReason).toContain("needs Node.js");
});

test("Codex's guard judges a call in a nested repository", () => {
  const { root, run } = guardOf("codex");
  writeFiles(root, { "inner/a": "" });
  git(join(root, "inner"), "init", "-q");
  const answer = (command) => run({ tool_name: "Bash", tool_input: { command } }, { cwd: join(root, "inner") });
  expect([answer("ls").status, answer("ls").stdout, answer("cat ../secrets/a").stdout]).toEqual([
    0,
    "",
    expect.stringContaining("denies"),
  ]);
});

test("Gemini CLI's guard counts from the call's own folder", () => {
  const call = { tool_name: "run_shell_command", tool_input: { command: "cat key.txt", dir_path: "secrets" } };
  expect(guardOf("gemini-cli").run(call).stdout).toContain("denies");
});
