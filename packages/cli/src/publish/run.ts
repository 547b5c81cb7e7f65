import { applyPlan, planPublish, retryingChanged, type Plan } from "@ws/publish";
import { withLockOf } from "@ws/repo";
import type { Workspace } from "@ws/workspace";
import type { Context, Outcome } from "../command.js";
import { chosenWorkspace } from "../project.js";
import { guardPublish, type PublishGuard, type RootsReport } from "../roots/guard.js";
import { acceptedVersions } from "../roots/review.js";
import { statusHookNotes } from "./status-hook.js";
import { formatAcknowledged, formatChanges, formatDiffs, formatTotals } from "./summary.js";

export interface PublishFlags {
  target?: string[];
  dryRun?: boolean;
  force?: boolean;
  watch?: boolean;
}

/** Follows a publish. */
export interface Witness {
  reading<T>(work: () => T): T;
  applied(workspace: Workspace, made: Plan, roots: RootsReport | undefined, guard: PublishGuard): void;
}

const NO_WITNESS: Witness = { reading: (work) => work(), applied() {} };

export function plan(context: Context, workspace: Workspace, { target, force }: PublishFlags = {}): Plan {
  return planPublish(workspace, {
    only: target,
    force,
    extraNotes: statusHookNotes(workspace),
    acceptedVersion: acceptedVersions(context, workspace),
    onProgress: context.progress,
  });
}

export function publishOutcome(
  context: Context,
  made: Plan,
  roots: RootsReport | undefined,
  dryRun: boolean,
  backup?: string,
): Outcome {
  const changes = made.ok ? made.changes.map(({ action, path, targets }) => ({ action, path, targets })) : [];
  const details = made.ok && dryRun && !context.json ? formatDiffs(made, context) : "";
  const saved = backup ? `What was replaced is in ${backup}.\n` : "";
  return {
    root: made.root,
    diagnostics: [...made.diagnostics, ...(roots?.diagnostics ?? [])],
    shown: roots?.shown,
    notice: formatAcknowledged(made) + (roots?.notice ?? "") + (made.ok ? "" : "Nothing was written.\n"),
    text: made.ok ? details + formatChanges(made, context) + formatTotals(made, dryRun) + saved : undefined,
    data: {
      dryRun,
      targets: made.targets,
      notes: made.noteCount,
      changes,
      backup,
      acknowledged: made.acknowledged?.length,
    },
  };
}

/** One publish. The prompt-root baseline moves only after a publish that a person asked for and that was applied. */
export function publishOnce(context: Context, flags: PublishFlags, witness: Witness = NO_WITNESS): Outcome {
  const dryRun = flags.dryRun === true;
  const workspace = witness.reading(() => chosenWorkspace(context));
  if (!workspace.configured) return publishOutcome(context, plan(context, workspace, flags), undefined, dryRun);
  const work = (): Outcome => {
    const made = witness.reading(() => plan(context, workspace, flags));
    const guard = guardPublish(context, workspace, { readFile: made.readFile });
    if (!made.ok || dryRun) return publishOutcome(context, made, guard.report(), dryRun);
    context.progress("Writing");
    const { backup } = applyPlan(made);
    const roots = flags.watch ? undefined : guard.settle(made.footprint);
    witness.applied(workspace, made, roots, guard);
    return publishOutcome(context, made, roots, dryRun, backup);
  };
  return dryRun ? work() : withLockOf(workspace, () => retryingChanged(workspace, work));
}
