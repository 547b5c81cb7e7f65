import type { CheckContext } from "./context.js";

/** What a check found. */
export interface CheckResult {
  /** `ok` is silent, a `note` goes to the model, and a `warn` to the person. */
  status: "ok" | "note" | "warn";
  message: string;
  /** What the person can do about a warning. */
  fix?: string;
}

/** One precondition. It runs in-process, beside the others, so it should read a few files and no more. */
export interface Check {
  /** Unique; the name under which it is snoozed or suppressed. */
  id: string;
  check(context: CheckContext): CheckResult | Promise<CheckResult>;
  /** Cannot be snoozed, suppressed or disabled. For warnings about agents, which could write that state themselves. */
  mandatory?: boolean;
}

/** All is well. A message shows only in a full listing, never at a start. */
export function ok(message = ""): CheckResult {
  return { status: "ok", message };
}

/** One short line for the model, passed on verbatim at every start. */
export function note(message: string): CheckResult {
  return { status: "note", message };
}

/** Something that the person should know, and optionally what to do about it. */
export function warn(message: string, fix?: string): CheckResult {
  return fix === undefined ? { status: "warn", message } : { status: "warn", message, fix };
}
