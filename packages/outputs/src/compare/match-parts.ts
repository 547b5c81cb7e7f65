import { decode, groupBy, remembered, sha256, unique, unlessFaulty } from "@ws/repo";
import { hashPart, isListed, placeKey, type Editor, type FoundPart, type Part } from "../editors/editor.js";
import { commandOf } from "../editors/grouped-entry.js";
import { openEditor } from "../editors/open.js";
import { hashComments } from "../record/parts.js";
import { isStampOf, type Sample, type Stamp } from "../record/stamps.js";
import type { PartRecord, PartType } from "../record/types.js";
import type { PartOutput } from "../wanted.js";
import { judgeText, stampAfter, type Standing } from "./judge.js";
import type { Scope } from "./scope.js";

/** A part that is wanted, on disk, or both. Without a state, it is as it should be. */
export interface Match extends Standing {
  /** For a text that is wanted: what goes on record for it. */
  stamp?: Stamp;
  wanted?: PartOutput;
  found?: FoundPart;
  record?: PartRecord;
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

/** The part that has this stamp, from an earlier version of its file. */
export function findEarlierPart(
  { disk, findEarlier }: Pick<Scope, "disk" | "findEarlier">,
  { file, type, at }: Pick<PartRecord, "file" | "type" | "at">,
  stamp: Stamp,
): Part | undefined {
  // A version that does not parse is not the one.
  const partIn = (bytes: Buffer | undefined): Part | undefined =>
    bytes &&
    unlessFaulty(() =>
      openEditor(file, decode(bytes).text, {})
        .find(type, at)
        .find((part) => isStampOf(stamp, sampleOf(part))),
    );
  return partIn(findEarlier(disk.resolve(file), (old) => partIn(old) !== undefined));
}

/** A region, or a setting that holds rules. Both are Markdown. */
function matchText(
  scope: Scope,
  found: FoundPart | undefined,
  wanted: PartOutput | undefined,
  records: readonly PartRecord[],
): Match {
  const [there, expected] = [found && sampleOf(found), wanted && sampleOf(wanted)];
  const textOf = (stamp: Stamp): Buffer | undefined => {
    const earlier = records[0] && findEarlierPart(scope, records[0], stamp);
    return earlier && sampleOf(earlier).bytes;
  };
  const standing: Standing = there
    ? judgeText(scope, { path: "part.md", found: there, wanted: expected, records, textOf })
    : { state: "missing" };
  const stamp =
    expected && stampAfter(standing, { found: there, wanted: expected, records }, wanted?.notes !== undefined);
  return { ...standing, stamp, wanted, found, record: records.at(-1) };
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
  if (!isMerged || match.state !== "edited") return match;
  const versions = unique(records.flatMap(({ note, hash }) => (note === match.record?.note ? hash : [])));
  if (versions.length < 2) return match;
  return { ...match, state: match.wanted ? "stale" : "orphaned", needsCopy: true };
}

/** List entries carry no marker, so ws knows its own by their hash, and an edited one by its command. */
function matchListed(
  found: readonly FoundPart[],
  wanted: readonly PartOutput[],
  records: readonly PartRecord[],
): Match[] {
  const unclaimed = new Set(found);
  const foundByHash = groupBy(found, hashPart);
  const recordsByHash = new Map(records.map((record) => [record.hash, record]));
  const claim = (part: FoundPart | undefined): FoundPart | undefined =>
    part && unclaimed.delete(part) ? part : undefined;
  const claimByHash = (hash: string): FoundPart | undefined => claim(foundByHash.get(hash)?.pop());
  const matches = wanted.map((part): Match => {
    const hash = hashPart(part);
    const same = claimByHash(hash);
    return { state: same ? undefined : "missing", wanted: part, found: same, record: recordsByHash.get(hash) };
  });
  const settled = new Set(matches.flatMap(({ found: part }) => (part ? hashPart(part) : [])));
  const open = [...recordsByHash.values()].filter(({ hash }) => !settled.has(hash));
  const wantedByNote = groupBy(matches, (match) => match.wanted?.note ?? "");
  const successorOf = ({ note }: PartRecord): Match | undefined =>
    wantedByNote.get(note)?.find(({ state }) => state === "missing");
  const lost = open.filter((record) => {
    const old = claimByHash(record.hash);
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
    const edited = claim(
      [...unclaimed].findLast((part) => {
        const theirs = commandOf(part);
        return (
          theirs !== undefined &&
          (sha256(theirs) === record.command || (command !== undefined && theirs.startsWith(`${command} `)))
        );
      }),
    );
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
  if (standIns.length === 0) return [...wanted];
  const standInsByPart = groupBy(standIns, (record) => placeKey(record) + record.standsFor);
  const foundAt = remembered((place) => groupBy(editor.find(...(JSON.parse(place) as [PartType, string[]])), hashPart));
  return wanted.map((part) => {
    const record = standInsByPart.get(placeKey(part) + hashPart(part))?.[0];
    const found = record && foundAt(placeKey(part)).get(record.hash)?.[0];
    return found ? { ...part, value: found.value, standsFor: record.standsFor } : part;
  });
}
