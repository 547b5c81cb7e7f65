import { isMap } from "@ws/repo";
import type { CheckContext } from "./context.js";
import { messageOf } from "./errors.js";
import { ok, warn, type Check, type CheckResult } from "./result.js";
import { EVERY_HARNESS, claimWarnings, readSilences } from "./state.js";

/** How `runChecks` runs. */
export interface RunOptions {
  /**
   * The harness that is starting. Its snoozes apply, and the warnings that remain are snoozed there for the day.
   * Without it, nothing is written.
   */
  harness?: string;
  /** Ids of checks not to run. A mandatory check runs anyway. */
  disable?: readonly string[];
  /** How long all checks together may wait. It cannot interrupt synchronous code. Default: 3,000. */
  deadlineMs?: number;
}

/** One check's result, and whether the person is to see it. */
export interface CheckOutcome extends CheckResult {
  id: string;
  mandatory: boolean;
  /** Why its warning is not shown. A disabled check was not run. */
  silenced?: "snoozed" | "suppressed" | "disabled";
  /** The harnesses in which the warning was already snoozed today; `*` is all of them. */
  snoozedIn: string[];
}

/** The outcome of every check, in the order given. */
export interface Report {
  results: CheckOutcome[];
}

/** Runs the checks side by side. One that throws, hangs or returns nonsense becomes a warning. */
export async function runChecks(
  checks: readonly Check[],
  context: CheckContext,
  { harness, disable = [], deadlineMs = 3000 }: RunOptions = {},
): Promise<Report> {
  let timer: NodeJS.Timeout | undefined;
  const deadline = new Promise<CheckResult>((resolve) => {
    timer = setTimeout(() => resolve(warn(`The check did not finish within ${deadlineMs} ms.`)), deadlineMs);
  });
  const results = await Promise.all(
    checks.map(async (check): Promise<CheckOutcome> => {
      const outcome = { id: check.id, mandatory: check.mandatory === true, snoozedIn: [] };
      if (!outcome.mandatory && disable.includes(check.id)) return { ...outcome, ...ok(), silenced: "disabled" };
      return { ...outcome, ...(await Promise.race([runOne(check, context), deadline])) };
    }),
  );
  clearTimeout(timer);

  const warnings = results.filter((result) => result.status === "warn" && !result.mandatory);
  if (warnings.length > 0) applySilences(warnings, context, harness);
  return { results };
}

async function runOne(check: Check, context: CheckContext): Promise<CheckResult> {
  try {
    const result: unknown = await check.check(context);
    if (isMap(result)) {
      const { status, message, fix } = result;
      if (status === "ok") return ok(typeof message === "string" ? message : "");
      if (status === "note" && typeof message === "string") return { status, message };
      if (status === "warn" && typeof message === "string")
        return warn(message, typeof fix === "string" ? fix : undefined);
    }
    return warn("The check returned something other than ok(), note(message) or warn(message).");
  } catch (error) {
    return warn(`The check failed: ${messageOf(error)}`);
  }
}

function applySilences(warnings: CheckOutcome[], context: CheckContext, harness: string | undefined): void {
  const { suppressed, snoozed } = readSilences(context);
  for (const warning of warnings) {
    warning.snoozedIn = snoozed.filter(({ id }) => id === warning.id).map((entry) => entry.harness);
    if (suppressed.includes(warning.id)) warning.silenced = "suppressed";
    else if (warning.snoozedIn.some((name) => name === EVERY_HARNESS || name === harness)) warning.silenced = "snoozed";
  }

  const due = warnings.filter((warning) => !warning.silenced);
  if (harness === undefined || due.length === 0) return;
  const taken = claimWarnings([...new Set(due.map(({ id }) => id))], context, harness);
  for (const warning of due) if (taken.includes(warning.id)) warning.silenced = "snoozed";
}
