import { groupBy, sha256, unique } from "@ws/repo";
import { hashPart, isListed, type Editor, type FoundPart, type Part } from "../editors/editor.js";
import { commandOf } from "../editors/grouped-entry.js";
import type { PartRecord } from "../record/manifest.js";
import { hashComments } from "../record/parts.js";
import type { Sample, Stamp } from "../record/stamps.js";
import type { PartOutput } from "../wanted.js";
import { judgeText, stampAfter, type Verdict } from "./judge.js";
import type { Scope } from "./scope.js";

/** A part that is wanted, on disk, or both. Without a state, it is as it should be. */
export interface Match extends Verdict {
  /** For a text that is wanted: what goes on record for it. */
  stamp?: Stamp;
  wanted?: PartOutput;
  found?: FoundPart;
  record?: PartRecord;
}

function placeKey({ type, at }: Pick<Part, "type" | "at">): string {
  return JSON.stringify([type, at]);
}

/** A part that is ws's by its hash counts as edited all the same when changing it would take a comment along. */
function changed(found: FoundPart, wanted: PartOutput | undefined, record: PartRecord): Match {
  const wouldLoseComment = hashComments(found) !== undefined && hashComments(found) !== record.comments;
  const untouched = wanted ? "stale" : "orphaned";
  return { state: wouldLoseComment ? "edited" : untouched, wanted, found, record };
}

function sampleOf(part: Part): Sample {
  return { bytes: Buffer.from(String(part.value)), hash: hashPart(part) };
}

/** A region, or a setting that holds rules. Both are Markdown. */
function matchText(
  scope: Scope,
  found: FoundPart | undefined,
  wanted: PartOutput | undefined,
  records: readonly PartRecord[],
): Match {
  const [there, expected] = [found && sampleOf(found), wanted && sampleOf(wanted)];
  const verdict: Verdict = there
    ? judgeText(scope, { path: "part.md", found: there, wanted: expected, records })
    : { state: "missing" };
  const stamp =
    expected && stampAfter(verdict, { found: there, wanted: expected, records }, wanted?.notes !== undefined);
  return { ...verdict, stamp, wanted, found, record: records.at(-1) };
}

function matchKeyed(
  scope: Scope,
  found: FoundPart | undefined,
  wanted: PartOutput | undefined,
  records: readonly PartRecord[],
): Match[] {
  const last = records.at(-1);
  const part = wanted ?? found;
  if (part && part.type !== "text" && typeof part.value === "string") return [matchText(scope, found, wanted, records)];
  if (!found) return wanted ? [{ state: "missing", wanted, record: last }] : [];
  const hash = hashPart(found);
  if (wanted && hashPart(wanted) === hash) return [{ state: undefined, wanted, found, record: last }];
  const record = records.find((known) => known.hash === hash);
  return [
    record ? changed(found, wanted, record) : { state: last ? "edited" : "foreign", wanted, found, record: last },
  ];
}

/** Where both sides of a merge changed an entry, git may have joined them into one that neither wrote. */
function afterMerge({ records: { isMerged } }: Scope, match: Match, records: readonly PartRecord[]): Match {
  const versions = unique(records.flatMap(({ note, hash }) => (note === match.record?.note ? hash : [])));
  if (!isMerged || match.state !== "edited" || versions.length < 2) return match;
  return { ...match, state: match.wanted ? "stale" : "orphaned", needsCopy: true };
}

/** List entries carry no marker, so ws knows its own by their hash, and an edited one by its command. */
function matchListed(
  found: readonly FoundPart[],
  wanted: readonly PartOutput[],
  records: readonly PartRecord[],
): Match[] {
  const unclaimed = found.map((part) => ({ part, hash: hashPart(part) }));
  const claim = (fits: (item: { part: FoundPart; hash: string }) => boolean): FoundPart | undefined => {
    const index = unclaimed.findLastIndex(fits);
    return index === -1 ? undefined : unclaimed.splice(index, 1)[0]?.part;
  };
  const matches = wanted.map((part): Match => {
    const hash = hashPart(part);
    const same = claim((item) => item.hash === hash);
    return {
      state: same ? undefined : "missing",
      wanted: part,
      found: same,
      record: records.findLast((known) => known.hash === hash),
    };
  });
  const settled = new Set(matches.flatMap(({ found: part }) => (part ? hashPart(part) : [])));
  const open = [...new Map(records.map((record) => [record.hash, record])).values()].filter(
    ({ hash }) => !settled.has(hash),
  );
  const successorOf = ({ note }: PartRecord): Match | undefined =>
    matches.find((match) => match.state === "missing" && match.wanted?.note === note);
  const lost = open.filter((record) => {
    const old = claim((item) => item.hash === record.hash);
    const successor = successorOf(record);
    if (old && successor) Object.assign(successor, changed(old, successor.wanted, record));
    else if (old) matches.push(changed(old, undefined, record));
    return !old;
  });
  for (const record of lost) {
    const successor = successorOf(record);
    if (!successor && matches.some((match) => match.found && (match.wanted ?? match.record)?.note === record.note))
      continue;
    const command = successor?.wanted && commandOf(successor.wanted);
    const edited = claim(({ part }) => {
      const theirs = commandOf(part);
      return (
        theirs !== undefined &&
        (sha256(theirs) === record.command || (command !== undefined && theirs.startsWith(`${command} `)))
      );
    });
    if (edited && successor) Object.assign(successor, { state: "edited", found: edited, record });
    else if (edited) matches.push({ state: "edited", found: edited, record });
  }
  return matches;
}

/** Pairs the parts that the notes want in one file with those that are there and those that ws wrote. */
export function matchParts(
  scope: Scope,
  editor: Editor,
  wanted: readonly PartOutput[],
  records: readonly PartRecord[],
): Match[] {
  const [wantedAt, recordsAt] = [groupBy(wanted, placeKey), groupBy(records, placeKey)];
  const places = new Map([...records, ...wanted].map((part) => [placeKey(part), part]));
  return [...places].flatMap(([key, { type, at }]) => {
    const [found, want = [], known = []] = [editor.find(type, at), wantedAt.get(key), recordsAt.get(key)];
    const matches = isListed(type) ? matchListed(found, want, known) : matchKeyed(scope, found[0], want[0], known);
    return matches.map((match) => afterMerge(scope, match, known));
  });
}

/** An imported entry keeps its own spelling for as long as its note gives what it was found to mean the same as. */
export function withStandIns(
  editor: Editor,
  wanted: readonly PartOutput[],
  records: readonly PartRecord[],
): PartOutput[] {
  const standIns = records.filter(({ standsFor, gist }) => standsFor !== undefined && gist === undefined);
  return wanted.map((part) => {
    const record = standIns.find((one) => placeKey(one) === placeKey(part) && one.standsFor === hashPart(part));
    const found = record && editor.find(part.type, part.at).find((other) => hashPart(other) === record.hash);
    return found ? { ...part, value: found.value, standsFor: record.standsFor } : part;
  });
}
