// The one way to change a person's files. A lint rule keeps all other code from Node's writing functions.
import { rmSync } from "node:fs";
import { writeFileSafely } from "@ws/appdata";
import { foldCase } from "../data/text.js";
import { openDisk, type Disk } from "../files/disk.js";
import { whenFree } from "../files/in-use.js";
import { absoluteOf, type Rooted } from "../files/mounts.js";
import { folderOf, isAmong } from "../files/paths.js";

import { isBehindLink, isLinkContent, prove, type Content } from "./proof.js";
import { stageFiles } from "./staging.js";
import { pruneFolders, removeEmptyTree } from "./steps.js";

/** One write or removal. It is made only if the place still holds what the caller has judged. */
export interface FileEdit {
  /** From the root, with no link on the way. A link at the place itself is replaced, and never followed. */
  real: string;
  before: Content | undefined;
  after: Content | undefined;
  /** Default: that of a new file, or for a precious one that of the file which it replaces. */
  mode?: number;
  /** ws could not make it again, so it is flushed to the disk and keeps its owner. */
  isPrecious?: boolean;
}

export interface ChangeOptions {
  /** The workspace whose lock the caller holds, where new files wait. Default: `where`. */
  state?: Disk;
  /** Called once every new file is ready and every place is proven, before the first change. */
  beforeChanging?: () => void;
}

const isRewrite = ({ before, after, isPrecious }: FileEdit): boolean =>
  isPrecious === true && Buffer.isBuffer(after) && !isLinkContent(before);

/** The edits whose places need not be cleared first, by the removals or of empty folders. Names may ignore case. */
function withoutCleared(disk: Disk, edits: readonly FileEdit[], removals: readonly FileEdit[]): FileEdit[] {
  const removed = new Set(removals.map(({ real }) => foldCase(real)));
  return edits.filter(({ real, before }) => before ?? !(isAmong(removed, foldCase(real)) || disk.hasFolder(real)));
}

/**
 * Makes the edits, each in one step, and removes the folders that this empties. Every place is proven before the first
 * change, and again just before its own. Unless all edits are precious files or removals, hold the workspace's lock.
 */
export function changeFiles(where: Rooted, edits: readonly FileEdit[], options: ChangeOptions = {}): void {
  const removals = edits.filter(({ after }) => !after);
  const disk = openDisk(where, new Set(edits.flatMap(({ real, before }) => (isLinkContent(before) ? real : []))));
  const atOnce = new Set(withoutCleared(disk, edits, removals));
  const rewrites = new Set([...atOnce].filter(isRewrite));
  const staged = edits.flatMap((edit) => (edit.after && !rewrites.has(edit) ? { ...edit, after: edit.after } : []));
  const staging = stageFiles(disk, staged, options.state);
  try {
    // Nothing stands in a folder that is not there, and the folder's own place is proven when it is moved in.
    for (const { real, before } of atOnce) if (before ?? disk.hasFolder(folderOf(real))) prove(disk, real, before);
    options.beforeChanging?.();
    for (const { real, before, after, mode } of rewrites)
      writeFileSafely(absoluteOf(disk, real), after as Buffer, {
        mode,
        beforeReplace: () => prove(disk, real, before),
      });
    for (const { real, before } of removals) {
      prove(disk, real, before);
      whenFree(real, () => rmSync(absoluteOf(disk, real)));
    }
    for (const { real, before } of staged)
      if (!before && disk.hasFolder(real) && !isBehindLink(disk, `${real}/`)) removeEmptyTree(absoluteOf(disk, real));
    const expected = new Map(staged.map(({ real, before }) => [real, before]));
    staging.commit((real) => prove(disk, real, expected.get(real)));
    for (const { real } of removals) pruneFolders(disk, real);
  } finally {
    staging.discard();
  }
}

/** Replaces what `disk` has last read at `path`, through any links. If it has read nothing there, nothing may be there. */
export function rewriteFile(disk: Disk, path: string, content: string | Buffer): void {
  const real = disk.resolve(path);
  changeFiles(disk, [{ real, before: disk.seen(real), after: Buffer.from(content), isPrecious: true }]);
}
