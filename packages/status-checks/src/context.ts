import { resolve } from "node:path";
import { findRoot, homeFolder } from "@ws/repo";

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
export type ContextOptions = Partial<Omit<CheckContext, "projectRoot" | "now">> & {
  /** A date, milliseconds since 1970, or a clock that gives either and is asked once. */
  now?: Date | number | (() => Date | number);
};

/** Finds the project by looking for `.git`, without running git. */
export function createContext(options: ContextOptions = {}): CheckContext {
  const { env = process.env } = options;
  const now = toDate(options.now ?? Date.now);
  const cwd = resolve(options.cwd ?? ".");
  const home = options.home || homeFolder(env);
  // In a worktree or a submodule, .git is a file.
  return { cwd, projectRoot: findRoot(cwd, [".git"], home), env, home, now };
}

function toDate(now: NonNullable<ContextOptions["now"]>): Date {
  const time = typeof now === "function" ? now() : now;
  const date = typeof time === "number" ? new Date(time) : time;
  // Not `instanceof`: a date may come from another realm, as under a test runner.
  if (typeof date?.getTime === "function" && !Number.isNaN(date.getTime())) return date;
  throw new TypeError('Expected "now" to be a valid Date, a number of milliseconds, or a function that gives one.');
}
