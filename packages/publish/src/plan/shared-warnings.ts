import { describeFault, SHARED_INSTRUCTIONS, verdictOn } from "@ws/harnesses";
import { formatOf, type PartOutput, type SharedOutcome } from "@ws/outputs";
import { emptyTree, finding, ownRegions, positionAt, readText, unique, unlessFaulty, type Diagnostic } from "@ws/repo";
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

function checkAccepted({ project, targets }: Session, path: string, bytes: Buffer): Diagnostic[] {
  const view = project.view(".", emptyTree().with(new Map([[path, bytes]])));
  const refusals = (formatOf(path) === "json" ? targets : []).flatMap((target) => {
    const { kept, faults: [fault] = [] } = verdictOn(target, view, path) ?? {};
    return fault && !kept
      ? finding(
          "unreadable-output",
          { harness: target.label, reason: describeFault(fault) },
          { file: path, target: target.id },
        )
      : [];
  });
  return refusals.slice(0, 1);
}

/** What will not work as meant in the files that ws shares with people, once they are written. */
export function checkSharedFiles(
  session: Session,
  wanted: readonly PartOutput[],
  shared: readonly SharedOutcome[],
): Diagnostic[] {
  const perFile = shared.flatMap(({ path, file: { after }, owned, twins }) => {
    if (!after || owned.length === 0) return [];

    return [...twins.map(describeTwin), ...checkAccepted(session, path, after)];
  });
  return [...findStrayRegions(session, wanted), ...perFile];
}
