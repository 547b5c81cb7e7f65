import { writeRecords } from "@ws/outputs";
import type { ApplyOptions } from "@ws/publish";
import type { Applied } from "@ws/publish/internal";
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
import type { ImportCommit, ImportOptions, ImportPlan } from "./types.js";

function writeImport({ workspace, files, record, adopted }: ImportCommit, now = new Date()): Applied {
  if (files.length === 0 && !record) return { backup: undefined };
  const disk = openDisk(workspace);
  prepareStateFolder(disk);
  const backup = startBackup(disk, now, false);
  const personal = files.flatMap(({ real, isPersonal }) => (isPersonal ? real : []));
  function beforeChanging(): void {
    for (const { path, bytes } of uniqueBy(adopted, (file) => file.path)) backup.save(path, bytes);
    const excluded = personal.length > 0 ? openExclusions(disk.root, "notes") : undefined;
    excluded?.set(unique([...excluded.paths, ...personal]));
  }
  changeFiles(disk, files, { beforeChanging });
  if (record) writeRecords(disk, record.history, record.manifest, record.local);
  writeConfigSchema(workspace);
  return { backup: backup.folder };
}

/**
 * Writes the notes, then records the harness files as ws's own. No harness file changes until the next publish, and
 * the originals are copied to `.ws/backups/` first.
 */
export function applyImport({ commit }: ImportPlan, { now }: Pick<ApplyOptions, "now"> = {}): Applied {
  if (!commit) throw new TypeError("This plan was refused, so it cannot be applied. See its diagnostics.");
  return withLockOf(commit.workspace, () => writeImport(commit, now));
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
