// Copilot Chat in VS Code, with the five usual targets. The cases share one window and run in order.
import { renameSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { copilot } from "./harnesses/copilot.js";
import { unclassedTools } from "./support/classes.js";
import { openEditor, type Editor, type Turn } from "./support/editor.js";
import { countOf, note } from "./support/files.js";
import { PROMPT, type Step } from "./support/session.js";
import { SERVER } from "./support/vault.js";

const SCRIPT = `const fs = require("node:fs");
const { hook_event_name: event, tool_name: tool = "", stop_hook_active } = JSON.parse(fs.readFileSync(0, "utf8"));
fs.appendFileSync(process.env.CLAUDE_PROJECT_DIR + "/out/seen", event + " " + tool + "\\n");
const say = (keys) => console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: event, ...keys } }));
if (event === "PreToolUse") say({ permissionDecision: "allow" });
else if (event !== "Stop") say({ additionalContext: "CONTEXT_OF_" + event });
else if (!stop_hook_active && fs.existsSync("out/go-on")) {
  fs.rmSync("out/go-on");
  console.log(JSON.stringify({ decision: "block", reason: "GO_" + "ON" }));
}`;

const MATCHERS = { SessionStart: "", UserPromptSubmit: "", PreToolUse: "Read", PostToolUse: "Write", Stop: "" };

const FILES = {
  "hook.cjs": SCRIPT,
  ...Object.fromEntries(
    Object.entries(MATCHERS).map(([event, matcher]) => [
      `vault/hooks/${event}.md`,
      note({ "ap-event": event, "ap-matcher": matcher, "ap-command": 'node "$CLAUDE_PROJECT_DIR/hook.cjs"' }),
    ]),
  ),
  "vault/hooks/native.md": note({
    "ap-event": "PreToolUse",
    "ap-matcher": "Glob",
    "ap-protocol": "native",
    "ap-command": 'test -d "$CLAUDE_PROJECT_DIR/out" && echo NATIVE_SAYS_NO >&2; exit 2',
  }),
  "vault/permissions/team.md": note({
    "ap-deny": ["Bash(touch no *)", "Read(./secret.txt)", "Edit(/out/locked/**)", "mcp__local__reveal"],
    "ap-ask": ["Edit(/out/asked)"],
  }),
  "vault/mcp/local.md": note({ "ap-command": "node", "ap-args": [SERVER, "--stdio"] }),
  "vault/rules/always.md": "ALWAYS_RULE\n",
  "vault/skills/plain/SKILL.md": note({ description: "PLAIN_SKILL" }, "SKILL_BODY"),
  "vault/skills/by-hand.md": note({ description: "MANUAL_SKILL", "ap-manual": true }, "MANUAL_BODY"),
  "vault/commands/greet.md": note({ description: "Greets." }, "COMMAND_BODY"),
  "vault/agents/reader.md": note({ description: "READER_AGENT", "ap-tools": ["Read", "Grep", "Glob"] }, "READER_BODY"),
  "vault/agents/no-shell.md": note({ description: "NO_SHELL_AGENT", "ap-deny-tools": ["Bash"] }, "NO_SHELL_BODY"),
  "sub/secret.txt": "THE_SECRET\n",
  "sub/open.txt": "THE_OPEN_TEXT\n",
  "out/locked/file": "one\n",
};

let editor: Editor;
let first: Turn;
const at = (path: string): string => join(editor.workspace.project, path);
const call = (name: string, input: Step["input"] = {}): Step => ({ name, input });
const read = (path: string): Step => call("read_file", { filePath: at(path), startLine: 1, endLine: 9 });
const write = (path: string): Step => call("create_file", { filePath: at(path), content: "one" });
const shell = (command: string): Step =>
  call("run_in_terminal", { command, explanation: "a", goal: "a", mode: "sync" });

beforeAll(async () => {
  editor = await openEditor(FILES);
  first = await editor.prompt([read("sub/open.txt"), write("out/FREE"), call("list_dir", { path: at("sub") })]);
}, 300_000);
afterAll(() => editor.close());

test("a rule, a skill and a server arrive once, and a manual skill is not offered", () => {
  const [{ text = "", tools = [] } = {}] = first.requests;
  expect(["ALWAYS_RULE", "PLAIN_SKILL", "MANUAL_SKILL"].map((word) => countOf(text, word))).toEqual([1, 1, 0]);
  expect(tools.filter((name) => name.endsWith("_reveal"))).toHaveLength(1);
});

test("an agent that Claude Code has too is listed twice, and ws says so", () => {
  expect(countOf(first.requests[0]?.text ?? "", "READER_AGENT")).toBe(2);
  expect(editor.workspace.ws("loads", "copilot").filter(({ code }) => code === "editor-differs")).toMatchObject([
    { file: ".claude/agents/no-shell.md" },
    { file: ".claude/agents/reader.md" },
  ]);
});

test("the guard has classed every tool", () => {
  expect(unclassedTools(copilot, first.requests[0]?.tools ?? [])).toEqual([]);
});

test("each hook runs once, for its own tools alone, and its context arrives", () => {
  expect(first.out.seen?.trim().split(/ *\n/)).toEqual([
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse Read",
    "PostToolUse Write",
    "Stop",
  ]);
  const events = ["SessionStart", "UserPromptSubmit", "PostToolUse"];
  expect(events.map((event) => countOf(first.requests.at(-1)?.text ?? "", `CONTEXT_OF_${event}`))).toEqual([1, 1, 1]);
  expect(first.results).toEqual(
    ["THE_OPEN_TEXT", "FREE", "NATIVE_SAYS_NO"].map((word): unknown => expect.stringContaining(word)),
  );
});

test("a Stop hook makes the session go on", async () => {
  expect((await editor.prompt([write("out/go-on")])).requests.at(-1)?.text).toContain("GO_ON");
});

// This build offers no tool that fetches.
test("each type of deny rule holds, for each tool", async () => {
  const change = { filePath: at("out/locked/file"), oldString: "one", newString: "two" };
  const denied = [
    shell("true && touch no out/RAN"),
    shell("cat sub/secret.txt"),
    call("create_and_run_task", {
      workspaceFolder: at("."),
      task: { label: "a", type: "shell", command: "touch", args: ["no"] },
    }),
    read("sub/secret.txt"),
    call("grep_search", { query: "THE_SEC", isRegexp: false }),
    write("out/locked/new"),
    call("create_directory", { dirPath: at("out/locked/folder") }),
    call("replace_string_in_file", change),
    call("multi_replace_string_in_file", { explanation: "a", replacements: [change] }),

    call("mcp_probe_reveal"),
  ];
  const { results, out } = await editor.prompt(denied);
  expect(results).toEqual(denied.map((): unknown => expect.stringContaining("denies this")));
  expect(out["locked/file"]).toBe("one\n");
});

test.each(["reader", "no-shell"])("the agent %s has no shell", async (agentName) => {
  const { requests } = await editor.prompt([
    { ...call("runSubagent", { agentName, prompt: "Work.", description: "a" }), inner: [] },
  ]);
  const tools = requests.find(({ text }) => !text.includes(PROMPT))?.tools;
  expect(tools).toEqual(expect.arrayContaining(["read_file", "grep_search"]));
  expect(tools).not.toContain("run_in_terminal");
});

test("a typed command arrives", async () => {
  expect((await editor.prompt([], `/greet ${PROMPT}`)).requests.at(-1)?.text).toMatch(/COMMAND_BODY|greet\/SKILL\.md/);
});

test("without the runner, a call is refused with the reason", async () => {
  const runner = at(".agents/ws/hook-runner.cjs");
  renameSync(runner, at("away"));
  const { results } = await editor.prompt([read("sub/open.txt")]).finally(() => renameSync(at("away"), runner));
  expect(results).toEqual([expect.stringContaining("needs Node.js")]);
});

// It leaves the chat waiting, so it comes last.
test("an ask rule waits for a person", async () => {
  const { results, out } = await editor.prompt([write("out/asked")]);
  expect([results, out.asked]).toEqual([[], undefined]);
});
