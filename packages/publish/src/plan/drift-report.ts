import { IMPORTED_TEXT, diffOf, holdsOthersWork, type Drift, type OutputState } from "@ws/outputs";
import { CONFIG_FILE, diagnostic, type Diagnostic } from "@ws/repo";

const DIFF_LINES = 40;

function describe({ state, part, note, after, copyOf, isTooOpen }: Drift): [code: string, message: string] {
  const what = part === undefined ? "This file" : `In this file, ${part}`;
  const force = '"ws publish --force"';
  if (state === "edited" && part === IMPORTED_TEXT) {
    return ["edited-output", `This file has changed since it was imported. Delete ${note}, and run "ws import" again.`];
  }
  if (isTooOpen) return ["stale-output", `More people can read this file than can read ${note}. Run "ws publish".`];
  if (copyOf !== undefined && state !== "edited")
    return ["stale-output", `This has become a copy of ${copyOf}, where ws had a link. Run "ws publish".`];
  if (copyOf !== undefined) {
    return [
      "edited-output",
      `This was a link to ${copyOf}, and is now a file with other text. Make the edit in ${copyOf}, and let ${force} replace this file after a backup. To keep it as your own, list it under "mirror" in ${CONFIG_FILE}.`,
    ];
  }
  if (state === "foreign" && String(after).startsWith("<!-- WS:")) {
    return [
      "foreign-file",
      `${what} differs from ${note}, and ws has no record of writing it. ${force} replaces it after a backup.`,
    ];
  }
  const messages: Record<OutputState, [string, string]> = {
    missing: ["missing-output", 'A file or entry that ws writes is missing. Run "ws publish".'],
    stale: ["stale-output", 'What ws wrote here is out of date. Run "ws publish".'],
    orphaned: ["orphaned-output", 'What ws wrote here is no longer needed. Run "ws publish" to remove it.'],
    edited: [
      "edited-output",
      after === undefined
        ? `${what} was edited by hand, and ${note} no longer goes here. Keep what you need and delete it, or let ${force} remove it after a backup.`
        : `${what} was edited by hand. "ws absorb" takes the edit into ${note}. Or let ${force} replace it after a backup.`,
    ],
    foreign: [
      "foreign-file",
      `${what} was not written by ws, and ${note} would replace it. Turn it into a note with "ws import", or let ${force} replace it after a backup.`,
    ],
  };
  return messages[state];
}

export function mendableConflict(file: string): Diagnostic {
  return diagnostic(
    "error",
    "merge-conflict",
    'This file has merge conflicts in what ws owns. Resolve your notes, then run "ws publish".',
    { file },
  );
}

export function needsForce({ state }: Drift): boolean {
  return holdsOthersWork(state);
}

/** Drift as an error, with a diff where a person's text is at stake. An edit to a person's own file fails no check. */
export function driftError(drift: Drift): Diagnostic {
  if (drift.isConflicted) return mendableConflict(drift.path);
  if (drift.isRerouted) {
    const message =
      'Your instruction files have changed, so ws would now put this rule in another place. Run "ws publish".';
    return diagnostic("warning", "rerouted", message, { file: drift.note });
  }
  const found = diagnostic("error", ...describe(drift), { file: drift.path, target: drift.targets[0] });
  // Shown from ws's version to the person's, so that their own lines are the added ones.
  return needsForce(drift) && drift.part !== IMPORTED_TEXT && !drift.isPrivate
    ? { ...found, diff: diffOf({ before: drift.after, after: drift.before }, DIFF_LINES) }
    : found;
}
