import { findProgram } from "../files/programs.js";
import type { GitAnswer } from "./types.js";

/** A repository's own config must not get to start a program. */
export const NO_PROGRAMS = ["-c", "core.fsmonitor=false"];
export const MAX_OUTPUT_BYTES = 1024 * 1024 * 1024;

export interface GitOptions {
  /** Default: the process's. */
  env?: NodeJS.ProcessEnv;
  input?: string;
  /** Default: 60,000. With a server, it is how long that may stay silent. */
  timeoutMs?: number;
}

/** Never writes or reaches the network. Undefined without git. */
export function spawnGit(root: string, args: readonly string[], options: GitOptions = {}): GitAnswer | undefined {
  const { env = process.env, input = "", timeoutMs = 60_000 } = options;
  const git = findProgram("git", env);
  if (git === undefined) return undefined;
  const { status, stdout, stderr, error } = process
    .getBuiltinModule("node:child_process")
    .spawnSync(git, [...NO_PROGRAMS, "-c", "protocol.allow=never", ...args], {
      cwd: root,
      env: { ...env, GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1" },
      input,
      maxBuffer: MAX_OUTPUT_BYTES,
      timeout: timeoutMs,
    });
  const complaint =
    String(stderr ?? "")
      .trim()
      .replace(/\s+/g, " ") ||
    (error?.message ?? "nothing");
  return { status, stdout, complaint };
}
