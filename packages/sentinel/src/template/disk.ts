import { lstatSync, mkdirSync, readFileSync, readlinkSync, rmSync, symlinkSync, type Stats } from "node:fs";
import { dirname, join } from "node:path";
import { writeFileSafely } from "@ws/appdata";
import { pruneFolders } from "@ws/repo";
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

/** The regular file or link at `path`. A link is not followed. */
export function readState(root: string, path: string): FileState | undefined {
  const stats = statAt(root, path);
  const file = join(root, path);
  if (stats?.isSymbolicLink()) return { content: readlinkSync(file, "buffer"), link: true, executable: false };
  if (!stats?.isFile()) return undefined;
  return { content: readFileSync(file), link: false, executable: (stats.mode & 0o100) !== 0 };
}

/** Replaces whatever file or link is at `path`. `sync` is for content that the template cannot supply again. */
export function writeState(root: string, path: string, state: FileState, sync: boolean): void {
  const file = join(root, path);
  const old = statAt(root, path);
  if (old && (state.link || old.isSymbolicLink())) rmSync(file);
  if (state.link) {
    mkdirSync(dirname(file), { recursive: true });
    symlinkSync(state.content, file);
    return;
  }
  const bits = old?.isFile() ? old.mode & 0o777 : undefined;
  writeFileSafely(file, state.content, { sync, mode: modeFor(state.executable, bits) });
}

function modeFor(executable: boolean, old: number | undefined): number | undefined {
  if (old === undefined) return executable ? 0o755 : undefined;
  if (executable === ((old & 0o100) !== 0)) return old;
  return executable ? old | ((old & 0o444) >> 2) : old & ~0o111;
}

/** Removes a file, and the folders that this leaves empty. */
export function removeFile(root: string, path: string): void {
  rmSync(join(root, path), { force: true });
  pruneFolders(root, path);
}
