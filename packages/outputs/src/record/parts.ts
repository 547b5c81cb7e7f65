import { groupBy, sha256, uniqueBy } from "@ws/repo";
import { hashPart, isListed, type FoundPart } from "../editors/editor.js";
import { commandOf } from "../editors/grouped-entry.js";
import type { PartOutput } from "../wanted.js";
import type { PartRecord } from "./types.js";

export function hashComments({ comments = [] }: FoundPart): string | undefined {
  return comments.length > 0 ? sha256(comments.join("\n")) : undefined;
}

export function recordPart(part: PartOutput): PartRecord {
  const { file, type, at, note, notes, targets } = part;
  const command = commandOf(part);
  return {
    file,
    type,
    at,
    hash: hashPart(part),
    standsFor: part.standsFor,
    note,
    notes,
    targets,
    command: command === undefined ? undefined : sha256(command),
  };
}

/** The records by keys that an edit to a note leaves as they are. Where a note has several entries in one list, they are counted. */
export function keyRecords(records: readonly PartRecord[]): Record<string, PartRecord> {
  const keyOf = ({ file, type, at, note }: PartRecord): string =>
    `${file}#${at.map(encodeURIComponent).join("/")}${isListed(type) ? `@${note}` : ""}`;
  return Object.fromEntries(
    [...groupBy(records, keyOf)].flatMap(([key, same]) =>
      isListed(same[0].type)
        ? uniqueBy(same, ({ hash }) => hash).map((record, index) => [index === 0 ? key : `${key} ${index + 1}`, record])
        : [[key, same.at(-1)]],
    ),
  ) as Record<string, PartRecord>;
}
