import { existsSync, mkdirSync, rmdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { withFileLock, writeFileSafely } from "@ws/appdata";
import { attempt } from "../errors.js";
import { openDisk, type Disk } from "../workspace/disk.js";

const IGNORED = "backups/\n*.lock*\npending.json\n";
const LOCK_TIMEOUT_MS = 60_000;

/** Runs `work` while no other ws process writes to this workspace. Not re-entrant. */
export function withWorkspaceLock<T>(root: string, work: () => T): T {
  const disk = openDisk(root);
  disk.resolve(".ws/workspace.lock");
  const existed = disk.exists(".ws");
  try {
    return withFileLock(join(disk.root, ".ws/workspace"), work, { timeoutMs: LOCK_TIMEOUT_MS });
  } finally {
    // A run that wrote nothing leaves no empty folder either.
    if (!existed) attempt([], ".ws", () => rmdirSync(join(disk.root, ".ws")));
  }
}

/** Writes one file atomically, after checking that no link takes it out of the repository. */
export function writeInside(disk: Disk, path: string, content: string | Uint8Array, sync = true): void {
  writeFileSafely(join(disk.root, disk.resolve(path)), content, { sync });
}

export function prepareStateFolder(disk: Disk): void {
  if (!disk.exists(".ws/.gitignore")) writeInside(disk, ".ws/.gitignore", IGNORED, false);
}

/** Copies files into a new folder under `.ws/backups/`, and gives its path. */
export function backUp(
  disk: Disk,
  files: readonly { path: string; bytes: Buffer }[],
  now: Date,
  sync: boolean,
): string | undefined {
  if (files.length === 0) return undefined;
  const stamp = `.ws/backups/${now.toISOString().replace(/[:.]/g, "-")}`;
  let folder = stamp;
  for (let count = 2; existsSync(join(disk.root, disk.resolve(folder))); count++) folder = `${stamp}-${count}`;
  for (const { path, bytes } of files) {
    const destination = join(disk.root, disk.resolve(folder), path);
    mkdirSync(dirname(destination), { recursive: true });
    // Settings may hold secrets, so a copy is private whatever the original was.
    writeFileSync(destination, bytes, { mode: 0o600, flush: sync });
  }
  return folder;
}
