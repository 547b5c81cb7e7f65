import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { writeFileSafely } from "@ws/appdata";
import type { Disk } from "../files/disk.js";
import { absoluteOf } from "../files/mounts.js";
import { nameOf } from "../files/paths.js";
import { lstatOrNothing } from "../files/probe.js";
import { moveAnywhere } from "./steps.js";

export const BACKUPS = ".ws/backups";

/** The copies that one run keeps. Their folder is made with the first. */
export interface Backup {
  /** From the workspace's root. Undefined until something is kept. */
  readonly folder: string | undefined;
  /** Keeps `bytes` as the copy of `path`, and says where. */
  save(path: string, bytes: Uint8Array): string;
  /** The same, for a symbolic link. */
  saveLink(path: string, target: string): string;
  /** Moves whatever is at `path` into the backup, and says where. */
  move(path: string): string;
}

/** Harnesses look for `.claude/`, `AGENTS.md` and their like at any depth, so no copy is kept under such a name. */
export function inertName(path: string, suffix: string): string {
  return `${path.replace(/(^|\/)(?=[._])/g, "$1_")}.${suffix}`;
}

/** Call under the workspace lock. `sync` is for copies whose original is about to go. */
export function startBackup(disk: Disk, now: Date = new Date(), sync = true): Backup {
  let folder: string | undefined;

  function freeFolder(): string {
    const stamp = `${BACKUPS}/${now.toISOString().replace(/[:.]/g, "-")}`;
    let name = stamp;
    for (let count = 2; lstatOrNothing(absoluteOf(disk, name)); count++) name = `${stamp}-${count}`;
    return name;
  }

  function keep(path: string, write: (destination: string) => void): string {
    folder ??= freeFolder();
    const name = inertName(path, "bak");
    const destination = join(absoluteOf(disk, disk.resolve(folder)), name);
    mkdirSync(dirname(destination), { recursive: true });
    write(destination);
    return `${folder}/${name}`;
  }

  return {
    get folder() {
      return folder;
    },
    // Settings may hold secrets, so a copy is private whatever the original was.
    save: (path, bytes) => keep(path, (to) => writeFileSync(to, bytes, { mode: 0o600, flush: sync })),
    saveLink: (path, target) => keep(path, (to) => symlinkSync(target, to)),
    move: (path) => keep(path, (to) => moveAnywhere(absoluteOf(disk, disk.resolveFolderOf(path)), to)),
  };
}

/** Moves the backups into a private folder outside the workspace, and keeps `files` beside them, by name. */
export function handOverBackups(disk: Disk, folder: string, files: Readonly<Record<string, Buffer>>): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const [name, bytes] of Object.entries(files)) writeFileSafely(join(folder, name), bytes, { mode: 0o600 });
  const backups = absoluteOf(disk, disk.resolveFolderOf(BACKUPS));
  if (lstatOrNothing(backups)?.isDirectory()) moveAnywhere(backups, join(folder, nameOf(BACKUPS)));
}
