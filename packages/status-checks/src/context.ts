import { dirname, join, resolve } from "node:path";
import { stat } from "./files.js";

/** All that a check may know about its surroundings. */
export interface CheckContext {
  /** The folder in which the harness was started. */
  readonly cwd: string;
  /** The root of the git project around `cwd`, if there is one. */
  readonly projectRoot: string | undefined;
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly home: string;
  /** Its local calendar day is the day that a snooze lasts for. */
  readonly now: Date;
}

/** Each defaults to this process's own. */
export type ContextOptions = Partial<Omit<CheckContext, "projectRoot">>;

/** Finds the project by looking for `.git`, without running git. */
export function createContext(options: ContextOptions = {}): CheckContext {
  const { env = process.env, now = new Date() } = options;
  const cwd = resolve(options.cwd ?? ".");
  const home =
    options.home ||
    env[process.platform === "win32" ? "USERPROFILE" : "HOME"] ||
    process.getBuiltinModule("node:os").homedir();
  return { cwd, projectRoot: findGitRoot(cwd), env, home, now };
}

function findGitRoot(start: string): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    // In a worktree or a submodule, .git is a file.
    if (stat(join(folder, ".git"))) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}
