// No output is more exposed than what it was made from. Every plan passes through here.
import { finding, groupBy, isPrivate, remembered, type Diagnostic } from "@ws/repo";
import { placesWanted, type Wanted } from "../wanted.js";
import type { Drift } from "./changes.js";
import type { Scope } from "./scope.js";

/** Routing keeps such outputs out of git, or withholds them. This refuses whatever it has missed. */
export function findLeaks({ exposureOf, isOutOfGit }: Scope, wanted: Wanted): Diagnostic[] {
  return placesWanted(wanted)
    .filter((output) => exposureOf(output).isIgnored && !isOutOfGit(output.path))
    .map(({ path, note }) => finding("would-leak", { path }, { file: note }));
}

/** Marks the drift whose text no message may quote, going by its notes and by the file that is there. */
export function withPrivacy({ exposureOf, exposureAt }: Scope, wanted: Wanted, drift: readonly Drift[]): Drift[] {
  const byPath = drift.length > 0 ? groupBy(placesWanted(wanted), ({ path }) => path) : undefined;
  const isFromPrivate = remembered((path) => (byPath?.get(path) ?? []).map(exposureOf).some(isPrivate));
  const isSecret = ({ path, state, part }: Drift): boolean =>
    isFromPrivate(path) || ((state !== "missing" || part !== undefined) && isPrivate(exposureAt(path)));
  return drift.map((item) => (isSecret(item) ? { ...item, isPrivate: true } : item));
}
