import { decodeLeniently, insidePath } from "@ws/repo";
import { SentinelError } from "./error.js";
import { parseSentinel, updateSentinel, type SentinelFields } from "./format.js";

// `import "node:fs"` also loads fs/promises and streams, which costs more than the rest of this entry.
const fs = process.getBuiltinModule("node:fs");
const path = process.getBuiltinModule("node:path");

/** Where the sentinel lives, relative to the workspace. */
export const SENTINEL_PATH = ".claude/init-complete";

const MAX_BYTES = 1024 * 1024;

/** The sentinel's fields, or null when it is absent or unreadable. Never throws or blocks. */
export function readOverrideMetadata(workspace: string): SentinelFields | null {
  try {
    return parseSentinel(readText(path.join(workspace, SENTINEL_PATH)));
  } catch {
    return null;
  }
}

/** Whether the sentinel's `override` is `true`, in any letter case. Never throws or blocks. */
export function isOverrideWorkspace(workspace: string): boolean {
  return readOverrideMetadata(workspace)?.override?.toLowerCase() === "true";
}

/** Sets `fields` in the sentinel, atomically. Other keys and comments are kept. */
export function writeSentinel(workspace: string, fields: Readonly<SentinelFields>): void {
  const file = path.join(workspace, SENTINEL_PATH);
  const folder = path.dirname(file);
  const text = updateSentinel(readForUpdate(file), fields);
  fs.mkdirSync(folder, { recursive: true });
  if (insidePath(fs.realpathSync(workspace), fs.realpathSync(folder)) === undefined) {
    throw new SentinelError("unsafe-path", `${folder} is a link that leaves the workspace. Make it a real folder.`);
  }
  const temporary = `${file}.${process.pid}-${Math.random().toString(36).slice(2)}.tmp`;
  try {
    fs.writeFileSync(temporary, text, { flag: "wx", flush: true });
    fs.renameSync(temporary, file);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

function readForUpdate(file: string): string {
  try {
    return readText(file);
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    if (code === "ENOENT") return "";
    throw new SentinelError("sentinel-unreadable", `Cannot read ${file} (${message}). Fix or remove it.`, { cause });
  }
}

function readText(file: string): string {
  // Without O_NONBLOCK, opening a named pipe waits for a writer.
  const descriptor = fs.openSync(file, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
  try {
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile()) throw new Error("not a regular file");
    if (stats.size > MAX_BYTES) throw new Error("larger than 1 MiB");
    return decodeLeniently(fs.readFileSync(descriptor));
  } finally {
    fs.closeSync(descriptor);
  }
}
