import { dirname, join } from "node:path";
import { JsonFile, stateDir, writeFileSafely } from "@ws/appdata";
import { isMap, listOf, lstatOrNothing, orNothing } from "@ws/repo";
import type { CheckContext } from "./context.js";
import { StatusChecksError, messageOf } from "./errors.js";

export const STATE_FOLDER = ".cc-os";
export const EVERY_HARNESS = "*";

const VERSION = 1;
/** A start must not wait long for a stuck neighbour: at worst a warning shows twice. */
const START_LOCK_TIMEOUT_MS = 1000;

interface Snooze {
  id: string;
  harness: string;
  day: string;
}

/** Only today's snoozes are kept. */
export interface Silences {
  suppressed: string[];
  snoozed: Snooze[];
}

/** Hides a check's warning for the rest of the calendar day, in one harness or (the default) in all. */
export function snooze(id: string, context: CheckContext, harness: string = EVERY_HARNESS): void {
  change(context, (state) => void addSnooze(state, context, id, harness));
}

/** Hides a check's warning until `unsuppress`. */
export function suppress(id: string, context: CheckContext): void {
  change(context, (state) => {
    state.suppressed = [...new Set([...state.suppressed, id])].sort();
  });
}

/** Ends a check's suppression and its snoozes. */
export function unsuppress(id: string, context: CheckContext): void {
  change(context, (state) => {
    state.suppressed = state.suppressed.filter((other) => other !== id);
    state.snoozed = state.snoozed.filter((entry) => entry.id !== id);
  });
}

/** State that cannot be read silences nothing. */
export function readSilences(context: CheckContext): Silences {
  const stored = orNothing(() => new JsonFile(statePath(context)).load({})) ?? {};
  return silencesIn(isNewer(stored) ? {} : stored, context);
}

/** Snoozes warnings that are about to be shown, and returns those that a parallel start got to first. */
export function claimWarnings(ids: string[], context: CheckContext, harness: string): string[] {
  let taken: string[] = [];
  const claim = (state: Silences): void => {
    taken = ids.filter((id) => !addSnooze(state, context, id, harness));
  };
  orNothing(() => change(context, claim, { sync: false, timeoutMs: START_LOCK_TIMEOUT_MS }));
  return taken;
}

function addSnooze(state: Silences, context: CheckContext, id: string, harness: string): boolean {
  if (state.snoozed.some((entry) => entry.id === id && entry.harness === harness)) return false;
  state.snoozed.push({ id, harness, day: calendarDay(context.now) });
  return true;
}

function change(
  context: CheckContext,
  edit: (state: Silences) => void,
  options: { sync?: boolean; timeoutMs?: number } = {},
): void {
  const path = statePath(context);
  try {
    if (context.projectRoot) prepareProjectFolder(path);
    new JsonFile(path, options).update((stored) => {
      if (isNewer(stored)) throw new Error(`${path} was written by a newer version. Upgrade, or delete it.`);
      const state = silencesIn(stored, context);
      edit(state);
      return { ...stored, version: VERSION, ...state };
    }, {});
  } catch (cause) {
    throw new StatusChecksError("state-not-saved", messageOf(cause), { cause });
  }
}

function statePath(context: CheckContext): string {
  return join(context.projectRoot ? join(context.projectRoot, STATE_FOLDER) : stateDir("ws", context), "status.json");
}

function prepareProjectFolder(stateFile: string): void {
  const folder = dirname(stateFile);
  for (const path of [folder, stateFile]) {
    // A cloned repository could ship either as a link to any file of the user's.
    if (lstatOrNothing(path)?.isSymbolicLink()) {
      throw new Error(`${path} is a symbolic link, which is never written through. Remove it.`);
    }
  }
  const ignoreFile = join(folder, ".gitignore");
  if (!lstatOrNothing(ignoreFile)) writeFileSafely(ignoreFile, "*\n", { sync: false });
}

function isNewer(stored: Record<string, unknown>): boolean {
  return typeof stored.version === "number" && stored.version > VERSION;
}

function silencesIn(stored: Record<string, unknown>, context: CheckContext): Silences {
  const today = calendarDay(context.now);
  const isCurrent = (entry: unknown): entry is Snooze =>
    isMap(entry) && entry.day === today && typeof entry.id === "string" && typeof entry.harness === "string";
  return {
    suppressed: listOf(stored.suppressed).filter((id) => typeof id === "string"),
    snoozed: listOf(stored.snoozed).filter(isCurrent),
  };
}

function calendarDay(now: Date): string {
  return [now.getFullYear(), now.getMonth() + 1, now.getDate()].map((part) => String(part).padStart(2, "0")).join("-");
}
