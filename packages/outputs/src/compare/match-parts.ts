import { groupBy, sha256 } from "@ws/repo";
import { hashPart, isListed, type Editor, type FoundPart, type Part } from "../editors/editor.js";
import { commandOf } from "../editors/grouped-entry.js";
import type { PartRecord } from "../record/manifest.js";
import { hashComments } from "../record/parts.js";
import type { PartOutput } from "../wanted.js";
import type { OutputState } from "./changes.js";

/** A part that is wanted, on disk, or both. Without a state, it is as it should be. */
export interface Match {
  state: OutputState | undefined;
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

function matchKeyed(
  found: FoundPart | undefined,
  wanted: PartOutput | undefined,
  records: readonly PartRecord[],
): Match[] {
  const last = records.at(-1);
  if (!found) return wanted ? [{ state: "missing", wanted, record: last }] : [];
  const hash = hashPart(found);
  if (wanted && hashPart(wanted) === hash) return [{ state: undefined, wanted, found, record: last }];
  const record = records.find((known) => known.hash === hash);
  return [
    record ? changed(found, wanted, record) : { state: last ? "edited" : "foreign", wanted, found, record: last },
  ];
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
export function matchParts(editor: Editor, wanted: readonly PartOutput[], records: readonly PartRecord[]): Match[] {
  const [wantedAt, recordsAt] = [groupBy(wanted, placeKey), groupBy(records, placeKey)];
  const places = new Map([...records, ...wanted].map((part) => [placeKey(part), part]));
  return [...places].flatMap(([key, { type, at }]) => {
    const [found, want = [], known = []] = [editor.find(type, at), wantedAt.get(key), recordsAt.get(key)];
    return isListed(type) ? matchListed(found, want, known) : matchKeyed(found[0], want[0], known);
  });
}
