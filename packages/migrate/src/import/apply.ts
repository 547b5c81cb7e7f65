import { writeRecords } from "@ws/outputs";
import type { Applied, ApplyOptions } from "@ws/publish";
import {
  changeFiles,
  openDisk,
  openExclusions,
  prepareStateFolder,
  startBackup,
  unique,
  uniqueBy,
  withLockOf,
} from "@ws/repo";
import { writeConfigSchema, type Workspace } from "@ws/workspace";
import { planImport } from "./plan.js";
import type { ImportOptions, ImportPlan, ImportWork } from "./types.js";

/**
 * Writes the notes, then records the harness files as ws's own. No harness file changes until the next publish, and
 * the originals are copied to `.ws/backups/` first. Hold `withWorkspaceLock`, or call `importWorkspace`.
 */
export function applyImport(plan: ImportPlan, { now = new Date() }: ApplyOptions = {}): Applied {
  if (!plan.ok) throw new TypeError("This plan was refused, so it cannot be applied. See its diagnostics.");
  const { files, record, adopted, mounts } = plan.bookkeeping as ImportWork;
  if (files.length === 0 && !record) return { backup: undefined };
  const disk = openDisk({ root: plan.root, mounts });
  prepareStateFolder(disk);
  const backup = startBackup(disk, now, false);
  const personal = files.flatMap(({ real, isPersonal }) => (isPersonal ? real : []));
  function beforeChanging(): void {
    for (const { path, bytes } of uniqueBy(adopted, (file) => file.path)) backup.save(path, bytes);
    const excluded = personal.length > 0 ? openExclusions(disk.root, "notes") : undefined;
    excluded?.set(unique([...excluded.paths, ...personal]));
  }
  changeFiles(disk, files, { beforeChanging });
  if (record) writeRecords(disk, record.history, record.manifest, record.isLocal);
  writeConfigSchema(disk);
  return { backup: backup.folder };
}

/** Plans and applies an import under the workspace lock. */
export function importWorkspace(
  workspace: Workspace,
  options: ImportOptions & ApplyOptions = {},
): ImportPlan & Applied {
  return withLockOf(workspace, () => {
    const plan = planImport(workspace, options);
    return { ...plan, ...(plan.ok ? applyImport(plan, options) : { backup: undefined }) };
  });
}
