import type { Readable, Writable } from "node:stream";
import { statOrNothing } from "@ws/repo";
import { createContext, type CheckContext, type ContextOptions } from "../context.js";
import type { Check } from "../result.js";
import { runChecks } from "../run-checks.js";
import { anotherHookAnswers } from "./duplicates.js";
import { formatHookOutput } from "./format.js";
import { detectHarness, readHookInput, startFolderOf } from "./input.js";
import { protocolOf, type HookHarness } from "./protocols.js";

/** What a hook process consists of. The folder that the harness names on stdin comes before `cwd`. */
export interface RunHookOptions extends ContextOptions {
  /** The checks, or a function that chooses them once the project is known. */
  checks: readonly Check[] | ((context: CheckContext) => readonly Check[]);
  /** Read until one JSON object has come, or for 300 ms, and then destroyed. */
  stdin: Readable;
  /** Gets the answer. Whatever checks write to it while they run is dropped, since it would spoil the answer. */
  stdout: Writable;
  /** As in `runChecks`. */
  deadlineMs?: number;
}

/**
 * A whole session-start hook: reads the harness's input, runs the checks, and writes at most one answer in the shape
 * of the harness that is really asking. Exit when it resolves: a check that hangs may keep the process alive.
 */
export async function runHook(target: HookHarness, options: RunHookOptions): Promise<void> {
  // A warning that nobody can see must not be snoozed as if it had been shown.
  if (protocolOf(target).output === "none") return;
  const { checks, stdin, stdout, deadlineMs } = options;
  const input = await readHookInput(stdin);
  const startFolder = startFolderOf(input);
  const cwd = startFolder && statOrNothing(startFolder)?.isDirectory() ? startFolder : options.cwd;
  const context = createContext({ ...options, cwd });
  const harness = detectHarness(target, input, context.env);
  if (anotherHookAnswers(target, harness, context)) return;

  if (!process.listeners("unhandledRejection").includes(survive)) process.on("unhandledRejection", survive);
  const report = await muting(stdout, () =>
    runChecks(typeof checks === "function" ? checks(context) : checks, context, { harness, deadlineMs }),
  );
  const output = formatHookOutput(report, harness);
  if (output === "") return;
  // A harness that has stopped listening is no reason to fail.
  await new Promise((resolve) => stdout.once("error", resolve).write(output, resolve));
}

/** A promise that a check has left behind may fail at any time until the process ends, and must not end it. */
function survive(): void {}

async function muting<T>(stream: Writable, work: () => Promise<T>): Promise<T> {
  const { write } = stream;
  stream.write = (...args: unknown[]): boolean => {
    const done = args.at(-1);
    if (typeof done === "function") process.nextTick(done);
    return true;
  };
  try {
    return await work();
  } finally {
    stream.write = write;
  }
}
