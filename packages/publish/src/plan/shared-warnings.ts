import { SHARED_INSTRUCTIONS, conventionsOf, type Target } from "@ws/harnesses";
import { formatOf, type PartOutput, type SharedOutcome } from "@ws/outputs";
import {
  finding,
  ownRegions,
  parseObject,
  positionAt,
  readText,
  unique,
  unlessFaulty,
  type Diagnostic,
} from "@ws/repo";
import type { Session } from "@ws/workspace";

/** Regions that look like ws's own but have no record, as after a lost manifest. They are left alone, and named. */
function findStrayRegions({ disk, targets, records }: Session, wanted: readonly PartOutput[]): Diagnostic[] {
  const placeOf = (file: string, id = ""): string => `${unlessFaulty(() => disk.resolve(file))} ${id}`;
  const known = new Set(
    [...wanted, ...records.parts].flatMap(({ type, file, at }) => (type === "region" ? placeOf(file, at[0]) : [])),
  );
  return unique([SHARED_INSTRUCTIONS, ...targets.flatMap(({ kinds }) => kinds.rule?.ownFile ?? [])]).flatMap((file) => {
    // ws cannot have written regions to a file that it cannot read.
    const text = unlessFaulty(() => readText(disk, file)) ?? "";
    return ownRegions(text)
      .filter(({ id }) => !known.has(placeOf(file, id)) && /^(?:rule|import)_/.test(id))
      .map(({ start }) => finding("unowned-output.region", {}, { file, ...positionAt(text, start) }));
  });
}

function describeTwin({ at, note, file }: PartOutput): Diagnostic {
  return finding("unowned-output.hook", { event: at.at(-1), note }, { file });
}

function checkStrictJson(targets: readonly Target[], path: string, bytes: Buffer): Diagnostic[] {
  const { strictFor } = conventionsOf(path, targets);
  if (!strictFor || formatOf(path) !== "json" || parseObject(bytes.toString().replace(/^\ufeff/, ""))) return [];
  return [finding("unreadable-output", { harness: strictFor.label }, { file: path, target: strictFor.id })];
}

/** What will not work as meant in the files that ws shares with people, once they are written. */
export function checkSharedFiles(
  session: Session,
  wanted: readonly PartOutput[],
  shared: readonly SharedOutcome[],
): Diagnostic[] {
  const { targets } = session;
  const perFile = shared.flatMap(({ path, file: { after }, owned, twins }) => {
    if (!after || owned.length === 0) return [];

    return [...twins.map(describeTwin), ...checkStrictJson(targets, path, after)];
  });
  return [...findStrayRegions(session, wanted), ...perFile];
}
