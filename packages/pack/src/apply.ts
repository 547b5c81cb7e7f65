import { join } from "node:path";
import { applyOutputs, type Commitment } from "@ws/outputs";
import type { Applied, ApplyOptions } from "@ws/publish";
import { makeFolder, relativePath, withWorkspaceLock } from "@ws/repo";
import type { Workspace } from "@ws/workspace";
import { planPack } from "./plan.js";
import type { PackOptions, PackPlan } from "./types.js";

/**
 * Carries out a plan. If the process dies at any point, every file is whole, and the next run finishes the job.
 * `backup` counts from the workspace's root.
 */
export function applyPack(plan: PackPlan, { now = new Date() }: ApplyOptions = {}): Applied {
  if (!plan.ok) throw new TypeError("This plan was refused, so it cannot be applied. See its diagnostics.");
  const commitment = plan.bookkeeping as Commitment;
  const { stateRoot } = commitment;
  makeFolder(stateRoot);
  const backup = withWorkspaceLock(stateRoot, () => applyOutputs(commitment, now));
  return { backup: backup && relativePath(plan.root, join(stateRoot, backup)) };
}

/** Plans and applies under the workspace's lock. Nothing is written when the plan is not `ok`. */
export function pack(workspace: Workspace, options: PackOptions & ApplyOptions = {}): PackPlan & Applied {
  const work = (): PackPlan & Applied => {
    const plan = planPack(workspace, options);
    return { ...plan, ...(plan.ok ? applyPack(plan, options) : { backup: undefined }) };
  };
  return workspace.configured ? withWorkspaceLock(workspace.root, work) : work();
}
