import { chmodSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, posix } from "node:path";
import type { Disk } from "../files/disk.js";
import { whenFree } from "../files/in-use.js";
import { absoluteOf, isMountPoint } from "../files/mounts.js";
import { folderOf } from "../files/paths.js";
import { finding } from "../findings/diagnostics.js";
import { RenderError } from "../findings/errors.js";
import { isLinkContent, type Content } from "./proof.js";
import { moveAnywhere, tryLink } from "./steps.js";

/** Git-ignored with the lock, and read by no harness, so what a killed run leaves here does no harm. */
const STAGING = ".ws/workspace.lock-staging";

interface StagedFile {
  real: string;
  after: Content;
  mode?: number;
}

interface Staging {
  /** Moves the files into place, each in one step. `check` is called with each place just before, and may throw. */
  commit(check: (real: string) => void): void;
  discard(): void;
}

/** Windows has two kinds of link, and cannot tell which is meant from the staging folder. */
function leadsToFolder(disk: Disk, files: readonly StagedFile[], real: string, link: string): boolean {
  const target = posix.join(folderOf(real), link);
  return (
    process.platform === "win32" && (disk.hasFolder(target) || files.some((file) => file.real.startsWith(`${target}/`)))
  );
}

function cannotLink(file: string): RenderError {
  return new RenderError(finding("cannot-link", {}, { file }));
}

/**
 * Writes every file to a staging folder first, so that a full disk stops a publish before it has changed anything.
 * A folder that does not exist yet is built whole and moved with one rename. Outputs can be made again, so they are
 * not flushed; write-file-atomic would take over ten times as long. Call this under the workspace lock.
 */
export function stageFiles(disk: Disk, files: readonly StagedFile[], state: Disk = disk): Staging {
  if (files.length === 0) return { commit() {}, discard() {} };
  const area = absoluteOf(state, state.resolveFolderOf(STAGING));
  const discard = (): void => rmSync(area, { recursive: true, force: true });
  discard();
  const moves = new Map<string, string>();
  const made = new Set<string>();
  const absent = new Set<string>();
  const hasFolder = (folder: string): boolean => {
    if (!absent.has(folder) && !disk.hasFolder(folder)) absent.add(folder);
    return !absent.has(folder);
  };
  try {
    for (const { real, after, mode = 0o644 } of files) {
      let top = real;
      while (!isMountPoint(disk, top) && !hasFolder(folderOf(top))) top = folderOf(top);
      const slot = moves.get(top) ?? `${area}/${moves.size}`;
      moves.set(top, slot);
      const staged = slot + real.slice(top.length);
      const folder = folderOf(staged);
      if (!made.has(folder)) mkdirSync(folder, { recursive: true });
      made.add(folder);
      if (isLinkContent(after)) {
        if (!tryLink(after.link, staged, leadsToFolder(disk, files, real, after.link) ? "dir" : "file"))
          throw cannotLink(real);
      } else if (mode === 0o644) writeFileSync(staged, after);
      else {
        writeFileSync(staged, after, { mode: mode | 0o200 });
        chmodSync(staged, mode | 0o200);
      }
    }
  } catch (error) {
    discard();
    throw error;
  }
  const commit: Staging["commit"] = (check) => {
    for (const [top, slot] of moves) {
      check(top);
      // A mount's own folder, or the root above the mounts, may not be there yet.
      if (disk.mounts) mkdirSync(dirname(absoluteOf(disk, top)), { recursive: true });
      whenFree(top, () => moveAnywhere(slot, absoluteOf(disk, top)));
    }
  };
  return { commit, discard };
}
