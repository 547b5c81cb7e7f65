// What was last delivered, kept by hash in a folder of `.ws/`, so that a later update has something to merge against.
import {
  contentAt,
  isSha256,
  removeRecordFile,
  unlessFaulty,
  withLineEndings,
  writeRecordFile,
  type Disk,
} from "@ws/repo";
import { hashFile, isText } from "./content.js";

/** Undefined when it is missing or damaged, or was never text. */
export function readBase(disk: Disk, folder: string, hash: string): Buffer | undefined {
  const content = unlessFaulty(() => contentAt(disk, disk.resolveFolderOf(`${folder}/${hash}`)));
  return Buffer.isBuffer(content) && hashFile(content) === hash ? content : undefined;
}

/** Only text is ever merged, so the hash is enough for the rest. */
export function keepBases(disk: Disk, folder: string, contents: readonly Buffer[]): void {
  for (const [hash, content] of new Map(contents.filter(isText).map((one) => [hashFile(one), one]))) {
    if (readBase(disk, folder, hash)) continue;
    removeRecordFile(disk, `${folder}/${hash}`);
    writeRecordFile(disk, `${folder}/${hash}`, withLineEndings(content, false), { sync: false });
  }
}

/** Call once the record no longer names them. */
export function dropBases(disk: Disk, folder: string, before: readonly string[], used: readonly string[]): void {
  const kept = new Set(used);
  for (const hash of before) if (isSha256(hash) && !kept.has(hash)) removeRecordFile(disk, `${folder}/${hash}`);
}
