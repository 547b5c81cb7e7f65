import { mkdirSync, rmdirSync } from "node:fs";
import { withFileLock } from "@ws/appdata";
import { openDisk } from "../files/disk.js";
import { absoluteOf, type Rooted } from "../files/mounts.js";
import { orNothing } from "../findings/errors.js";
import { clearLeftovers } from "./leftovers.js";

const LOCK_TIMEOUT_MS = 60_000;

/** Runs `work` while no other ws process writes to this workspace. A nested call just runs. */

export function withLockOf<T>(workspace: Rooted, work: () => T): T {
  const disk = openDisk(workspace);
  // Throws if a link would take the lock out of the repository.
  disk.resolve(".ws/workspace.lock");

  // A person's own state holds copies of their settings.
  if (disk.mounts) mkdirSync(absoluteOf(disk, ".ws"), { recursive: true, mode: 0o700 });
  // A holder that was killed leaves the lock's folder behind.
  const mayFollowKill = disk.exists(".ws/workspace.lock");
  const tidyAndWork = (): T => {
    clearLeftovers(disk.mounts ? absoluteOf(disk, ".ws") : disk.root, mayFollowKill);
    return work();
  };
  try {
    return withFileLock(absoluteOf(disk, ".ws/workspace"), tidyAndWork, { timeoutMs: LOCK_TIMEOUT_MS });
  } finally {
    // A run that wrote nothing leaves no empty folder either. One that holds something stays.
    orNothing(() => rmdirSync(absoluteOf(disk, ".ws")));
  }
}
