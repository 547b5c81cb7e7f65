import { applyOutputs } from "@ws/outputs";
import { errorCode, takeSnapshot, withLockOf } from "@ws/repo";
import { finishInterrupted, usualDestination, writeConfigSchema, type Workspace } from "@ws/workspace";
import type { Checked } from "./check.js";
import { ignoredIn } from "./ignored.js";
import { keepingOutOfGit } from "./keep-out-of-git.js";
import { finishPlan, startPlan } from "./plan/plan.js";
import type { Commit, Plan, PlanOptions } from "./plan/types.js";
import { settleRoots } from "./roots/guard.js";
import { hasStraySeal, reportReview, reportRoots, type RootsReport } from "./roots/report.js";
import { reviewRoots, type HomeOptions, type ReadOptions } from "./roots/review.js";
import { tableFor, type TableOptions } from "./survey/recall.js";

export interface ApplyOptions extends HomeOptions {
  /** Names the backup folder. Default: the current time. */
  now?: Date;
}

export interface Applied {
  /** The folder that holds copies of what `force` replaced, if it replaced anything. */
  backup: string | undefined;
}

export interface PublishOptions extends PlanOptions, ApplyOptions, TableOptions {
  /** Say what would change, and write nothing. */
  dryRun?: boolean;
  /** Accept nothing as reviewed, since no person has asked for this very publish. */
  isUnattended?: boolean;
}

/** A plan and what came of it. Its `diagnostics` have those of `roots` too. */
export interface Published extends Plan, Applied, Pick<Checked, "ignored"> {
  roots: RootsReport;
}

function requireCommit({ ok, commit }: Plan): Commit {
  if (ok && commit) return commit;
  throw new TypeError("This plan was refused, so it cannot be applied. See its diagnostics.");
}

/** Hold the lock. If the process dies at any point, every file is whole, and the next publish finishes the work. */
export function writePlan(plan: Plan, now = new Date()): string | undefined {
  const { workspace, record, personalOutputs: personal } = requireCommit(plan);
  const team = plan.outputs.map(({ path }) => path);
  const backup = keepingOutOfGit(record, { personal, team }, () =>
    applyOutputs({ ...record, changes: plan.changes }, now),
  );
  // A publish to another destination writes nothing in the workspace.
  if (record.stateRoot === workspace.root) writeConfigSchema(workspace);
  return backup;
}

function conclude(plan: Plan, roots: RootsReport, backup?: string): Published {
  return { ...plan, diagnostics: [...plan.diagnostics, ...roots.diagnostics], roots, backup };
}

function carryOut(workspace: Workspace, plan: Plan, options: PublishOptions & ReadOptions): Published {
  const isWriting = plan.ok && !options.dryRun;
  // The baseline lies beside the record, and covers the workspace alone.
  if (!workspace.configured || (plan.commit && plan.commit.record.stateRoot !== workspace.root))
    return conclude(plan, reportRoots({}), isWriting ? writePlan(plan, options.now) : undefined);
  const review = reviewRoots(workspace, options);
  if (!isWriting) return conclude(plan, reportReview(workspace, review));
  const isStraySeal = hasStraySeal(workspace, review);
  options.onProgress?.("Writing");
  const backup = writePlan(plan, options.now);
  const roots = options.isUnattended ? reportRoots({}) : settleRoots(workspace, review, requireCommit(plan).footprint);
  return conclude(plan, { ...roots, isStraySeal }, backup);
}

/** Carries out a plan, as `publish` does. A file that has changed since the plan was made is refused. */
export function applyPlan(plan: Plan, options: ApplyOptions = {}): Published {
  const { workspace, record } = requireCommit(plan);
  return withLockOf({ root: record.stateRoot, mounts: record.mounts }, () => carryOut(workspace, plan, options));
}

/** All that `ws publish` does. Nothing is written when the result is not `ok`. */
export function publish(workspace: Workspace, options: PublishOptions = {}): Published {
  function work(): Published {
    const table = workspace.configured ? tableFor(workspace, options) : undefined;
    const snapshot = table?.snapshot ?? takeSnapshot();
    const planning = startPlan(workspace, options, snapshot);
    const readFile = planning.work?.session.workspaceDisk.seen;
    const ignored = ignoredIn(workspace, snapshot);
    const published = carryOut(workspace, finishPlan(planning), { ...options, readFile, snapshot });
    if (!options.dryRun) table?.save();
    return { ...published, ignored };
  }
  if (options.dryRun || !workspace.configured) return work();
  const { stateRoot, mounts } = options.destination ?? usualDestination(workspace);
  return withLockOf({ root: stateRoot, mounts }, () => {
    finishInterrupted(workspace);
    return retryingChanged(workspace, work);
  });
}

const TRIES = 8;

/**
 * Runs `publishOnce` again when a file has changed between its plan and its write. A harness rewrites a person's
 * settings while it runs, so there that is no fault. In a project it is a person's edit, and is reported.
 */
export function retryingChanged<T>({ isUser }: Workspace, publishOnce: () => T): T {
  for (let tries = 1; ; tries++) {
    try {
      return publishOnce();
    } catch (error) {
      if (!isUser || tries === TRIES || errorCode(error) !== "changed-meanwhile") throw error;
    }
  }
}
