import { instructionsLoaded, whatLoads, type Load, type Loaded, type Target } from "@ws/harnesses";
import { isProgram } from "@ws/harnesses/targets";
import { findOutranked, plannedAuthorship, recordedAuthorship, sourcesOf } from "@ws/loads/internal";
import { recordedNotes, type Change, type OutputPlan, type Records } from "@ws/outputs";
import { finding, once, own, uniqueBy, type Diagnostic } from "@ws/repo";
import { PLAIN_SUBFOLDER, describeStart, startFolders, type NoteListing, type Session } from "@ws/workspace";
import type { Launch } from "../route/rules/launches.js";
import { changedTest } from "./history-checks.js";

function describeLoss({ target, start }: Launch, lost: Load, { misses }: Loaded): Diagnostic {
  const why = misses.find(({ path, kind }) => path === lost.path && kind === lost.kind)?.reason;
  return finding(
    "stops-loading",
    {
      harness: target.label,
      isRule: lost.kind === "rule",
      kind: lost.kind,
      name: lost.name,
      isAtTop: start === ".",
      start: describeStart(start),
      why,
      target: target.id,
    },
    { file: lost.path, target: target.id },
  );
}

/** Whether a change can take anything away. Rewriting the file of a note that has changed cannot. */
function mayTakeAway(
  { action, shared, path }: Change,
  records: Records,
  isChanged: (note: string) => boolean,
): boolean {
  return action !== "update" || shared || !records.files.get(path)?.every(({ note }) => isChanged(note));
}

/**
 * What the enabled harnesses load now and would not after the plan, although no changed note accounts for it, and the
 * outputs that they would pass over.
 */
export function findLosses(
  session: Session,
  { changes, owned }: OutputPlan,
  listing: NoteListing,
  said: readonly Diagnostic[],
): Diagnostic[] {
  const { project, records, targets } = session;
  const isChanged = changedTest(session, listing);
  if (!changes.some((change) => mayTakeAway(change, records, isChanged))) return [];
  const before = recordedAuthorship(project.tree, records, listing.notes);
  const after = once(() => plannedAuthorship(project.tree, { changes, owned }, listing.notes));
  const notes = recordedNotes(records);
  // What stands in the way of an output is reported as that, and replaced only on request.
  const contested = new Set(changes.flatMap(({ backUp, real }) => (backUp ? real : [])));
  // A finding that names the file and the harness has said it already.
  const isSaid = ({ id }: Target, { path }: Load): boolean =>
    said.some(
      ({ code, file, target }) => (code === "shadowed-file" || code === "cross-read") && file === path && target === id,
    );
  const starts = startFolders(project, project.tree, targets);

  function lossesAt(launch: Launch): Diagnostic[] {
    // A plain subfolder has no skills or the like of its own.
    const ask = launch.start === PLAIN_SUBFOLDER ? instructionsLoaded : whatLoads;
    const held = ask(launch.target, project.view(launch.start)).loads.map((load) => ({
      load,
      sources: sourcesOf(before, load).filter((source) => !notes.has(source) || !isChanged(source)),
    }));
    if (held.every(({ sources }) => sources.length === 0)) return [];
    const then = ask(launch.target, project.view(launch.start, after().tree));
    const kept = new Set(then.loads.flatMap((load) => sourcesOf(after(), load)));
    const lost = held
      .filter(({ sources }) => sources.some((source) => !kept.has(source)))
      .filter(({ load }) => !contested.has(load.path) && !isSaid(launch.target, load));
    const atTop = launch.start === "." ? [{ ...then, target: launch.target }] : [];
    return [
      ...lost.map(({ load }) => describeLoss(launch, load, then)),
      ...atTop.flatMap((loaded) => findOutranked(session, loaded, (path) => own(owned.files, path))),
    ];
  }

  return targets.filter(isProgram).flatMap((target) => {
    const [atTop = [], ...elsewhere] = starts.map((start) => lossesAt({ target, start }));
    return [
      ...atTop,
      ...uniqueBy(elsewhere.flat().reverse(), ({ file }) => file ?? "").filter(
        ({ file }) => !atTop.some((found) => found.file === file),
      ),
    ];
  });
}
