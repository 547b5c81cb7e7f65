import { hash } from "node:crypto";
import type { Stats } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import { Script } from "node:vm";

// A namespace import would touch every export, and so load the stream and promise halves of node:fs.
const fs = process.getBuiltinModule("node:fs");

const CHECKSUM_BYTES = 32;
const UNUSED_AFTER_MS = 30 * 24 * 60 * 60 * 1000;
const OPEN_FLAGS = fs.constants.O_RDONLY | (fs.constants.O_NONBLOCK ?? 0) | (fs.constants.O_NOFOLLOW ?? 0);

/**
 * Runs one of ws's bundles as `require` would, from V8's bytecode where an earlier run has saved that. Node's own
 * compile cache needs Node 22, and trusts whatever lies in its folder. With `save`, a run that succeeds without a
 * usable cache writes one. A cache that cannot be read or written only costs time.
 */
export function loadBundle<Exports>(name: string, { save }: { save: boolean }): Exports {
  const path = join(__dirname, name);
  const { source, identity } = readBundle(path);
  const file = cacheFile(path);
  const cachedData = file && attempt(() => readCache(file, identity));
  const code = `(function (module, require) {${source}\n})`;
  const script = new Script(code, { filename: path, cachedData: cachedData || undefined });
  if (file && save && (!cachedData || script.cachedDataRejected)) {
    // By the exit, the functions that such a run calls have been compiled too.
    process.once("exit", (status) => status === 0 && attempt(() => writeCache(file, identity, script)));
  }
  const bundle = { exports: {} as Exports };
  (script.runInThisContext() as (module: unknown, load: NodeJS.Require) => void)(bundle, require);
  return bundle.exports;
}

function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/**
 * V8 compares only the length of the source, so the hash keeps a cache from going stale. The inode and its change time
 * tie it to this very installation: a repository can point XDG_CACHE_HOME at itself, but cannot know those.
 */
function readBundle(path: string): { source: string; identity: string } {
  const bytes = fs.readFileSync(path);
  const { ino, ctimeNs } = fs.statSync(path, { bigint: true });
  return { source: bytes.toString(), identity: `${hash("sha256", bytes)} ${ino} ${ctimeNs}` };
}

function cacheFile(bundle: string): string | undefined {
  const { env, platform, version, arch, execPath } = process;
  const underHome = env.HOME && join(env.HOME, platform === "darwin" ? "Library/Caches" : ".cache");
  const bases = [env.XDG_CACHE_HOME, platform === "win32" ? env.LOCALAPPDATA : underHome];
  const base = bases.find((folder) => folder && isAbsolute(folder));
  const name = hash("sha256", `${bundle} ${execPath} ${version} ${arch}`).slice(0, 32);
  return base && !env.NODE_DISABLE_COMPILE_CACHE ? join(base, "ws", "bytecode", name) : undefined;
}

function isPrivate({ uid, mode }: Stats): boolean {
  return !process.getuid || (uid === process.getuid() && (mode & 0o077) === 0);
}

/** V8 does not check bytecode for damage, and would crash on it. */
function checksum(identity: string, bytecode: Buffer): Buffer {
  return hash("sha256", `${identity} ${hash("sha256", bytecode)}`, "buffer");
}

function readCache(file: string, identity: string): Buffer | undefined {
  const descriptor = fs.openSync(file, OPEN_FLAGS);
  try {
    const stats = fs.fstatSync(descriptor);
    if (!stats.isFile() || !isPrivate(stats)) return undefined;
    const content = fs.readFileSync(descriptor);
    const bytecode = content.subarray(CHECKSUM_BYTES);
    return checksum(identity, bytecode).equals(content.subarray(0, CHECKSUM_BYTES)) ? bytecode : undefined;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Whether `folder` would be made in a repository, a shared folder such as /tmp, or (under sudo) someone else's home. */
function isUnfit(folder: string): boolean {
  if (!fs.existsSync(folder)) return folder === dirname(folder) || isUnfit(dirname(folder));
  const { uid, mode } = fs.statSync(folder);
  if (process.getuid && (uid !== process.getuid() || (mode & 0o002) !== 0)) return true;
  for (let above = fs.realpathSync(folder); ; above = dirname(above)) {
    if (fs.existsSync(join(above, ".git")) || fs.existsSync(join(above, "ws.yaml"))) return true;
    if (above === dirname(above)) return false;
  }
}

function writeCache(file: string, identity: string, script: Script): void {
  const folder = dirname(file);
  if (isUnfit(folder)) return;
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const stats = fs.lstatSync(folder);
  if (!stats.isDirectory() || !isPrivate(stats)) return;
  const temporary = `${file}.${process.pid}`;
  try {
    const bytecode = script.createCachedData();
    fs.writeFileSync(temporary, Buffer.concat([checksum(identity, bytecode), bytecode]), { flag: "wx", mode: 0o600 });
    fs.renameSync(temporary, file);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
  // Each upgrade of Node, and each move of ws, leaves a file behind.
  for (const name of fs.readdirSync(folder)) {
    const isOld =
      /^[0-9a-f]{32}\b/.test(name) && fs.statSync(join(folder, name)).mtimeMs < Date.now() - UNUSED_AFTER_MS;
    if (isOld) fs.rmSync(join(folder, name), { force: true });
  }
}
