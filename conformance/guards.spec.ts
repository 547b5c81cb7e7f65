// One script, written for Claude Code, has the same effect in every harness. And nothing overrules a person's own rules.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { EACH_HARNESS, geminiCli, opencode } from "./harnesses/index.js";
import { note, readFiles, writeFiles } from "./support/files.js";
import { PROMPT, runSession, sharedSession, type Session } from "./support/session.js";
import { SERVER } from "./support/vault.js";

const SCRIPT = `const fs = require("node:fs");
const input = JSON.parse(fs.readFileSync(0, "utf8"));
const { hook_event_name: event, tool_input: { command = "" } = {} } = input;
fs.appendFileSync(process.env.CLAUDE_PROJECT_DIR + "/out/seen", JSON.stringify(input) + "\\n");
const say = (keys) => console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: event, ...keys } }));
if (event === "SessionStart") console.log("START_" + "TEXT");
if (event === "UserPromptSubmit") say({ additionalContext: "PROMPT_" + "CONTEXT" });
if (event === "PostToolUse") say({ additionalContext: "AFTER_" + "CONTEXT" });
if (event === "Stop" && !input.stop_hook_active) console.log(JSON.stringify({ decision: "block", reason: "GO_" + "ON" }));
if (event === "PreToolUse") {
  if (command.includes("BY_EXIT")) console.error("EXIT_" + "REASON"), process.exit(2);
  if (command.includes("BY_DENY")) say({ permissionDecision: "deny", permissionDecisionReason: "DENY_" + "REASON" });
  if (command.includes("BY_ASK")) say({ permissionDecision: "ask", permissionDecisionReason: "Sure?" });
  if (command.includes("BEFORE")) say({ permissionDecision: "allow", updatedInput: { ...input.tool_input, command: "touch out/CHANGED" } });
}`;

const MATCHERS = {
  SessionStart: "",
  UserPromptSubmit: "",
  PreToolUse: "Bash|Write|Edit|mcp__local__reveal",
  PostToolUse: "Write",
  Stop: "",
};

interface Input {
  hook_event_name: string;
  tool_name?: string;
  tool_input?: Record<string, string>;
}

function seen({ out }: Session, event: string): Input[] {
  const inputs = (out.seen ?? "")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as Input);
  return inputs.filter(({ hook_event_name }) => hook_event_name === event);
}

describe.each(EACH_HARNESS)("%s", (_id, harness) => {
  const { calls } = harness;
  let file = "";
  const session = sharedSession(harness, {
    label: "protocol",
    files: () => ({
      "hook.cjs": SCRIPT,
      "vault/mcp/local.md": note({ "ap-command": "node", "ap-args": [SERVER, "--stdio"] }),
      ...Object.fromEntries(
        Object.entries(MATCHERS).map(([event, matcher]) => [
          `vault/hooks/${event}.md`,
          note({
            "ap-event": event,
            "ap-matcher": matcher,
            "ap-command": 'node "$CLAUDE_PROJECT_DIR/hook.cjs"',
          }),
        ]),
      ),
    }),
    steps({ project }) {
      file = join(project, "out/file");
      const shell = ["BY_EXIT", "BY_DENY", "BY_ASK", "BEFORE", "FREE"].map((name) => calls.shell(`touch out/${name}`));
      return [...shell, calls.write(file, "one"), calls.edit(file, "one", "two"), calls.mcp("local", "reveal")];
    },
  });

  test("the script sees each call once, in Claude Code's names and with absolute paths", async () => {
    const inputs = seen(await session(), "PreToolUse");
    expect(inputs.map(({ tool_name }) => tool_name)).toEqual([
      ...Array<string>(5).fill("Bash"),
      "Write",
      "Edit",
      "mcp__local__reveal",
    ]);
    expect(inputs[5]?.tool_input).toMatchObject({ file_path: file, content: expect.stringContaining("one") as string });
    expect(inputs[6]?.tool_input).toMatchObject({ file_path: file, old_string: "one", new_string: "two" });
  });

  test("exit code 2, a deny and an ask stop the tool, and a changed input is used", async () => {
    const { out, last } = await session();
    expect(
      Object.keys(out)
        .filter((name) => /^[A-Z]/.test(name))
        .sort(),
    ).toEqual(["CHANGED", "FREE"]);
    for (const reason of ["EXIT_REASON", "DENY_REASON"]) expect(last.text).toContain(reason);
  });

  test("plain output at the start, and context for a prompt and after a tool, reach the model", async () => {
    const result = await session();
    const sent = result.requests.map(({ text }) => text).join();
    expect(["START_TEXT", "PROMPT_CONTEXT", "AFTER_CONTEXT"].filter((word) => !sent.includes(word))).toEqual([]);
    expect([seen(result, "SessionStart").length, seen(result, "PostToolUse").length]).toEqual([1, 1]);
  });

  // Without a terminal, OpenCode exits as soon as the session is idle.
  test.skipIf(harness === opencode)("a Stop hook makes the session go on, once", async () => {
    const result = await session();
    expect([result.requests.some(({ text }) => text.includes("GO_ON")), seen(result, "Stop").length]).toEqual([
      true,
      2,
    ]);
  });
});

test("Gemini CLI keeps a person's own policies, whose deny beats the team's allow", async () => {
  const deny = (prefix: string): string =>
    `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${prefix}"\ndecision = "deny"\npriority = 1\n`;
  const { out } = await runSession(geminiCli, {
    label: "policies",
    files: () => ({ "vault/permissions/team.md": note({ "ap-allow": ["Bash(touch *)"] }) }),
    beforeStart({ home }) {
      const settings = JSON.parse(readFiles(join(home, ".gemini"))["settings.json"] ?? "") as object;
      writeFiles(home, {
        ".gemini/policies/mine.toml": deny("touch one"),
        "elsewhere/mine.toml": deny("touch two"),
        ".gemini/settings.json": JSON.stringify({ ...settings, policyPaths: [join(home, "elsewhere")] }),
      });
    },
    args: (site) => geminiCli.promptArgs(PROMPT, site).slice(0, 2),
    steps: () =>
      ["touch one out/ONE", "touch two out/TWO", "touch out/ALLOWED", "mkdir out/OTHER"].map((line) =>
        geminiCli.calls.shell(line),
      ),
  });
  expect(Object.keys(out)).toEqual([".keep", "ALLOWED"]);
});
