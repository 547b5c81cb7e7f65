import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { read, scratch } from "../../../../../test-support/scratch.js";
import { OPENCODE_PLUGIN as SOURCE } from "./index.js";

/** The plugin as OpenCode would hold it, with these hooks in its table. */
async function load(...hooks: object[]) {
  const root = scratch({ "plugin.mjs": SOURCE.replace("HOOKS = []", () => `HOOKS = ${JSON.stringify(hooks)}`) });
  const toasts: string[] = [];
  const client = { tui: { showToast: ({ body }) => toasts.push(body.message) } };
  const { WsHooks } = await import(pathToFileURL(join(root, "plugin.mjs")).href);
  return { root, toasts, plugin: await WsHooks({ client, worktree: root, directory: root }) };
}

const answer = (value: object) => `echo '${JSON.stringify(value)}'`;
const callTool = (plugin, tool = "bash", args = {}) =>
  plugin["tool.execute.before"]({ tool, sessionID: "s" }, { args });

test.each([
  ["exit code 2", "echo no >&2; exit 2"],
  ["a deny", answer({ hookSpecificOutput: { permissionDecision: "deny", permissionDecisionReason: "no" } })],
  ["an ask", answer({ hookSpecificOutput: { permissionDecision: "ask", permissionDecisionReason: "no" } })],
  ["a block", answer({ decision: "block", reason: "no" })],
])("%s stops the tool that it matches, and no other", async (_, command) => {
  const { plugin } = await load({ event: "PreToolUse", matcher: "bash|edit", command });
  await expect(callTool(plugin)).rejects.toThrow(/^no$/);
  await expect(callTool(plugin, "bashful")).resolves.toBeUndefined();
});

test.each(["exit 1", "sleep 30"])("a hook that fails or hangs (%s) lets the tool run", async (command) => {
  const { plugin } = await load({ event: "PreToolUse", command, timeout: 0.2 });
  await expect(callTool(plugin)).resolves.toBeUndefined();
});

test("a hook gets Claude Code's names, in the project's folder", async () => {
  const { plugin, root } = await load({ event: "PreToolUse", command: 'cat > "$CLAUDE_PROJECT_DIR/input"' });
  await callTool(plugin, "read", { filePath: "a" });
  expect(JSON.parse(read(root, "input"))).toMatchObject({
    cwd: root,
    hook_event_name: "PreToolUse",
    tool_name: "Read",
    tool_input: { file_path: join(root, "a") },
  });
});

test("a prompt can be blocked", async () => {
  const { plugin } = await load({ event: "UserPromptSubmit", command: "grep -q secret && exit 2" });
  await expect(plugin["chat.message"]({ sessionID: "s" }, { parts: [{ text: "a secret" }] })).rejects.toThrow(
    "Blocked by a hook.",
  );
});

test("a start hook runs once a session, and not for a subagent", async () => {
  const output = { systemMessage: "Look.", hookSpecificOutput: { additionalContext: "Context." } };
  const { plugin, toasts } = await load({ event: "SessionStart", command: answer(output) });
  await plugin.event({ event: { type: "session.created", properties: { info: { id: "child", parentID: "s" } } } });
  const system: string[] = [];
  for (const sessionID of ["s", "s", "child"])
    await plugin["experimental.chat.system.transform"]({ sessionID }, { system });
  expect({ system, toasts }).toEqual({ system: ["Context.", "Context."], toasts: ["Look."] });
});

test("what a hook says after a tool joins that tool's output", async () => {
  const { plugin } = await load({ event: "PostToolUse", command: "echo lint >&2; exit 2" });
  const output = { output: "done" };
  await plugin["tool.execute.after"]({ tool: "edit", sessionID: "s", args: {} }, output);
  expect(output.output).toBe("done\n\nlint");
});

test("a hook sees each file of a patch, and a server's tool by Claude Code's name", async () => {
  const { plugin, root } = await load({ event: "PreToolUse", command: "printf '%s\\n' \"$(cat)\" >> seen" });
  await plugin.config({ mcp: { my: {}, my_db: {} } });
  await callTool(plugin, "apply_patch", { patchText: "*** Add File: a\n+x\n*** Update File: b/c\n-x\n+y\n" });
  await callTool(plugin, "my_db_run_query");
  const seen = read(root, "seen")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(seen.map(({ tool_name, tool_input }) => [tool_name, tool_input.file_path]).sort()).toEqual([
    ["Edit", join(root, "b/c")],
    ["Write", join(root, "a")],
    ["mcp__my_db__run_query", undefined],
  ]);
});
