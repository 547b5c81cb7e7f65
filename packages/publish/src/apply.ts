import { applyOutputs } from "@ws/outputs";
import { errorCode, withLockOf } from "@ws/repo";
import { usualDestination, writeConfigSchema, type Workspace } from "@ws/workspace";
import { keepingOutOfGit } from "./plan/personal.js";
import { planPublish } from "./plan/plan.js";
import type { Bookkeeping, Plan, PublishOptions } from "./plan/types.js";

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
  const bookkeeping = plan.bookkeeping as Bookkeeping;
  const work = (): string | undefined => applyOutputs({ ...bookkeeping, changes: plan.changes }, now);
  const { session } = bookkeeping.workings;
  const team = plan.outputs.map(({ path }) => path);
  const backup = keepingOutOfGit(session, { personal: bookkeeping.personalOutputs, team }, work);
  // A publish to another destination writes nothing in the workspace.
  if (bookkeeping.stateRoot === session.workspace.root) writeConfigSchema(session.workspace);
  return { backup };
}

/** Plans and applies under the workspace lock. Nothing is written when the plan is not `ok`. */
export function publish(workspace: Workspace, options: PublishOptions & ApplyOptions = {}): Plan & Applied {
  const { stateRoot, mounts } = options.destination ?? usualDestination(workspace);
  return withLockOf({ root: stateRoot, mounts }, () =>
    retryingChanged(workspace, () => {
      const plan = planPublish(workspace, options);
      return { ...plan, ...(plan.ok ? applyPlan(plan, options) : { backup: undefined }) };
    }),
  );
}

const TRIES = 8;

/**
 * Runs `publishOnce` again when a file has changed between its plan and its write. A harness rewrites a person's
 * settings while it runs, so there that is no fault. In a project it is a person's edit, and is reported.
 */
export function retryingChanged<T>({ mounts }: Workspace, publishOnce: () => T): T {
  for (let tries = 1; ; tries++) {
    try {
      return publishOnce();
    } catch (error) {
      if (!mounts || tries === TRIES || errorCode(error) !== "changed-meanwhile") throw error;
    }
  }
}
