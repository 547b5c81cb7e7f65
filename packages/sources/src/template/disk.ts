import { lstatSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { join } from "node:path";
import { changeFiles, errorCode, openDisk, type Content } from "@ws/repo";
import { modeFor } from "../engine/decide.js";
import type { FileState } from "./types.js";

export function statAt(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(join(root, path), { throwIfNoEntry: false });
  } catch (error) {
    if (["ENOTDIR", "ELOOP"].includes((error as NodeJS.ErrnoException).code ?? "")) return undefined;
    throw error;
  }
}

export function linkAt(root: string, path: string): string | undefined {
  return statAt(root, path)?.isSymbolicLink() ? readlinkSync(join(root, path)) : undefined;
}

function linkTextOf(file: string): Buffer {
  return process.platform === "win32"
    ? Buffer.from(readlinkSync(file).replaceAll("\\", "/"))
    : readlinkSync(file, "buffer");
}

/** The regular file or link at `path`. A link is not followed. */
export function readState(root: string, path: string): FileState | undefined {
  const stats = statAt(root, path);
  const file = join(root, path);
  if (stats?.isSymbolicLink()) return { content: linkTextOf(file), link: true, executable: false };
  if (!stats?.isFile()) return undefined;
  return { content: readFileSync(file), link: false, executable: (stats.mode & 0o100) !== 0 };
}

function contentOf(state: FileState | undefined): Content | undefined {
  return state?.link ? { link: state.content.toString() } : state?.content;
}

/**
 * Replaces `before`, the file or link that was judged at `path`, or with no `after` removes it. `isPrecious` is for
 * content that the template cannot supply again. False for a link that cannot be made here.
 */
export function replaceState(
  root: string,
  path: string,
  before: FileState | undefined,
  after: FileState | undefined,
  isPrecious: boolean,
): boolean {
  const disk = openDisk(root);
  const old = statAt(root, path);
  const mode = after && modeFor(after.executable, old?.isFile() ? old.mode & 0o777 : undefined);
  try {
    changeFiles(disk, [
      { real: disk.resolveFolderOf(path), before: contentOf(before), after: contentOf(after), mode, isPrecious },
    ]);
    return true;
  } catch (error) {
    if (errorCode(error) === "cannot-link") return false;
    throw error;
  }
}
