import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { asData } from "./calls.js";
import type { Data, HookAnswer } from "./types.js";

const textOf = (value: unknown): string | undefined => (typeof value === "string" && value !== "" ? value : undefined);

/** Reads what a script has printed, by Claude Code's rules. */
export function readAnswer(code: number | null, stdout: string, stderr: string): HookAnswer {
  if (code === 2) return { decision: "deny", reason: stderr.trim() || "Blocked by a hook." };
  if (code !== 0) return { message: `A hook ${code === null ? "did not finish" : "failed"}. ${stderr.trim()}`.trim() };
  let parsed: unknown;
  try {
    parsed = JSON.parse(stdout);
  } catch {
    // Plain text, then.
  }
  if (typeof parsed !== "object" || parsed === null || Array.isArray(parsed)) return { text: stdout.trim() };
  const answer = asData(parsed);
  const specific = asData(answer.hookSpecificOutput);
  // A refusal counts in any harness's words.
  const isRefused = [answer.decision, answer.permissionDecision].some((word) => word === "block" || word === "deny");
  const said = isRefused ? "deny" : specific.permissionDecision;
  const isHalted = answer.continue === false;
  return {
    decision: (["deny", "ask", "allow"] as const).find((word) => word === said),
    refusedBy: answer.decision ? "decision" : "permissionDecision",
    reason:
      textOf(specific.permissionDecisionReason) ??
      textOf(answer.permissionDecisionReason) ??
      textOf(answer.reason) ??
      "Blocked by a hook.",
    context: textOf(specific.additionalContext) ?? textOf(answer.additionalContext),
    message: textOf(answer.systemMessage),
    updatedInput: specific.updatedInput ? asData(specific.updatedInput) : undefined,
    ...(isHalted && { halt: textOf(answer.stopReason) ?? "Stopped by a hook." }),
  };
}

/** A hook's command is written for Claude Code, which runs it in Git Bash on Windows. */
function findGitBash(): string | undefined {
  const folders = (process.env.PATH ?? "").split(";").filter((folder) => /^[a-z]:.*\\git\\/i.test(folder));
  const paths = [process.env.CLAUDE_CODE_GIT_BASH_PATH ?? "", ...folders.map((folder) => `${folder}/../bin/bash.exe`)];
  return paths.find((path) => existsSync(path));
}

/** `read` makes the result from how the script has ended. */
export function runScript(
  command: string,
  seconds: number,
  input: Data,
  project: string,
  read = readAnswer,
): Promise<HookAnswer> {
  return new Promise((done) => {
    const detached = process.platform !== "win32";
    const env = { ...process.env, CLAUDE_PROJECT_DIR: project };
    const shell = detached || findGitBash();
    const line = shell ? command : command.replace(/\$\{?CLAUDE_PROJECT_DIR\b\}?/g, "%CLAUDE_PROJECT_DIR%");
    const child = spawn(line, { cwd: project, shell: shell ?? true, detached, env });
    const output = { stdout: "", stderr: "" };
    const finish = (code: number | null): void => {
      clearTimeout(timer);
      done(read(code, output.stdout, output.stderr));
    };
    const timer = setTimeout(() => {
      try {
        process.kill(detached ? -Number(child.pid) : Number(child.pid), "SIGKILL");
      } catch {
        // It has just ended by itself.
      }
      finish(null);
    }, seconds * 1000);
    for (const name of ["stdout", "stderr"] as const) {
      child[name].setEncoding("utf8").on("data", (text: string) => (output[name] += text));
    }
    child.on("error", () => finish(null)).on("close", finish);
    child.stdin.on("error", () => {}).end(JSON.stringify(input));
  });
}

/** The strictest of several verdicts, with all that they have to say. An allow counts only if all give it. */
export function joinVerdicts(verdicts: readonly HookAnswer[]): HookAnswer {
  const all = (key: "context" | "text" | "message" | "halt"): string =>
    [...new Set(verdicts.map((verdict) => verdict[key]).filter(Boolean))].join("\n");
  const withDecision = (word: string): HookAnswer | undefined => verdicts.find(({ decision }) => decision === word);
  const agreed = verdicts.every(({ decision }) => decision === "allow") ? verdicts[0] : undefined;
  const { decision, reason } = withDecision("deny") ?? withDecision("ask") ?? agreed ?? {};
  const updatedInput = verdicts.find((verdict) => verdict.updatedInput)?.updatedInput;
  return {
    decision,
    reason,
    updatedInput,
    context: all("context"),
    text: all("text"),
    message: all("message"),
    halt: all("halt"),
  };
}
