// ws's own records, which hold nothing of a person's. They need no proof, but a link must not lead a write elsewhere.
import { mkdirSync, rmSync } from "node:fs";
import { writeFileSafely, type WriteOptions } from "@ws/appdata";
import type { Disk } from "../files/disk.js";
import { absoluteOf } from "../files/mounts.js";
import { lstatOrNothing } from "../files/probe.js";
import { finding } from "../findings/diagnostics.js";
import { RenderError } from "../findings/errors.js";
import { isWorkspaceState } from "../state/names.js";
import { pruneFolders } from "./steps.js";

function placeOfRecord(disk: Disk, path: string): string {
  if (!isWorkspaceState(path)) throw new TypeError(`${path} is no record of ws's. Use changeFiles.`);
  return disk.resolveFolderOf(path);
}

export function writeRecordFile(
  disk: Disk,
  path: string,
  content: string | Uint8Array,
  options: Pick<WriteOptions, "sync" | "mode"> = {},
): void {
  const absolute = absoluteOf(disk, placeOfRecord(disk, path));
  if (lstatOrNothing(absolute)?.isSymbolicLink())
    throw new RenderError(finding("unsafe-path.record-link", {}, { file: path }));
  writeFileSafely(absolute, content, options);
}

/** Removes one record, and the folders that this empties. */
export function removeRecordFile(disk: Disk, path: string): void {
  const real = placeOfRecord(disk, path);
  if (lstatOrNothing(absoluteOf(disk, real))?.isDirectory() !== false) return;
  rmSync(absoluteOf(disk, real), { force: true });
  pruneFolders(disk, real);
}

/** Makes a folder, and those above it. That can replace nothing. */
export function makeFolder(absolute: string): void {
  mkdirSync(absolute, { recursive: true });
}
