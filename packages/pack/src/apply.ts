import { join } from "node:path";
import { applyOutputs } from "@ws/outputs";
import type { Footprint } from "@ws/prompt-roots";
import type { ApplyOptions, RootsReport } from "@ws/publish";
import { reportRoots, reviewRoots, settleRoots, type Applied } from "@ws/publish/internal";
import { childPath, insidePath, makeFolder, relativePath, withLockOf } from "@ws/repo";
import type { Workspace } from "@ws/workspace";
import { planPack } from "./plan.js";
import type { PackOptions, PackPlan } from "./types.js";

/** A plan and what came of it. Its `diagnostics` have those of `roots` too. */
export interface Packed extends PackPlan, Applied {
  roots: RootsReport;
}

/** A plugin's files are prompt roots too. A pack accepts its own writes, and none of the notes. */
function footprintOf({ files, changes }: PackPlan, folder: string): Footprint {
  const removed = changes.flatMap(({ action, path }) => (action === "remove" ? childPath(folder, path) : []));
  return {
    sources: [],
    files: files.map(({ path, content }) => ({ path: childPath(folder, path), content })),
    removed,
    retired: removed,
    shared: [],
  };
}

/**
 * Carries out a plan. If the process dies at any point, every file is whole, and the next run finishes the job.
 * `backup` counts from the workspace's root.
 */
export function applyPack(plan: PackPlan, options: ApplyOptions = {}): Packed {
  if (!plan.ok || !plan.commit)
    throw new TypeError("This plan was refused, so it cannot be applied. See its diagnostics.");
  const { workspace, record } = plan.commit;
  return withLockOf(workspace, () => {
    const inside = insidePath(plan.root, plan.folder);
    const reviewed = inside === undefined ? undefined : reviewRoots(workspace, options);
    // The first baseline takes every file as it is, which is for a publish to do.
    const review = reviewed?.baseline === "none" ? undefined : reviewed;
    makeFolder(record.stateRoot);
    const backup = withLockOf({ root: record.stateRoot }, () => applyOutputs(record, options.now ?? new Date()));
    const roots = review ? settleRoots(workspace, review, footprintOf(plan, inside ?? "")) : reportRoots({});
    const diagnostics = [...plan.diagnostics, ...roots.diagnostics];
    return { ...plan, diagnostics, roots, backup: backup && relativePath(plan.root, join(record.stateRoot, backup)) };
  });
}

/** All that `ws pack` does. Nothing is written when the result is not `ok`. */
export function pack(workspace: Workspace, options: PackOptions & ApplyOptions = {}): Packed {
  const work = (): Packed => {
    const plan = planPack(workspace, options);
    return plan.ok ? applyPack(plan, options) : { ...plan, roots: reportRoots({}), backup: undefined };
  };
  return workspace.configured ? withLockOf(workspace, work) : work();
}
