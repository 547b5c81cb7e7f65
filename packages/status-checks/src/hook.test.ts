import { spawn, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import { fileURLToPath } from "node:url";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { read, scratch, writeFiles, type Files } from "../../../test-support/scratch.js";
import {
  HOOK_HARNESSES,
  formatHookOutput,
  hookCommand,
  note,
  ok,
  runHook,
  userHookCommand,
  warn,
  type CheckResult,
  type HookHarness,
} from "./index.js";

const targets = Object.keys(HOOK_HARNESSES) as HookHarness[];
const reportOf = (...results: CheckResult[]) => ({
  results: results.map((result, index) => ({ id: `c${index}`, mandatory: false, snoozedIn: [], ...result })),
});
const parseLines = (output: string) =>
  output
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line));

describe("output", () => {
  const report = reportOf(note("one"), warn("two"), note("three"), warn("four", "Fix it."));
  const banner = expect.stringMatching(/^ws status: 2 warnings\n- c1: two\n- c3: four Fix it\.\n/);

  test.each(["claude", "codex", "gemini-cli", "opencode"] as const)("%s", (target) => {
    const hookSpecificOutput = { hookEventName: "SessionStart", additionalContext: "one\nthree" };
    expect(JSON.parse(formatHookOutput(report, target))).toEqual({ systemMessage: banner, hookSpecificOutput });
    expect(Object.keys(JSON.parse(formatHookOutput(reportOf(warn("x")), target)))).toEqual(["systemMessage"]);
  });

  test("qwen shows no message at a start, so its model is asked to tell, and learns nothing that a warning quotes", () => {
    expect(JSON.parse(formatHookOutput(report, "qwen")).hookSpecificOutput.additionalContext).toBe(
      "one\nthree\nTell the user that `ws status` reports 2 warnings and that they should run it.",
    );
    expect(formatHookOutput(reportOf(note("one")), "qwen")).not.toContain("Tell the user");
  });

  test("copilot, cursor and goose", () => {
    expect(parseLines(formatHookOutput(report, "copilot"))).toEqual([
      { type: "progress", message: banner },
      { additionalContext: "one\nthree" },
    ]);
    expect(JSON.parse(formatHookOutput(report, "cursor"))).toEqual({
      additional_context: "one\nthree\nTell the user that `ws status` reports 2 warnings and that they should run it.",
    });
    expect(formatHookOutput(report, "goose")).toBe("");
  });

  test.each(targets)("%s gets nothing when all is well, and never too much", (target) => {
    expect(formatHookOutput(reportOf(ok("fine")), target)).toBe("");
    const text = fc.tuple(fc.string({ unit: "binary" }), fc.nat(300)).map(([part, times]) => part.repeat(times));
    const result = fc.oneof(
      text.map(note),
      text.map((message) => warn(message, message)),
    );
    fc.assert(
      fc.property(fc.array(result, { maxLength: 40, size: "max" }), (results) => {
        expect(Buffer.byteLength(formatHookOutput(reportOf(...results), target))).toBeLessThanOrEqual(9000);
      }),
      { numRuns: 15 },
    );
  });

  test("a mandatory warning is not crowded out, and cannot drive the terminal", () => {
    const crowded = reportOf(...Array(50).fill(warn("x".repeat(999))), warn("a\x1b[2J\u202e\nb"));
    crowded.results[50]!.mandatory = true;
    const lines = JSON.parse(formatHookOutput(crowded, "claude")).systemMessage.split("\n");
    expect(lines[1]).toBe("- c50: a<U+001B>[2J<U+202E> b");
    expect(lines.at(-2)).toMatch(/^- and \d+ more$/);
  });
});

describe("runHook", () => {
  const claudeInput = { session_id: "s", transcript_path: "/t", source: "startup" };
  const copilotInput = { session_id: "s", timestamp: "2026-01-01", source: "new" };

  async function answerKeys(target: HookHarness, input: object, env = {}, files: (home: string) => Files = () => ({})) {
    const home = scratch({ "p/.git/HEAD": "" });
    writeFiles(home, files(home));
    const [stdin, stdout] = [new PassThrough(), new PassThrough()];
    stdin.write(JSON.stringify({ cwd: join(home, "p"), ...input }));
    await runHook(target, { checks: [{ id: "n", check: () => note("hi") }], stdin, stdout, env, home });
    return parseLines(String(stdout.read() ?? ""))
      .flatMap(Object.keys)
      .join();
  }

  test.each<[string, HookHarness, object, object, string]>([
    ["Claude", "claude", claudeInput, { CLAUDECODE: "1" }, "hookSpecificOutput"],
    ["Copilot", "claude", {}, { COPILOT_CLI: "1" }, "additionalContext"],
    ["Copilot inside Claude", "claude", copilotInput, { COPILOT_CLI: "1", CLAUDECODE: "1" }, "additionalContext"],
    ["Claude inside Copilot", "claude", claudeInput, { COPILOT_CLI: "1", CLAUDECODE: "1" }, "hookSpecificOutput"],
    ["Cursor", "claude", { ...claudeInput, cursor_version: "2" }, {}, "additional_context"],
    ["VS Code", "copilot", { ...claudeInput, timestamp: "t" }, {}, "hookSpecificOutput"],
  ])("%s, running the %s hook, gets its own shape", async (_name, target, input, env, keys) => {
    expect(await answerKeys(target, input, env)).toBe(keys);
  });

  const hooksFile = (command: string) => JSON.stringify({ hooks: { SessionStart: [{ hooks: [{ command }] }] } });
  const userHook = (target: HookHarness, program = process.execPath) => hooksFile(userHookCommand(target, [program]));
  const asProject = { WS_HOOK_SCOPE: "project" };

  test("the project's hook gives way to a working user-level hook, and only to that", async () => {
    const settings = (text: string) => () => ({ ".claude/settings.json": text });
    expect(await answerKeys("claude", {}, asProject, settings(userHook("claude")))).toBe("");
    expect(await answerKeys("claude", {}, { WS_HOOK_SCOPE: "user" }, settings(userHook("claude")))).not.toBe("");
    expect(await answerKeys("claude", {}, asProject, settings(userHook("claude", "/gone")))).not.toBe("");
    expect(await answerKeys("claude", {}, asProject, settings(`${userHook("claude")},`))).not.toBe("");
    expect(await answerKeys("claude", copilotInput, asProject, settings(userHook("claude")))).not.toBe("");
  });

  test.each([
    ["under another event", "claude", ".claude/settings.json", (text) => text.replace("SessionStart", "Stop")],
    ["behind a matcher", "claude", ".claude/settings.json", (text) => text.replace('[{"', '[{"matcher":"resume","')],
    [
      "in Gemini's disabled list",
      "gemini-cli",
      ".gemini/settings.json",
      (text, command) => JSON.stringify({ ...JSON.parse(text), hooksConfig: { disabled: [command] } }),
    ],
    [
      "in a Copilot file that is switched off",
      "copilot",
      ".copilot/hooks/ws-status.json",
      (text) => text.replace("{", '{"disableAllHooks":true,'),
    ],
  ])("and not to one %s", async (_name, target: HookHarness, path, change) => {
    const text = userHook(target);
    const changed = change(text, userHookCommand(target, [process.execPath]));
    expect(await answerKeys(target, {}, asProject, () => ({ [path]: text }))).toBe("");
    expect(await answerKeys(target, {}, asProject, () => ({ [path]: changed }))).not.toBe("");
  });

  test("in Codex, only while that very entry is approved and switched on", async () => {
    const command = userHookCommand("codex", [process.execPath]);
    const identity = { event_name: "session_start", hooks: [{ async: false, command, timeout: 600, type: "command" }] };
    const current = `trusted_hash = "sha256:${createHash("sha256").update(JSON.stringify(identity)).digest("hex")}"`;
    const answerWith = (...lines: string[]) =>
      answerKeys("codex", {}, asProject, (home: string) => ({
        ".codex/hooks.json": userHook("codex"),
        ".codex/config.toml": [`[hooks.state."${home}/.codex/hooks.json:session_start:0:0"]`, ...lines].join("\r\n"),
      }));
    expect(await answerWith(current, "[other]", "enabled = false")).toBe("");
    expect(await answerWith("[other]", current)).not.toBe("");
    expect(await answerWith('trusted_hash = "sha256:0"')).not.toBe("");
    expect(await answerWith(current, "enabled = false")).not.toBe("");
  });

  test("Copilot gets one answer when it runs its own hook and Claude's", async () => {
    const own = () => ({ "p/.github/hooks/any.json": hooksFile(hookCommand("copilot")) });
    expect(await answerKeys("claude", copilotInput, asProject, own)).toBe("");
    expect(await answerKeys("copilot", copilotInput, asProject, own)).toBe("additionalContext");
  });
});

describe("in real processes", () => {
  const dist = fileURLToPath(new URL("../dist/index.js", import.meta.url));
  const hook = (checks: string) => [
    "--input-type=module",
    "-e",
    `import { runHook, ok, warn } from ${JSON.stringify(dist)};
     await runHook("codex", { checks: ${checks}, stdin: process.stdin, stdout: process.stdout, deadlineMs: 100 });`,
  ];

  test("one check prints, one throws, one hangs: one JSON value", () => {
    const checks = `[{ id: "prints", check: () => (console.log("noise"), ok()) },
      { id: "throws", check() { throw new Error("boom") } }, { id: "hangs", check: () => new Promise(() => {}) }]`;
    const { status, stdout } = spawnSync(process.execPath, hook(checks), { cwd: scratch({ ".git/HEAD": "" }) });
    expect(status).toBe(0);
    expect(JSON.parse(String(stdout))).toEqual({ systemMessage: expect.stringMatching(/throws: .*boom\n- hangs: /) });
  });

  test("a rejected promise that one check leaves behind does not stop the others", () => {
    const checks = `[{ id: "leaves", check: () => (Promise.reject(new Error("late")), ok()) },
      { id: "slow", check: () => new Promise((resolve) => setTimeout(resolve, 5, warn("still here"))) }]`;
    const { status, stdout } = spawnSync(process.execPath, hook(checks), { cwd: scratch({ ".git/HEAD": "" }) });
    expect([status, String(stdout)]).toEqual([0, expect.stringContaining("still here")]);
  });

  test("parallel starts lose no snooze, and show a shared warning once", async () => {
    const cwd = scratch({ ".git/HEAD": "" });
    const outputs = await Promise.all(
      ["a", "b", "c", "d"].map(async (id) => {
        const checks = `["${id}", "shared"].map((id) => ({ id, check: () => warn("") }))`;
        return String(await once(spawn(process.execPath, hook(checks), { cwd }).stdout, "data"));
      }),
    );
    expect(outputs.filter((output) => output.includes("shared"))).toHaveLength(1);
    expect(JSON.parse(read(cwd, ".cc-os/status.json")).snoozed).toHaveLength(5);
  });
});
