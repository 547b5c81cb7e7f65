import { cpSync, renameSync, rmSync, rmdirSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { absoluteOf, isMountPoint, type Rooted } from "../files/mounts.js";
import { folderOf } from "../files/paths.js";
import { listFolder, lstatOrNothing } from "../files/probe.js";
import { errorCode, orNothing } from "../findings/errors.js";

/** Removes the folders above `path` that are empty. A mounted folder stays. */
export function pruneFolders(rooted: Rooted, path: string): void {
  if (isMountPoint(rooted, path)) return;
  try {
    for (let folder = folderOf(path); folder !== "." && !isMountPoint(rooted, folder); folder = folderOf(folder))
      rmdirSync(absoluteOf(rooted, folder));
  } catch {
    // The first folder that still holds something ends the climb.
  }
}

/** Removes a folder that holds nothing but empty folders. Any other stays. */
export function removeEmptyTree(absolute: string): void {
  for (const entry of listFolder(absolute)) if (entry.isDirectory()) removeEmptyTree(join(absolute, entry.name));
  orNothing(() => rmdirSync(absolute));
}

/** Renames a file, folder or link. To another file system it is copied beside its place, so that the last step is still a rename. */
export function moveAnywhere(from: string, to: string): void {
  try {
    renameSync(from, to);
  } catch (error) {
    if (errorCode(error) !== "EXDEV") throw error;
    const beside = join(dirname(to), `.${basename(to)}.ws-new`);
    rmSync(beside, { recursive: true, force: true });
    cpSync(from, beside, { recursive: true, verbatimSymlinks: true });
    renameSync(beside, to);
    rmSync(from, { recursive: true });
  }
}

/** False where this user or this file system cannot make symbolic links. */
export function tryLink(target: string | Buffer, path: string, type?: "file" | "dir"): boolean {
  try {
    symlinkSync(target, path, type);
  } catch (error) {
    if (!/^E(?:PERM|NOSYS|NOTSUP|OPNOTSUPP|ISDIR)$/.test(errorCode(error) ?? "")) throw error;
  }
  return lstatOrNothing(path)?.isSymbolicLink() === true;
}
