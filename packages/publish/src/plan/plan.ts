import {
  FORMAT_VERSION,
  isSelected,
  pathsOnRecord,
  placesWanted,
  planOutputs,
  publishedSources,
  type Differences,
  type Drift,
  type OutputPlan,
  type Scope,
  type Wanted,
} from "@ws/outputs";
import { checkAmendments, listMirrored, relocateFindings } from "@ws/readers";
import {
  CONFIG_FILE,
  MANIFEST_FILE,
  diagnostic,
  hasErrors,
  homeRefusal,
  isAmong,
  once,
  pick,
  toDiagnostic,
  uniqueBy,
  type Diagnostic,
} from "@ws/repo";
import {
  hashSettings,
  isFetched,
  listAll,
  missingConfig,
  openSession,
  vaultSource,
  type NoteSource,
  type Session,
  type Workspace,
} from "@ws/workspace";
import { applyAcknowledgements } from "./acknowledge.js";
import { driftError, mendableConflict, needsForce } from "./drift-report.js";
import { checkFetched, withAmendments } from "./fetched.js";
import { footprintOf } from "./footprint.js";
import { checkCheckout, checkUserSettings, checkVault } from "./guards.js";
import { markRerouted } from "./history-checks.js";
import { inputsScope } from "./inputs.js";
import { describeLocalOutputs, findLocalOutputs } from "./local.js";
import { findLosses } from "./losses.js";
import { findMirrorClashes, hashCopiedOriginals, mirroredPlaceTest } from "./mirrored.js";
import { findPersonal, routeWithPersonal } from "./personal.js";
import { describePlainLinks, findUnportableNames } from "./portability.js";
import { scopeOf } from "./scope.js";
import { screenNotes } from "./screen.js";
import { selectTargets } from "./selection.js";
import { checkSharedFiles } from "./shared-warnings.js";
import type { Bookkeeping, Plan, PublishOptions } from "./types.js";

function withoutRepeats(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  return uniqueBy(diagnostics, ({ file, line, target, message }) => `${file}:${line}:${target}:${message}`);
}

function refusedPlan({ root }: Workspace, diagnostics: Diagnostic[]): Plan {
  const footprint = { sources: [], files: [], removed: [], shared: [] };
  const nothing = { targets: [], noteCount: 0, outputs: [], drift: [], changes: [], footprint };
  return { ok: false, root, diagnostics, ...nothing, readFile: () => undefined, bookkeeping: undefined };
}

function conflictedRecord(): Diagnostic {
  return diagnostic("warning", "manifest-damaged", "This file has merge conflicts. A publish resolves them.", {
    file: MANIFEST_FILE,
  });
}

/** Decides what is reported, and whether the changes may be made. `earlier` is what reading and routing found. */
function judge(
  earlier: readonly Diagnostic[],
  compared: Differences,
  { force, only }: { force?: boolean; only: Scope["only"] },
): Pick<Plan, "ok" | "diagnostics" | "drift" | "changes"> {
  // After a refusal, a broken note's outputs would pass for orphans; only clashes with people's files are still true.
  const isRefused = hasErrors(earlier);
  const drift = isRefused
    ? compared.drift.filter((item) => needsForce(item) && item.after !== undefined)
    : compared.drift;
  const clashes = force ? [] : drift.filter(needsForce).map(driftError);
  const hasDuplicates = earlier.some(({ code }) => code === "duplicate-name");
  const causes = [...earlier, ...compared.diagnostics].filter(
    ({ code }) => !hasDuplicates || code !== "output-collision",
  );
  const diagnostics = withoutRepeats([...causes, ...clashes]).filter(
    ({ severity, target }) => severity === "error" || !target || isSelected({ only }, [target]),
  );
  return { ok: !hasErrors(diagnostics), diagnostics, drift, changes: isRefused ? [] : compared.changes };
}

function listOutputs(scope: Scope, wanted: Wanted): Plan["outputs"] {
  return placesWanted(wanted).flatMap(({ path, targets }) => (isSelected(scope, targets) ? { path, targets } : []));
}

function bookkeepingOf(
  { workspace: { config }, destination, history }: Session,
  scope: Scope,
  read: Record<string, string>,
  { owned }: OutputPlan,
  isLocal: (path: string) => boolean,
): Omit<Bookkeeping, "workings" | "personalOutputs"> {
  // The sources stand for the last publish to every target.
  const sources = scope.only ? publishedSources(history) : { ...read, [CONFIG_FILE]: hashSettings(config) };

  return {
    root: destination.root,
    stateRoot: destination.stateRoot,
    mounts: destination.mounts,
    history,
    isLocal,
    next: { version: FORMAT_VERSION, sources, ...owned },
  };
}

/** Reads the notes, renders each, and holds the result against the disk. */
export function planPublish(workspace: Workspace, options: PublishOptions = {}): Plan {
  const { sources = [vaultSource], extraNotes = [], force, onProgress } = options;
  if (!workspace.configured)
    return refusedPlan(workspace, [workspace.isHome ? toDiagnostic(homeRefusal()) : missingConfig(workspace)]);
  const { session, diagnostics } = openSession(workspace, options);
  if (!session) return refusedPlan(workspace, diagnostics);

  const selection = selectTargets(session.targets, options);
  const vaultFaults = sources.includes(vaultSource) ? checkVault(session) : [];
  const mirrored = listMirrored(session);
  const listing = listAll(
    [
      ...sources.map((source): NoteSource => ({ list: (request) => withAmendments(session, source.list(request)) })),
      { list: () => mirrored },
    ],
    {
      disk: session.workspaceDisk,
      options: session.options,
      onProgress,
    },
  );
  const screened = screenNotes(session, listing.notes);
  const notes = [...screened.notes, ...extraNotes.map((note) => ({ note, assets: [] }))];
  const personal = findPersonal(session, listing.notes);
  const routed = routeWithPersonal(notes, personal, session, onProgress);
  const checkout = checkCheckout(session);
  const scope: Scope = {
    ...scopeOf(session, {
      only: selection.only,
      ...inputsScope(session, listing.notes, routed.reads),
      isOutOfGit: (path) => routed.personal.has(path),
    }),
    isAbsent: (note) => checkout.absent.has(note),
  };
  const compared = planOutputs(routed, scope, onProgress);
  const isMirrored = mirroredPlaceTest(session, mirrored.notes);
  const local = findLocalOutputs(session, pathsOnRecord(compared.owned));
  const isLocal = (path: string): boolean => local.has(path) || routed.personal.has(path) || personal.has(path);
  const earlier = relocateFindings(session, mirrored.notes, [
    ...diagnostics,
    ...selection.diagnostics,
    ...vaultFaults,
    ...checkout.diagnostics,
    ...checkFetched(session),
    ...checkAmendments(
      session,
      listing.notes.flatMap(({ note, originals }) => (originals || isFetched(workspace.config, note) ? note : [])),
    ),
    ...listing.diagnostics,
    ...screened.diagnostics,
    ...routed.diagnostics,
    ...findMirrorClashes(routed, isMirrored),
    ...checkSharedFiles(session, routed.parts, compared.shared),
    ...describeLocalOutputs(session, new Map([...local].filter(([path]) => !routed.personal.has(path)))),
    ...checkUserSettings(session),
    ...(session.disk.mounts ? [] : findUnportableNames(listing.notes, routed)),
    ...describePlainLinks(session),
    ...(session.history.isMerged ? [conflictedRecord()] : []),
  ]);
  const losses = hasErrors(earlier) ? [] : findLosses(session, compared, listing, earlier);
  const drift = markRerouted(session, listing, compared.drift)
    .filter(({ state, path, part }) => state !== "foreign" || part !== undefined || !isMirrored(path))
    .map((item) => (isLocal(item.path) ? { ...item, isLocal: true } : item));
  const verdict = judge([...earlier, ...losses], { ...compared, drift }, { force, only: selection.only });
  const committed = {
    files: routed.files.filter(({ path }) => !isLocal(path)),
    parts: routed.parts.filter(({ file }) => !isLocal(file)),
  };
  const ofAbsent = pick(publishedSources(session.history), (path) => isAmong(checkout.folders, path)) as Record<
    string,
    string
  >;
  const read = { ...ofAbsent, ...listing.files, ...hashCopiedOriginals(mirrored.notes, committed) };
  // A check has no use for it, and it compares every restyled output anew.
  const footprint = once(() => footprintOf(scope, listing, routed, { ...compared, ...verdict }));
  return {
    ...verdict,
    ...applyAcknowledgements(session, notes, verdict.diagnostics, verdict.ok && !selection.only),
    root: workspace.root,
    targets: session.targets.map(({ id }) => id).filter((id) => isSelected(scope, [id])),
    noteCount: listing.notes.length,
    outputs: listOutputs(scope, routed),
    get footprint() {
      return footprint();
    },
    readFile: session.workspaceDisk.seen,
    bookkeeping: {
      ...bookkeepingOf(session, scope, read, compared, isLocal),
      personalOutputs: [...routed.personal],
      workings: { session, notes, wanted: routed, compared },
    },
  };
}

/** The findings of `ws check`: the plan's, and an error for each output that is not as the notes say. */
export function checkPlan(plan: Plan): Diagnostic[] {
  const isDue = (drift: Drift): boolean => !needsForce(drift) && !(drift.isLocal && drift.state === "missing");
  const isMerged = (plan.bookkeeping as Bookkeeping | undefined)?.history.isMerged;
  return withoutRepeats([
    ...plan.diagnostics,
    ...(isMerged ? [mendableConflict(MANIFEST_FILE)] : []),
    ...plan.drift.filter(isDue).map(driftError),
  ]);
}
