import type { Applied, ApplyOptions } from "../publish/apply.js";
import { stageFiles } from "../publish/staging.js";
import { backUp, prepareStateFolder, withWorkspaceLock, writeInside } from "../publish/state-folder.js";
import { openDisk } from "../workspace/disk.js";
import type { Workspace } from "../workspace/load.js";
import { MANIFEST_FILE, formatManifest } from "../workspace/manifest.js";
import { planImport, type ImportOptions, type ImportPlan, type ImportWork } from "./plan.js";

/**
 * Writes the notes, then records the harness files as ws's own. No harness file changes until the next publish, and
 * the originals are copied to `.ws/backups/` first. Hold `withWorkspaceLock`, or call `importWorkspace`.
 */
export function applyImport(plan: ImportPlan, { now = new Date() }: ApplyOptions = {}): Applied {
  if (!plan.ok) throw new TypeError("This plan was refused, so it cannot be applied. See its diagnostics.");
  const { files, manifest, adopted, adoptedCount } = plan.bookkeeping as ImportWork;
  if (files.length === 0 && adoptedCount === 0) return { backup: undefined };
  const disk = openDisk(plan.root);
  prepareStateFolder(disk);
  const isNew = ({ real }: { real: string }): boolean => !disk.exists(real);
  const [created, updated] = [files.filter(isNew), files.filter((file) => !isNew(file))];
  const staging = stageFiles(disk, created);
  try {
    const backup = backUp(disk, [...new Map(adopted.map((file) => [file.path, file])).values()], now, false);
    staging.commit();
    for (const { real, bytes } of updated) writeInside(disk, real, bytes);
    if (adoptedCount > 0) writeInside(disk, MANIFEST_FILE, formatManifest(manifest));
    return { backup };
  } finally {
    staging.discard();
  }
}

/** Plans and applies an import under the workspace lock. */
export function importWorkspace(
  workspace: Workspace,
  options: ImportOptions & ApplyOptions = {},
): ImportPlan & Applied {
  return withWorkspaceLock(workspace.root, () => {
    const plan = planImport(workspace, options);
    return { ...plan, ...(plan.ok ? applyImport(plan, options) : { backup: undefined }) };
  });
}
