import { rmSync, rmdirSync } from "node:fs";
import { join, posix } from "node:path";
import { RenderError } from "../errors.js";
import { toLf } from "../text.js";
import { isInside, openDisk, type Disk } from "../workspace/disk.js";
import type { Workspace } from "../workspace/load.js";
import { MANIFEST_FILE, PENDING_FILE, formatManifest } from "../workspace/manifest.js";
import type { Change } from "./changes.js";
import { planPublish, type Bookkeeping, type Plan, type PublishOptions } from "./plan.js";
import { stageFiles } from "./staging.js";
import { backUp, prepareStateFolder, withWorkspaceLock, writeInside } from "./state-folder.js";

export interface ApplyOptions {
  /** Names the backup folder. Default: the current time. */
  now?: Date;
}

export interface Applied {
  /** The folder that holds copies of what `force` replaced, if it replaced anything. */
  backup: string | undefined;
}

/** The lock keeps other ws processes out, but not an editor that saves while ws is working. */
function checkUnchanged(disk: Disk, changes: readonly Change[]): void {
  for (const { path, real, before } of changes) {
    const now = !before && disk.hasFolder(real) ? undefined : disk.read(real)?.bytes;
    if (
      now === undefined ||
      before?.equals(now) ||
      changes.some((other) => other.action === "remove" && other.before?.equals(now))
    )
      continue;
    throw new RenderError(
      "changed-meanwhile",
      "This file changed while ws was working, so nothing was written. Run it again.",
      { file: path },
    );
  }
}

function pruneFolders(disk: Disk, path: string, upTo = "."): void {
  try {
    for (let folder = posix.dirname(path); folder !== upTo; folder = posix.dirname(folder))
      rmdirSync(join(disk.root, folder));
  } catch {
    // The first folder that still holds something ends the climb.
  }
}

/**
 * Carries out a plan. Hold `withWorkspaceLock` from before planning until this returns, or call `publish`. If the
 * process dies at any point, every file is whole, and `.ws/pending.json` lets the next publish finish the job.
 */
export function applyPlan(plan: Plan, { now = new Date() }: ApplyOptions = {}): Applied {
  if (!plan.ok) throw new TypeError("This plan was refused, so it cannot be applied. See its diagnostics.");
  const { history, next } = plan.bookkeeping as Bookkeeping;
  const { changes } = plan;
  const manifest = formatManifest(next);
  const isRecorded = toLf(history.text ?? "") === manifest;
  if (changes.length === 0 && isRecorded && !history.interrupted) return { backup: undefined };

  const disk = openDisk(plan.root);
  prepareStateFolder(disk);
  const removals = changes.filter(({ action }) => action === "remove");
  const staging = stageFiles(
    disk,
    changes.flatMap(({ shared, real, after, mode }) =>
      after && !(shared && disk.exists(real)) ? [{ real, bytes: after, mode }] : [],
    ),
  );
  try {
    checkUnchanged(disk, changes);
    const doomed = changes.flatMap(({ backUp: needed, path, before }) =>
      needed && before ? [{ path, bytes: before }] : [],
    );
    if (history.damaged && history.text) doomed.push({ path: MANIFEST_FILE, bytes: Buffer.from(history.text) });
    const backup = backUp(disk, doomed, now, true);
    if (changes.length > 0)
      writeInside(
        disk,
        PENDING_FILE,
        `[${[...(history.interrupted ? history.manifests.map(formatManifest) : []), manifest].join(",")}]`,
        false,
      );
    for (const { shared, real, before, after } of changes)
      if (shared && before && after) writeInside(disk, real, after);
    for (const { real } of removals) rmSync(join(disk.root, real), { force: true });
    for (const { path } of changes.filter(({ action, real }) => action === "create" && disk.hasFolder(real))) {
      for (const inner of removals.filter((other) => isInside(other.path, path)))
        pruneFolders(disk, inner.path, posix.dirname(path));
    }
    staging.commit();
    for (const { path } of removals) pruneFolders(disk, path);
    if (!isRecorded) writeInside(disk, MANIFEST_FILE, manifest);
    rmSync(join(disk.root, PENDING_FILE), { force: true });
    return { backup };
  } finally {
    staging.discard();
  }
}

/** Plans and applies under the workspace lock. Nothing is written when the plan is not `ok`. */
export function publish(workspace: Workspace, options: PublishOptions & ApplyOptions = {}): Plan & Applied {
  return withWorkspaceLock(workspace.root, () => {
    const plan = planPublish(workspace, options);
    return { ...plan, ...(plan.ok ? applyPlan(plan, options) : { backup: undefined }) };
  });
}
