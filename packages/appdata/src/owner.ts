import { attempt, fs } from "./system.js";
import { systemCode } from "./errors.js";

/** The thread behind a lock entry or a temporary file. It is spelt out in the file's name, so it is never half there. */
export interface Owner {
  /** Milliseconds since 1970 at which the name was made. */
  since: number;
  pid: number;
  thread: number;
  /** When the thread started, in Linux's clock ticks, which tells a reused pid from the original. 0: unknown. */
  started: number;
  /** Linux's pid namespace: a pid from another container means nothing here. 0: unknown. */
  namespace: number;
  host: string;
}

/** Nobody here can tell whether a process on another host or in another container lives, so age decides. */
const FOREIGN_OWNER_EXPIRY_MS = 10 * 60_000;

export function currentOwner(): Owner {
  const host = process
    .getBuiltinModule("node:os")
    .hostname()
    .replace(/[^\w.-]/g, "_")
    .slice(0, 64);
  const namespace = Number(attempt(() => /\d+/.exec(fs.readlinkSync("/proc/self/ns/pid"))?.[0]) ?? 0);
  const base = { since: Date.now(), pid: process.pid, namespace, host };

  const [pid, , thread] = attempt(() => fs.readlinkSync("/proc/thread-self"))?.split("/") ?? [];
  const task = Number(pid) === process.pid ? readTask(process.pid, Number(thread)) : undefined;
  if (task?.started) return { ...base, thread: Number(thread), started: task.started };
  return { ...base, thread: process.getBuiltinModule("node:worker_threads").threadId, started: 0 };
}

export function formatOwner({ since, pid, thread, started, namespace, host }: Owner): string {
  return `${since}-${pid}-${thread}-${started}-${namespace}@${host}`;
}

/** The owner that a file name starts with, up to a `+`; `undefined` for a file that is not ours. */
export function parseOwner(name: string): Owner | undefined {
  const match = /^(\d+)-([1-9]\d*)-(\d+)-(\d+)-(\d+)@([\w.-]*)\+/.exec(name);
  if (!match) return undefined;
  const [since = 0, pid = 0, thread = 0, started = 0, namespace = 0] = match.slice(1, 6).map(Number);
  return { since, pid, thread, started, namespace, host: match[6] ?? "" };
}

export function isSameThread(a: Owner, b: Owner): boolean {
  // Without a start time, only a name made during this process's life can be this process's.
  const madeInThisRun = a.started !== 0 || a.since >= Date.now() - process.uptime() * 1000 - 1000;
  return isNeighbour(a, b) && a.pid === b.pid && a.thread === b.thread && a.started === b.started && madeInThisRun;
}

export function isGone(owner: Owner, self: Owner): boolean {
  if (!isNeighbour(owner, self)) return Date.now() - owner.since > FOREIGN_OWNER_EXPIRY_MS;
  if (!processExists(owner.pid)) return true;
  if (owner.started === 0 || self.started === 0) {
    return owner.since < Date.now() - process.getBuiltinModule("node:os").uptime() * 1000;
  }
  const task = readTask(owner.pid, owner.thread);
  // A killed process stays a zombie until its parent collects it, and that parent may be the one waiting here.
  if (task) return task.zombie || task.started !== owner.started;
  // Either a worker thread has ended, or /proc hides other users' processes.
  return attempt(() => !fs.readdirSync(`/proc/${owner.pid}/task`).includes(String(owner.thread))) ?? false;
}

function isNeighbour(a: Owner, b: Owner): boolean {
  return a.host === b.host && a.namespace === b.namespace;
}

function processExists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === "EPERM";
  }
}

function readTask(pid: number, thread: number): { zombie: boolean; started: number } | undefined {
  const stat = attempt(() => fs.readFileSync(`/proc/${pid}/task/${thread}/stat`, "latin1"));
  if (!stat) return undefined;
  // The program's name comes first, in brackets, and may hold anything.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return { zombie: fields[0] === "Z" || fields[0] === "X", started: Number(fields[19]) };
}
