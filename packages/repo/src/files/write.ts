import { rmdirSync } from "node:fs";
import { join } from "node:path";
import { writeFileSafely } from "@ws/appdata";
import type { Disk } from "./disk.js";
import { folderOf } from "./paths.js";

/** Writes one file atomically, after checking that no link takes it out of the repository. */
export function writeInside(
  disk: Disk,
  path: string,
  content: string | Uint8Array,
  sync = true,
  beforeReplace?: () => void,
): void {
  writeFileSafely(join(disk.root, disk.resolve(path)), content, { sync, beforeReplace });
}

/** Removes the folders above `path` that are empty, below `upTo`. */
export function pruneFolders(root: string, path: string, upTo = "."): void {
  try {
    for (let folder = folderOf(path); folder !== upTo; folder = folderOf(folder)) rmdirSync(join(root, folder));
  } catch {
    // The first folder that still holds something ends the climb.
  }
}
