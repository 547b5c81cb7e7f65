import {
  absoluteOf,
  contentAt,
  hasCrlf,
  lstatOrNothing,
  makeFolder,
  openDisk,
  prepareStateFolder,
  rewriteFile,
  withLockOf,
  type Disk,
} from "@ws/repo";
import { SENTINEL_PATH, writeSentinel, type SentinelFields } from "@ws/sentinel";

/** What goes into the sentinel. */
export interface CompleteOptions {
  /** Recorded as `ws_version`. */
  wsVersion: string;
  /** Default: the present time. */
  now?: Date;
}

function missingLines(disk: Disk, path: string, patterns: readonly string[]): string[] {
  const bare = (line: string): string => line.trim().replace(/^\//, "");
  const content = contentAt(disk, disk.resolveFolderOf(path));
  const present = new Set(Buffer.isBuffer(content) ? content.toString().split("\n").map(bare) : []);
  return patterns.filter((pattern) => !present.has(bare(pattern)));
}

/**
 * Appends the missing `patterns` to the ignore file at `path`, in its own line endings. Returns those that it could
 * not add, because git would not read the file (a link, a folder or UTF-16).
 */
export function ignoreInGit(root: string, path: string, patterns: readonly string[]): string[] {
  const disk = openDisk(root);
  const real = disk.resolveFolderOf(path);
  if (lstatOrNothing(absoluteOf(disk, real))?.isFile() === false) return [...patterns];
  const missing = missingLines(disk, path, patterns);
  const old = disk.read(real)?.bytes ?? Buffer.alloc(0);
  if (missing.length === 0 || old.includes(0)) return missing;
  const lines = [...(old.length === 0 || old.at(-1) === 0x0a ? [] : [""]), ...missing, ""];
  rewriteFile(disk, real, Buffer.concat([old, Buffer.from(lines.join(hasCrlf(old) ? "\r\n" : "\n"))]));
  return [];
}

/** The last step of any init: git-ignores the sentinel and writes it. `ofTemplate` are the fields that name a template. */
export function markInitialised(
  root: string,
  { wsVersion, now = new Date() }: CompleteOptions,
  ofTemplate?: SentinelFields,
): void {
  const disk = openDisk(root);
  // A file of its own, so that a template's root .gitignore stays as the admin wrote it.
  if (missingLines(disk, ".gitignore", [SENTINEL_PATH]).length > 0)
    ignoreInGit(root, ".claude/.gitignore", ["/init-complete"]);
  writeSentinel(root, {
    completed_at: now.toISOString(),
    ws_version: wsVersion,
    override: String(ofTemplate !== undefined),
    ...ofTemplate,
  });
}

/** Runs `work` under the workspace's lock, in a folder that may not be there yet. */
export function inNewWorkspace<T>(root: string, work: () => T): T {
  makeFolder(root);
  return withLockOf({ root }, () => {
    prepareStateFolder(openDisk(root));
    return work();
  });
}
