// The command lines that ws generates, in the shells that the harnesses use on Windows.
import { chmodSync, cpSync, existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { bin, ws } from "../../test-support/cli.js";
import { gitRepo } from "../../test-support/git.js";
import { read, scratch, writeFiles } from "../../test-support/scratch.js";
import { SHELLS, isWine, onWindows, windowsWs } from "./system.js";

function published(files, targets) {
  const cwd = gitRepo({ "ws.yaml": `targets: [${targets}]\nstatus: { hook: true }\n`, "src/code.ts": "", ...files });
  // Wine has no git to stand for the team's baseline.
  ws(cwd, ["roots", "accept", "--team"]);
  expect(ws(cwd, ["publish"]).status).toBe(0);
  return cwd;
}

function entriesOf(root, path, event) {
  const settings = JSON.parse(read(root, path));
  return (settings.hooks ?? settings)[event].flatMap((group) => group.hooks ?? group);
}

/** What npm puts on PATH on Windows. */
function shims() {
  const folder = join(scratch(), "npm (x86)");
  writeFiles(folder, {
    ws: `#!/bin/sh\nexec node "${bin.replaceAll("\\", "/")}" "$@"\n`,
    "ws.cmd": `@node "${onWindows(bin)}" %*\r\n`,
  });
  chmodSync(join(folder, "ws"), 0o755);
  return folder;
}

describe.each(Object.entries(SHELLS))("the project's status hook in %s", (_name, shell) => {
  test("reports a change, and says nothing for a teammate without ws", () => {
    const cwd = published({ "vault/rules/a.md": "A rule.\n" }, "claude");
    const [{ command }] = entriesOf(cwd, ".claude/settings.json", "SessionStart");
    writeFiles(cwd, { "CLAUDE.md": "Planted.\n" });
    const job = { cwd, home: scratch(), input: "{}" };
    expect(shell(command, { ...job, path: [shims()] })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("CLAUDE.md"),
    });
    expect(shell(command, job)).toMatchObject({ status: 0, stdout: "", stderr: "" });
  });
});

test("the person's status hook runs from a folder with spaces, and the project's then stands back", () => {
  const cwd = published({ "vault/rules/a.md": "A rule.\n" }, "claude");
  const [home, copy] = [scratch(), join(scratch(), "Program Files (x86)/cli/dist")];
  cpSync(dirname(bin), copy, { recursive: true });
  const job = { cwd, home, input: "{}" };
  expect(windowsWs(["status", "install", "--target", "claude"], job, join(copy, "bin.js"))).toMatchObject({
    status: 0,
    stderr: "",
  });
  const [{ command }] = entriesOf(home, ".claude/settings.json", "SessionStart");
  writeFiles(cwd, { "CLAUDE.md": "Planted.\n" });
  expect(SHELLS.cmd(command, job).stdout).toContain("CLAUDE.md");
  // PowerShell runs beside Wine, so there the line gets this system's paths.
  const here = isWine ? command.replace(/^\S+/, `${dirname(process.execPath)}/"node"`).replace("Z:", "") : command;
  expect(SHELLS.powershell(here, job).stdout).toContain("CLAUDE.md");
  expect(
    SHELLS.cmd(entriesOf(cwd, ".claude/settings.json", "SessionStart")[0].command, { ...job, path: [shims()] }).stdout,
  ).toBe("");
  expect([windowsWs(["status", "uninstall"], job).status, existsSync(join(home, ".claude/settings.json"))]).toEqual([
    0,
    false,
  ]);
});

const NOTES = {
  "vault/permissions/team.md": "---\nap-deny: ['Read(./secret.txt)']\n---\n",
  "vault/hooks/own.md": `---\nap-event: PreToolUse\nap-protocol: claude\nap-command: node "$CLAUDE_PROJECT_DIR/own.cjs"\n---\n`,
  "own.cjs": 'console.error("SAYS_NO"); process.exit(2);\n',
};

describe.each([
  ["codex", "powershell", ".codex/hooks.json", "PreToolUse", "commandWindows", "Bash", "src"],
  ["codex", "cmd", ".codex/hooks.json", "PreToolUse", "commandWindows", "Bash", "src"],
  ["copilot", "powershell", ".github/hooks/ws.json", "PreToolUse", "powershell", "Bash", "."],
  ["gemini-cli", "powershell", ".gemini/settings.json", "BeforeTool", "command", "run_shell_command", "."],
  ["qwen", "cmd", ".qwen/settings.json", "PreToolUse", "command", "run_shell_command", "."],
  ["droid", "cmd", ".factory/hooks.json", "PreToolUse", "command", "Execute", "src"],
])("the hook runner for %s in %s", (id, name, path, event, key, tool_name, start) => {
  test("guards, runs a script for Claude Code, and refuses when it is broken", () => {
    const root = published(NOTES, id);
    // Wine's cmd runs what follows `||` in any case.
    const lines = entriesOf(root, path, event).map((entry) =>
      isWine && name === "cmd" ? entry[key].replace(/ \|\| \(echo .*exit 2\)$/, "") : entry[key],
    );
    const [guard, script] = [lines.find((line) => !line.includes(" own")), lines.find((line) => line.includes(" own"))];
    const run = (line, command) =>
      SHELLS[name](line, {
        cwd: join(root, start),
        home: scratch(),
        input: JSON.stringify({ tool_name, tool_input: { command } }),
      });
    expect(run(guard, "ls")).toMatchObject({ status: 0, stdout: "" });
    expect([run(guard, "cat secret.txt").stdout, run(script, "ls").stdout]).toEqual([
      expect.stringContaining("Read(./secret.txt)"),
      expect.stringContaining("SAYS_NO"),
    ]);
    writeFiles(root, { ".agents/ws/hook-runner.cjs": "broken(" });
    // Gemini CLI adds this to every line. Codex is told to block on any failure.
    const { status, stdout } = run(
      id === "gemini-cli" ? `${guard}; if ($LASTEXITCODE -ne 0) { exit $LASTEXITCODE }` : guard,
      "ls",
    );
    expect(
      id === "copilot"
        ? stdout.includes('"deny"')
        : id === "codex" || (isWine && name === "cmd")
          ? status !== 0
          : status === 2,
    ).toBe(true);
  });
});

test("a hook stands aside in PowerShell for the harness that has an entry of its own", () => {
  const hook = `---\nap-event: Stop\nap-command: node -p 41+1\nap-overrides: { copilot: { command: other } }\n---\n`;
  const cwd = published({ "vault/hooks/stop.md": hook }, "claude, copilot");
  const [{ command }] = entriesOf(cwd, ".claude/settings.json", "Stop");
  const said = (env) => SHELLS.powershell(command, { cwd, home: scratch(), env });
  expect(
    [{}, { COPILOT_CLI: "1" }, { COPILOT_CLI: "1", CLAUDECODE: "1" }]
      .map(said)
      .map(({ status, stdout, stderr }) => [status, stdout.trim(), stderr]),
  ).toEqual([
    [0, "42", ""],
    [0, "", ""],
    [0, "42", ""],
  ]);
});
