// The sources' files change all together, whenever the process may die. Only the files that change are touched.
import { SOURCES_FOLDER } from "@ws/harnesses";
import {
  changeFiles,
  contentAt,
  isBehindLink,
  isInside,
  isSafePath,
  listOf,
  openDisk,
  parseObject,
  prepareStateFolder,
  readText,
  removeRecordFile,
  withLockOf,
  writeRecordFile,
  type Disk,
  type FileEdit,
} from "@ws/repo";
import type { Workspace } from "../load.js";

/** Git ignores it with the lock. Once it is there, the change is made, by this run or by the next. */
const JOURNAL = ".ws/workspace.lock-sources.json";

/** A change to a regular file in a source's folder. */
export interface SourceEdit extends FileEdit {
  before: Buffer | undefined;
  after: Buffer | undefined;
}

interface Entry {
  real: string;
  /** In base 64. */
  before?: string;
  after?: string;
  mode?: number;
}

/** Anyone can write the journal, so it counts only for the sources' folders. A file that has been edited since stays. */
function editsLeft(disk: Disk, { config }: Workspace): SourceEdit[] {
  const sources = disk.resolve(`${config.vault}/${SOURCES_FOLDER}`);
  const entries = listOf(parseObject(readText(disk, JOURNAL, Infinity))?.edits) as Entry[];
  const bytesOf = (text: string | undefined): Buffer | undefined =>
    text === undefined ? text : Buffer.from(text, "base64");
  return entries.flatMap(({ real, mode, ...sides }) => {
    const [before, after] = [bytesOf(sides.before), bytesOf(sides.after)];
    if (!isSafePath(real) || !isInside(real, sources) || isBehindLink(disk, real)) return [];
    const found = contentAt(disk, real);
    const isUntouched = before ? Buffer.isBuffer(found) && found.equals(before) : found === undefined;
    return isUntouched ? { real, before, after, mode } : [];
  });
}

/** Completes an update that was killed after its point of no return. */
export function finishInterrupted(workspace: Workspace): void {
  if (!openDisk(workspace).exists(JOURNAL)) return;
  withLockOf(workspace, () => {
    const disk = openDisk(workspace);
    changeFiles(disk, editsLeft(disk, workspace));
    removeRecordFile(disk, JOURNAL);
  });
}

/** Hold the workspace's lock. `beforeChanging` is called once every file is known to be as it was read. */
export function changeSources(disk: Disk, edits: readonly SourceEdit[], beforeChanging: () => void): void {
  prepareStateFolder(disk);
  const entries = edits.map(({ real, before, after, mode }): Entry => ({
    real,
    before: before?.toString("base64"),
    after: after?.toString("base64"),
    mode,
  }));
  changeFiles(disk, edits, {
    beforeChanging() {
      beforeChanging();
      writeRecordFile(disk, JOURNAL, JSON.stringify({ edits: entries }), { mode: 0o600, sync: false });
    },
  });
  removeRecordFile(disk, JOURNAL);
}
