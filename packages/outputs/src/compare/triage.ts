import { finding, groupBy, remembered, unique, type Diagnostic } from "@ws/repo";
import { hashPart, isListed, type Editor, type Part } from "../editors/editor.js";
import { commandOf } from "../editors/grouped-entry.js";
import { recordPart } from "../record/parts.js";
import { realOnRecord, wasWrittenAt } from "../record/places.js";
import type { PartRecord } from "../record/types.js";
import type { PartOutput } from "../wanted.js";
import type { Match } from "./match-parts.js";
import { isSelected, mayRemove, type Scope } from "./scope.js";

/** Two origins, or two paths to one file, may ask for the same part. */
export function joinRepeats(parts: readonly PartOutput[]): { parts: PartOutput[]; diagnostics: Diagnostic[] } {
  const keyOf = (part: Part): string => JSON.stringify([part.type, part.at, isListed(part.type) && hashPart(part)]);
  const groups = [...groupBy(parts, keyOf).values()];
  const collision = (first: PartOutput, other: PartOutput): Diagnostic => {
    return finding(
      "output-collision.entries",
      { note: first.note, otherNote: other.note, key: first.at.join("."), file: first.file },
      { file: other.note },
    );
  };
  return {
    parts: groups.map((same) => ({ ...same[0], targets: unique(same.flatMap(({ targets }) => targets)) })),
    diagnostics: groups.flatMap(([first, ...others]) =>
      others.filter((other) => hashPart(other) !== hashPart(first)).map((other) => collision(first, other)),
    ),
  };
}

/** Imported text goes first, so that the region that replaces it starts the file. Additions precede removals. */
export function applyMatches(editor: Editor, matches: readonly Match[]): void {
  const rank = ({ wanted, found }: Match): number => {
    if (found?.type === "text") return 0;
    return wanted ? 1 : 2;
  };
  for (const { wanted, found } of matches.toSorted((a, b) => rank(a) - rank(b))) {
    if (wanted && found) editor.replace(found, wanted);
    else if (wanted) editor.add(wanted);
    else if (found) editor.remove(found);
  }
}

/** Call before the edits are made. */
export function findTwins(editor: Editor, matches: readonly Match[]): PartOutput[] {
  const claimed = new Set(matches.flatMap(({ found }) => (found ? hashPart(found) : [])));
  const othersCommands = remembered((place) => {
    const entries = editor.find("hook", JSON.parse(place) as string[]);
    return new Set(entries.filter((entry) => !claimed.has(hashPart(entry))).map(commandOf));
  });
  const hasTwin = (part: PartOutput): boolean =>
    commandOf(part) !== undefined && othersCommands(JSON.stringify(part.at)).has(commandOf(part));
  return matches.flatMap(({ wanted, found }) => (wanted && !found && hasTwin(wanted) ? wanted : []));
}

/** Sorts the matches of one file by what this publish does about them. */
export function triage(
  scope: Scope,
  real: string,
  matches: readonly Match[],
): { pending: Match[]; owned: PartOutput[]; records: PartRecord[] } {
  // Imported text goes as soon as its note is published anywhere, or the two would be read side by side.
  // The region that replaces it then comes too.
  const leaving = matches.flatMap(({ record }) =>
    record?.type === "text" && isSelected(scope, record.targets) ? record.note : [],
  );
  const isActedOn = ({ wanted, record }: Match): boolean => {
    if (wanted) return isSelected(scope, wanted.targets) || leaving.includes(wanted.note);
    return record?.type === "text" ? leaving.includes(record.note) : !record || mayRemove(scope, record);
  };
  const actedOn = matches.filter(isActedOn);
  const leftAlone = matches.filter((match) => !isActedOn(match));
  const renewed = actedOn.flatMap(({ wanted, state, record, stamp }) => {
    if (!wanted) return [];
    const isWrittenHere = state !== undefined || (record && wasWrittenAt(record.file, real, record));
    const place = isWrittenHere ? realOnRecord(wanted.file, real) : undefined;
    return { ...recordPart(wanted), ...stamp, real: place, comments: state ? undefined : record?.comments };
  });
  return {
    pending: actedOn.filter(({ state, style }) => state ?? style === "refreshed"),
    owned: matches.flatMap((match) => (match.wanted && (isActedOn(match) || !match.state) ? match.wanted : [])),
    records: [...leftAlone.flatMap(({ record }) => record ?? []), ...renewed],
  };
}
