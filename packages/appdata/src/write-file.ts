import type { Stats } from "node:fs";
import { basename, dirname, isAbsolute, join, resolve, sep } from "node:path";

import { AppDataError, fromSystemError, notAFile, requirePath, systemCode } from "./errors.js";
import { currentOwner, formatOwner } from "./owner.js";
import { clearIfAbandoned, enterFolder, leaveFolder } from "./shared-folder.js";
import { attempt, fs, sleep } from "./system.js";

/** How a file is written. */
export interface WriteOptions {
  /** Permission bits, such as `0o600` for a private file. Default: those of the file being replaced. */
  mode?: number;
  /**
   * Flush the file and its folder to the disk. Default: true. Without it a write is several times faster and still
   * survives a killed process, but not a power cut.
   */
  sync?: boolean;
  /** Called when the new content is ready, just before it takes the file's place. If it throws, the file stays as it is. */
  beforeReplace?: () => void;
}

/**
 * Replaces a file in one step: whatever happens, it holds the old content or the new. Creates parent folders, writes
 * through symlinks, and keeps the mode and the owner. It takes no lock, so of two writers the later wins.
 */
export function writeFileSafely(path: string, data: string | Uint8Array, options: WriteOptions = {}): void {
  requirePath(path);
  if (typeof data !== "string" && !ArrayBuffer.isView(data)) {
    throw new TypeError(`Expected the data to be a string or bytes, got ${typeof data}.`);
  }
  try {
    const target = followLinks(path);
    const old = fs.statSync(target, { throwIfNoEntry: false });
    if (old && !old.isFile()) throw notAFile(path);
    replace(target, Buffer.from(data), old, options);
  } catch (error) {
    throw error instanceof Objection ? error.cause : fromSystemError(error, "write", path);
  }
}

/** Carries the caller's own error past the translation of the system's. */
class Objection extends Error {}

function askCaller(beforeReplace: WriteOptions["beforeReplace"]): void {
  try {
    beforeReplace?.();
  } catch (cause) {
    throw new Objection(undefined, { cause });
  }
}

/** The file that `path` stands for, also when the last link points at nothing yet. */
export function followLinks(path: string): string {
  let current = resolve(path);
  for (let hops = 0; hops < 40; hops++) {
    if (!fs.lstatSync(current, { throwIfNoEntry: false })?.isSymbolicLink()) return current;
    const link = fs.readlinkSync(current);
    // Not `resolve`: it would cancel a ".." against the name of a linked folder.
    const next = isAbsolute(link) ? link : dirname(current) + sep + link;
    const folder = attempt(() => fs.realpathSync.native(dirname(next)));
    current = folder ? join(folder, basename(next)) : resolve(fs.realpathSync.native(dirname(current)), link);
  }
  throw new Error("its symbolic links form a loop");
}

/**
 * write-file-atomic works in a staging folder rather than on the target, for two reasons. It does not notice a short
 * write, so the result is checked before it goes live. And its leftovers are called `<name>.<digits>`, which beside
 * the target could not be told from someone's numbered backup.
 */
function replace(
  target: string,
  bytes: Buffer,
  old: Stats | undefined,
  { mode, sync = true, beforeReplace }: WriteOptions,
): void {
  const self = currentOwner();
  const staging = join(dirname(target), `.${[...basename(target)].slice(0, 56).join("")}.writing`);
  const staged = join(staging, `${formatOwner(self)}+new`);
  const chown = old && process.getuid ? { uid: old.uid, gid: old.gid } : undefined;
  // eslint-disable-next-line @typescript-eslint/no-require-imports -- It loads node:crypto, which readers never need.
  const writeFileAtomic = require("write-file-atomic") as typeof import("write-file-atomic");
  try {
    enterFolder(staging, (existed) => {
      if (existed) for (const name of fs.readdirSync(staging)) clearIfAbandoned(staging, name, self);
      retryWhileBusy(() => writeFileAtomic.sync(staged, bytes, { mode: mode ?? old?.mode, chown, fsync: sync }));
    });
    const { size } = fs.statSync(staged);
    if (size !== bytes.length) {
      const message = `Cannot write ${target}: the disk took only ${size} of ${bytes.length} bytes. Is it full?`;
      throw new AppDataError("disk-full", target, message);
    }
    askCaller(beforeReplace);
    retryWhileBusy(() => fs.renameSync(staged, target));
  } catch (error) {
    leaveFolder(staging, staged);
    throw error;
  }
  leaveFolder(staging);
  if (sync) syncFolder(dirname(target));
}

/** Clears what killed calls of `writeFileSafely` have left in `folder`, whose entries are `names`. Live writes stay. */
export function clearAbandonedWrites(folder: string, names: readonly string[]): void {
  for (const staging of names.filter((name) => /^\..+\.writing$/s.test(name)).map((name) => join(folder, name))) {
    if (!attempt(() => fs.lstatSync(staging).isDirectory())) continue;
    for (const name of attempt(() => fs.readdirSync(staging)) ?? []) clearIfAbandoned(staging, name, currentOwner());
    leaveFolder(staging);
  }
}

/** Repeats a rename or a removal for about a second, since on Windows a virus scanner or an indexer holds a file open for a moment. */
export function retryWhileBusy(action: () => void): void {
  const transient = process.platform === "win32" ? ["EPERM", "EBUSY", "EACCES"] : ["EPERM", "EBUSY"];
  for (let pause = 2; ; pause *= 2) {
    try {
      action();
      return;
    } catch (error) {
      if (pause > 512 || !transient.includes(systemCode(error))) throw error;
      sleep(pause);
    }
  }
}

/** Best effort: the new file is in place by now, and Windows and some file systems cannot sync a folder. */
function syncFolder(folder: string): void {
  const descriptor = attempt(() => fs.openSync(folder, "r"));
  if (descriptor === undefined) return;
  attempt(() => fs.fsyncSync(descriptor));
  fs.closeSync(descriptor);
}
