import { findConflict, splitAtSources, withoutSourceLines } from "@ws/repo";
import {
  gistOf,
  hasGistOf,
  hasSameWords,
  isStampOf,
  isWholeGist,
  stampInPieces,
  type Sample,
  type Stamp,
} from "../record/stamps.js";
import type { FileRecord } from "../record/types.js";
import type { OutputState } from "./changes.js";
import type { Scope } from "./scope.js";

/** How a file or a region that is there stands to its note. */
export interface Standing {
  state: OutputState | undefined;
  /** It means what its note says, in another style. `kept`: that style stays. `refreshed`: it is ws's own older one. */
  style?: "kept" | "refreshed";
  /** It is replaced without being asked about, although it is not byte for byte what ws wrote. */
  needsCopy?: boolean;
}

export interface Case {
  /** Its ending says what the text is. */
  path: string;
  found: Sample;
  wanted: Sample | undefined;
  records: readonly FileRecord[];
  /** The text that has this stamp, where git or the seal still holds it. */
  textOf: (stamp: Stamp) => Buffer | undefined;
}

/** A region that an earlier release wrote does not name its note. */
export function meansTheSame({ meansTheSame: compare }: Scope, path: string, found: Buffer, wanted: Buffer): boolean {
  const namesNoNote = found.includes("<!-- WS:BEGIN") && splitAtSources(found.toString()).length === 1;
  const expected = namesNoNote ? Buffer.from(withoutSourceLines(wanted.toString())) : wanted;
  return hasSameWords(found, expected) && compare(path, found, expected);
}

/** After a merge, git may have joined two of ws's own texts into a third. */
function mayBeMerged({ records: { isMerged } }: Scope, { found, records }: Case): boolean {
  const hasTwoSides = isMerged && records.some(({ hash }) => hash !== records[0]?.hash);
  return hasTwoSides || findConflict(found.bytes.toString("latin1")) !== undefined;
}

/** An imported file stands in for its output with keys of its own, so a formatter's work is held against that file. */
function isRestyledStandIn(scope: Scope, { path, found, wanted, records, textOf }: Case): boolean {
  const record = wanted && records.find((one) => one.standsFor === wanted.hash && hasGistOf(one, found));
  const earlier = record && textOf(record);
  return earlier !== undefined && meansTheSame(scope, path, found.bytes, earlier);
}

/**
 * Whether a text whose note has moved on is ws's earlier one in another style, which parsing both tells. The earlier one
 * can be gone: in a clone, if a formatter ran before the first commit, and for a hook's script or data, sealed masked.
 * Only there does the gist decide.
 */
function isRestyledEarlier(scope: Scope, { path, found, records, textOf }: Case): boolean {
  const record = records.findLast((one) => hasGistOf(one, found));
  if (!record) return false;
  const earlier = textOf(record);
  return earlier
    ? meansTheSame(scope, path, found.bytes, earlier)
    : /\.m?js$|\/ws\/hooks\//.test(path) || textOf(found) !== undefined;
}

export function judgeText(scope: Scope, given: Case): Standing {
  const { path, found, wanted, records } = given;
  if (found.hash === wanted?.hash) return { state: undefined };
  const own = records.findLast((record) => isStampOf(record, found));
  if (wanted && own?.standsFor === wanted.hash) return { state: undefined, style: "kept" };
  if (wanted && meansTheSame(scope, path, found.bytes, wanted.bytes))
    return { state: undefined, style: own && own.standsFor === undefined ? "refreshed" : "kept" };
  if (isRestyledStandIn(scope, given)) return { state: undefined, style: "kept" };
  const untouched = wanted ? "stale" : "orphaned";
  if (own) return { state: untouched };
  if (records.length === 0) return { state: "foreign" };
  const hasMovedOn =
    !wanted || records.every((record) => record.standsFor !== wanted.hash && !isStampOf(record, wanted));
  const isRestyled = hasMovedOn && isRestyledEarlier(scope, given);
  return isRestyled || mayBeMerged(scope, given) ? { state: untouched, needsCopy: true } : { state: "edited" };
}

/** What goes on record for a text that is, or is about to be, as its note says. `gists` has those known so far, by hash. */
export function stampAfter(
  { style }: Standing,
  { found, wanted, records }: Pick<Case, "records"> & { found?: Sample; wanted: Sample },
  isJoint: boolean,
  gists = new Map<string, string>(),
): Stamp & Pick<FileRecord, "standsFor"> {
  if (isJoint) return stampInPieces(wanted.bytes);
  const sample = style === "kept" && found ? found : wanted;
  const recorded = records.find(({ hash, gist }) => hash === sample.hash && isWholeGist(gist))?.gist;
  // Line ends, to which the hash is blind, are no part of a gist either.
  if (recorded === undefined && !gists.has(sample.hash)) gists.set(sample.hash, gistOf(sample.bytes));
  const gist = recorded ?? gists.get(sample.hash);
  return { hash: sample.hash, gist, standsFor: sample === wanted ? undefined : wanted.hash };
}
