import { isSelected, pathsOnRecord, placesWanted, planOutputs, type Scope } from "@ws/outputs";
import { listMirrored, type MirrorListing } from "@ws/readers";
import { homeRefusal, takeSnapshot, toDiagnostic, type Diagnostic, type Snapshot } from "@ws/repo";
import {
  listAll,
  missingConfig,
  vaultSource,
  type NoteListing,
  type NoteSource,
  type Session,
  type Workspace,
} from "@ws/workspace";
import { openReviewedSession } from "../roots/review.js";
import { statusHookNotes } from "../status/hook-note.js";
import { commitOf } from "./commit.js";
import { withAmendments } from "./fetched.js";
import { checkCheckout, checkVault } from "./guards.js";
import { inputsScope } from "./inputs.js";
import { checkInputs, checkOutputs, judge } from "./judge.js";
import { findLocalOutputs } from "./local.js";
import { findPersonal, routeWithPersonal } from "./personal.js";
import { scopeOf } from "./scope.js";
import { screenNotes } from "./screen.js";
import { selectTargets } from "./selection.js";
import type { Plan, PlanOptions, Work } from "./types.js";

/** A plan, and what it was made from. Without `work`, the workspace could not be opened. */
export interface Planning {
  plan: Omit<Plan, "commit">;
  work?: Work;
}

function refused({ root }: Workspace, diagnostics: Diagnostic[]): Planning {
  return { plan: { ok: false, root, diagnostics, targets: [], noteCount: 0, outputs: [], drift: [], changes: [] } };
}

function listNotes(session: Session, mirrored: MirrorListing, options: PlanOptions): NoteListing {
  const { sources = [vaultSource], onProgress } = options;
  const amended = sources.map((source): NoteSource => ({
    list: (request) => withAmendments(session, source.list(request)),
  }));
  return listAll([...amended, { list: () => mirrored }], {
    disk: session.workspaceDisk,
    options: session.options,
    onProgress,
  });
}

/** Reads the notes, routes each, and holds the result against the disk. */
function workOut(session: Session, only: Scope["only"], options: PlanOptions): Work & { diagnostics: Diagnostic[] } {
  const mirrored = listMirrored(session);
  const listing = listNotes(session, mirrored, options);
  const screened = screenNotes(session, listing.notes);
  const extra = [...statusHookNotes(session.workspace), ...(options.extraNotes ?? [])];
  const notes = [...screened.notes, ...extra.map((note) => ({ note, assets: [] }))];
  const personal = findPersonal(session, listing.notes);
  const wanted = routeWithPersonal(notes, personal, session, options.onProgress);
  const checkout = checkCheckout(session);
  const inputs = inputsScope(session, listing.notes, wanted.reads);
  const scope: Scope = {
    ...scopeOf(session, { only, ...inputs, isOutOfGit: (path) => wanted.personal.has(path) }),
    isAbsent: (note) => checkout.absent.has(note),
  };
  const compared = planOutputs(wanted, scope, options.onProgress);
  const ignored = findLocalOutputs(session, pathsOnRecord(compared.owned));
  const isLocal = (path: string): boolean => ignored.has(path) || wanted.personal.has(path) || personal.has(path);
  const diagnostics = [...listing.diagnostics, ...screened.diagnostics, ...wanted.diagnostics];
  return { session, listing, notes, mirrored, checkout, wanted, scope, compared, ignored, isLocal, diagnostics };
}

/** Without a snapshot, the session's disks stay fit to write through. */
export function startPlan(workspace: Workspace, options: PlanOptions, snapshot?: Snapshot): Planning {
  if (!workspace.configured)
    return refused(workspace, [workspace.isHome ? toDiagnostic(homeRefusal()) : missingConfig(workspace)]);
  const { session, diagnostics } = openReviewedSession(workspace, { ...options, snapshot });
  if (!session) return refused(workspace, diagnostics);
  const selection = selectTargets(session.targets, options);
  const work = workOut(session, selection.only, options);
  const found = [
    ...diagnostics,
    ...selection.diagnostics,
    ...(options.sources?.includes(vaultSource) === false ? [] : checkVault(session)),
    ...checkInputs(work),
    ...work.diagnostics,
    ...checkOutputs(work),
  ];
  const isPublished = (targets: readonly string[]): boolean => isSelected(work.scope, targets);
  const plan = {
    ...judge(work, found, options.force),
    root: workspace.root,
    targets: session.targets.map(({ id }) => id).filter((id) => isPublished([id])),
    noteCount: work.listing.notes.length,
    outputs: placesWanted(work.wanted).flatMap(({ path, targets }) => (isPublished(targets) ? { path, targets } : [])),
  };
  return { plan, work };
}

/** A check has no use for this step, which compares every restyled output anew. */
export function finishPlan({ plan, work }: Planning): Plan {
  return plan.ok && work ? { ...plan, commit: commitOf(work) } : plan;
}

/** What a publish would change, and what is wrong. It writes nothing. */
export function planPublish(workspace: Workspace, options: PlanOptions = {}): Plan {
  return finishPlan(startPlan(workspace, options, takeSnapshot()));
}
