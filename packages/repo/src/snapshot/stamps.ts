// As git's index does, this knows a file again by its status, without reading it.
import type { Stats } from "node:fs";
import { remembered } from "../data/values.js";
import { orNothing } from "../findings/errors.js";
import type { Snapshot } from "./types.js";

const { statfsSync } = process.getBuiltinModule("node:fs");

/** Twice the longest tick of the clock by which Linux stamps files. */
const TICK_MS = 20;

/** ext4, Btrfs, XFS, ZFS, F2FS, bcachefs, tmpfs and overlayfs. */
const LOCAL_FILE_SYSTEMS = [0xef53, 0x9123683e, 0x58465342, 0x2fc12fc1, 0xf2f52010, 0xca451a4e, 0x01021994, 0x794c7630];

/** On Windows any program can set a ctime. On a network or FUSE mount, and on FAT, it is what someone else says. */
function keepsCtime(path: string): boolean {
  const typeOf = (place: string): number | undefined => orNothing(() => statfsSync(place).type);
  if (process.platform === "linux") return LOCAL_FILE_SYSTEMS.includes(typeOf(path) ?? 0);
  // macOS has no fixed number for APFS, which its system volume is.
  return process.platform === "darwin" && typeOf(path) === (typeOf("/") ?? NaN);
}

/** Gives a regular file's stamp, or undefined where the same stamp would not prove the same content. */
export type Stamper = (path: string) => string | undefined;

/** Open it before the snapshot is asked anything. */
export function openStamper({ status }: Snapshot): Stamper {
  const settledBefore = Date.now() - TICK_MS;
  const devices = new Map<number, boolean>();
  function isTrusted(path: string, { dev, ctimeMs }: Stats): boolean {
    // A further edit could get the same ctime, if that has whole seconds only or is of this very tick.
    if (ctimeMs % 1000 === 0 || ctimeMs > settledBefore) return false;
    if (!devices.has(dev)) devices.set(dev, keepsCtime(path));
    return devices.get(dev) === true;
  }
  return remembered((path) => {
    const stats = orNothing(() => status(path));
    // A program can put back a file's size and mtime, but not its ctime.
    return stats?.isFile() && isTrusted(path, stats)
      ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`
      : undefined;
  });
}

/** An absolute path as a table names it: from the root where it lies below that. */
export function shortened(root: string, path: string): string {
  return path.startsWith(`${root}/`) ? path.slice(root.length + 1) : path;
}
