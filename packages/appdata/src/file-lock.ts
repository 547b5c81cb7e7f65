import { join, resolve } from "node:path";
import { AppDataError, fromSystemError, requirePath } from "./errors.js";
import { currentOwner, formatOwner, isSameThread, parseOwner, type Owner } from "./owner.js";
import { clearIfAbandoned, enterFolder, leaveFolder } from "./shared-folder.js";
import { fs, sleep } from "./system.js";

/** How `withFileLock` waits. */
export interface FileLockOptions {
  /** How long to wait for other holders. The thread is blocked meanwhile. Default: 10,000. */
  timeoutMs?: number;
}

// The lock is a folder with one empty file per contender. To take it, a contender renames its file from "+waiting" to
// "+holding" and then lists the folder. Of any two, the later lister sees the other, so at most one finds itself alone.
const WAITING = "+waiting";
const HOLDING = "+holding";

/** The queue is only for fairness: a waiter that is suspended must not hold up those behind it. */
const QUEUE_PATIENCE_MS = 100;

/**
 * Runs `work` while holding the lock `<path>.lock`, shared by all processes and threads. A holder keeps the lock for
 * as long as it lives; a dead holder's lock is taken over at once. A nested call on the same thread just runs.
 */
export function withFileLock<T>(path: string, work: () => T, { timeoutMs = 10_000 }: FileLockOptions = {}): T {
  requirePath(path);
  if (!(timeoutMs >= 0)) throw new TypeError(`Expected timeoutMs to be 0 or more, got ${timeoutMs}.`);
  const folder = `${resolve(path)}.lock`;
  const entry = acquire(path, folder, timeoutMs);
  try {
    return requireSynchronous(work());
  } finally {
    if (entry) leaveFolder(folder, entry);
  }
}

export function requireSynchronous<T>(result: T): T {
  if (result instanceof Promise) {
    throw new TypeError("Expected a synchronous function, got a promise: it would finish after the lock is released.");
  }
  return result;
}

/** Returns the entry to delete on release, or nothing when this thread already holds the lock. */
function acquire(path: string, folder: string, timeoutMs: number): string | undefined {
  const self = currentOwner();
  const name = `${formatOwner(self)}+${Math.random().toString(36).slice(2, 10)}`;
  const waiting = join(folder, name + WAITING);
  const holding = join(folder, name + HOLDING);
  const others = (): string[] =>
    fs.readdirSync(folder).filter((other) => !other.startsWith(name) && parseOwner(other) !== undefined);

  try {
    enterFolder(folder, () => fs.closeSync(fs.openSync(waiting, "wx")));
    const start = now();
    let lastHeld = start;
    for (;;) {
      const contenders = others();
      const holder = contenders.find((other) => other.endsWith(HOLDING) && !clearIfAbandoned(folder, other, self));
      const holderOwner = holder === undefined ? undefined : parseOwner(holder);
      const ahead = contenders.filter((other) => other.endsWith(WAITING) && other < name);
      const expired = now() - start >= timeoutMs;

      if (holderOwner) {
        if (isSameThread(holderOwner, self)) {
          leaveFolder(folder, waiting);
          return undefined;
        }
        lastHeld = now();
        if (expired) throw timeoutError(path, folder, timeoutMs, holderOwner);
      } else if (
        expired ||
        now() - lastHeld > QUEUE_PATIENCE_MS ||
        ahead.every((other) => clearIfAbandoned(folder, other, self))
      ) {
        fs.renameSync(waiting, holding);
        const rivals = others().filter((other) => !clearIfAbandoned(folder, other, self));
        if (!rivals.some((other) => other.endsWith(HOLDING))) return holding;
        fs.renameSync(holding, waiting);
      }
      sleep(Math.min(25, 0.5 + Math.random() + ahead.length + (now() - start) / 100));
    }
  } catch (error) {
    leaveFolder(folder, waiting);
    leaveFolder(folder, holding);
    throw fromSystemError(error, "lock", path);
  }
}

function now(): number {
  return process.uptime() * 1000;
}

function timeoutError(path: string, folder: string, timeoutMs: number, holder: Owner): AppDataError {
  return new AppDataError(
    "lock-timeout",
    path,
    `Gave up after ${timeoutMs} ms: ${path} is locked by process ${holder.pid} on ${holder.host}. ` +
      `Try again when it has finished. If that process no longer exists, delete ${folder}.`,
  );
}
