import { diffOf, holdsOthersWork, IMPORTED_TEXT, type Drift } from "@ws/outputs";
import { finding, type Diagnostic } from "@ws/repo";

const DIFF_LINES = 40;

function describe({ state, part, note, after, copyOf, isTooOpen, isOfMirrored, path, targets }: Drift): Diagnostic {
  const place = { file: path, target: targets[0] };
  if (state === "edited" && part === IMPORTED_TEXT) return finding("edited-output.imported", { note }, place);
  if (isTooOpen) return finding("stale-output.too-open", { note }, place);
  if (copyOf !== undefined)
    return finding(state === "edited" ? "edited-output.was-link" : "stale-output.was-link", { copyOf }, place);
  if (state === "edited" && isOfMirrored && after !== undefined)
    return finding("edited-output.mirrored", { part, note }, place);
  if (state === "edited")
    return finding(after === undefined ? "edited-output.unwanted" : "edited-output.wanted", { part, note }, place);
  if (state === "foreign")
    return finding(
      String(after).startsWith("<!-- WS:") ? "foreign-file.region" : "foreign-file.in-the-way",
      { part, note },
      place,
    );
  return finding(`${state}-output.published`, {}, place);
}

export function mendableConflict(file: string): Diagnostic {
  return finding("merge-conflict.own", {}, { file });
}

export function needsForce({ state }: Drift): boolean {
  return holdsOthersWork(state);
}

/** Drift as an error, with a diff where a person's text is at stake. An edit to a person's own file fails no check. */
export function driftError(drift: Drift): Diagnostic {
  if (drift.isConflicted) return mendableConflict(drift.path);
  if (drift.isRerouted) {
    return finding("rerouted", {}, { file: drift.note });
  }
  const found = describe(drift);
  // Shown from ws's version to the person's, so that their own lines are the added ones.
  return needsForce(drift) && drift.part !== IMPORTED_TEXT && !drift.isPrivate
    ? { ...found, diff: diffOf({ before: drift.after, after: drift.before }, DIFF_LINES) }
    : found;
}
