import { applyOutputs } from "@ws/outputs";
import { withWorkspaceLock } from "@ws/repo";
import type { Workspace } from "../workspace/load.js";
import { planPublish } from "./plan.js";
import type { Bookkeeping, Plan, PublishOptions } from "./types.js";

export interface ApplyOptions {
  /** Names the backup folder. Default: the current time. */
  now?: Date;
}

export interface Applied {
  /** The folder that holds copies of what `force` replaced, if it replaced anything. */
  backup: string | undefined;
}

/**
 * Carries out a plan. Hold `withWorkspaceLock` from before planning until this returns, or call `publish`. If the
 * process dies at any point, every file is whole, and `.ws/pending.json` lets the next publish finish the draft.
 */
export function applyPlan(plan: Plan, { now = new Date() }: ApplyOptions = {}): Applied {
  if (!plan.ok) throw new TypeError("This plan was refused, so it cannot be applied. See its diagnostics.");
  return { backup: applyOutputs({ ...(plan.bookkeeping as Bookkeeping), changes: plan.changes }, now) };
}

/** Plans and applies under the workspace lock. Nothing is written when the plan is not `ok`. */
export function publish(workspace: Workspace, options: PublishOptions & ApplyOptions = {}): Plan & Applied {
  return withWorkspaceLock(options.destination?.stateRoot ?? workspace.root, () => {
    const plan = planPublish(workspace, options);
    return { ...plan, ...(plan.ok ? applyPlan(plan, options) : { backup: undefined }) };
  });
}
