import { closeSync, constants, fstatSync, openSync, readSync, realpathSync, type Stats } from "node:fs";
import { dirname, posix, resolve } from "node:path";
import { once } from "../data/values.js";
import { finding } from "../findings/diagnostics.js";
import { errorCode, orNothing, RenderError, unlessFaulty } from "../findings/errors.js";
import { LIMITS, tooLarge } from "../findings/limits.js";
import { LIVE } from "../snapshot/snapshot.js";
import type { Snapshot } from "../snapshot/types.js";
import { decode } from "./decode.js";
import { whenFree } from "./in-use.js";
import { hasCrlf } from "./line-ends.js";
import { absoluteOf, asRooted, canonicalPath, isMountPoint, pathOf, type Mount, type Rooted } from "./mounts.js";
import { folderOf, isAmong, isSafePath } from "./paths.js";
import { plainLinkReader } from "./plain-links.js";
import { realPathSoFar } from "./probe.js";

export interface DiskFile {
  /** Where the bytes really are, relative to the root. */
  real: string;
  bytes: Buffer;
  mode: number;
}

/** Reads below one root, and refuses links that leave it unless it has mounts. Paths are relative, with `/`. Make one per run: it caches. */
export interface Disk {
  root: string;
  mounts?: readonly Mount[];
  /** Git may track, ignore and check out what is here. That is not so for the folders of a person's own workspace. */
  hasGit: boolean;
  /** What it asks of the file system goes through this. */
  snapshot: Snapshot;
  /** `path` with every link followed, whether or not it exists. */
  resolve(path: string): string;
  /** The same, but a link in the last step is not followed. */
  resolveFolderOf(path: string): string;
  /** Whether the folder, given by its resolved path, exists. */
  hasFolder(real: string): boolean;
  exists(path: string): boolean;
  read(path: string, limit?: number): DiskFile | undefined;
  /** As `read`, but a file that holds the `expected` bytes gives that very buffer, so that no copy stays in memory. */
  readExpecting(path: string, expected: { bytes: Buffer; hash: string }): DiskFile | undefined;
  /** The text of a link that git has checked out as a file, by its resolved place. Every other method follows such a link. */
  plainLinkAt(real: string): string | undefined;
  /** The places of those that it has met. */
  plainLinks: ReadonlySet<string>;
  /** The bytes that `read` gave for this path, if it was asked. */
  seen: (path: string) => Buffer | undefined;
}

const MAX_LINK_HOPS = 40;
const SPARE_BYTES = 256 * 1024;
// A FIFO must not block the open, and a link must be checked before it is followed.
const OPEN_FLAGS = constants.O_RDONLY | (constants.O_NONBLOCK ?? 0) | (constants.O_NOFOLLOW ?? 0);

function readOpenFile(descriptor: number, real: string, limit: number, spare?: Buffer): DiskFile {
  const stats = fstatSync(descriptor);
  if (!stats.isFile()) throw new RenderError(finding("not-a-file.other"));
  if (stats.size > limit) throw tooLarge("This file", limit);
  const bytes = spare && stats.size <= spare.length ? spare : Buffer.allocUnsafe(stats.size);
  let length = 0;
  for (let count = 1; length < stats.size && count > 0; length += count) {
    count = readSync(descriptor, bytes, length, stats.size - length, length);
  }
  return { real, bytes: bytes.subarray(0, length), mode: stats.mode & 0o777 };
}

/** `leaving` holds the real paths of links that are about to be removed. They, and all behind them, count as absent. */
export function openDisk(
  where: string | (Rooted & { snapshot?: Snapshot }),
  leaving: ReadonlySet<string> = new Set(),
): Disk {
  const { root: folder, mounts } = asRooted(where);
  const snapshot = (typeof where === "object" && where.snapshot) || LIVE;
  const root = mounts ? realPathSoFar(folder) : realpathSync(folder);
  const rooted = { root, mounts };
  const absolute = (path: string): string => absoluteOf(rooted, path);
  const folders = new Map<string, string>([[".", "."]]);
  const contents = new Map<string, Buffer>();
  const present = new Set<string>(["."]);
  let spare: Buffer | undefined;
  const readPlainLink = mounts ? undefined : plainLinkReader(root);
  const plainLinks = new Set<string>();

  function plainLinkAt(real: string): string | undefined {
    const text = readPlainLink?.(absolute(real));
    if (text !== undefined) plainLinks.add(real);
    return text;
  }

  const mayExist = (real: string): boolean =>
    (present.has(folderOf(real)) || isMountPoint(rooted, real)) && !leaving.has(real);

  function resolveFolderOf(path: string, hops = 0): string {
    const slash = path.lastIndexOf("/");
    if (slash === -1 || isMountPoint(rooted, path)) return path;
    const parent = path.slice(0, slash);
    let real = folders.get(parent);
    if (real === undefined) folders.set(parent, (real = follow(parent, hops)));
    return canonicalPath(rooted, real === parent ? path : posix.join(real, path.slice(slash + 1)));
  }

  function follow(path: string, hops = 0): string {
    const link = resolveFolderOf(path, hops);
    if (!mayExist(link)) return link;
    const stats = snapshot.status(absolute(link));
    if (stats?.isDirectory()) present.add(link);
    const plain = stats?.isFile() ? plainLinkAt(link) : undefined;
    const text = stats?.isSymbolicLink() ? snapshot.linkText(absolute(link)) : plain;
    if (text === undefined) return link;
    if (hops > MAX_LINK_HOPS) throw new RenderError(finding("unsafe-path.circle-at", { link }));
    const inside = (pathOf(rooted, resolve(dirname(absolute(link)), text)) ?? "..") || ".";
    if (inside !== "." && !isSafePath(inside)) {
      throw new RenderError(finding("unsafe-path.outside", { link }));
    }
    return follow(inside, hops + 1);
  }

  function read(path: string, limit: number = LIMITS.fileBytes, expected?: Buffer): DiskFile | undefined {
    const real = constants.O_NOFOLLOW && !readPlainLink && !snapshot.contentOf ? resolveFolderOf(path) : follow(path);
    const stored = snapshot.contentOf?.(absolute(real));
    if (!mayExist(real) || stored === null) return undefined;
    if (stored && stored.length > limit) throw tooLarge("This file", limit);
    if (stored) return { real, bytes: stored, mode: (snapshot.status(absolute(real))?.mode ?? 0) & 0o777 };
    snapshot.willRead(absolute(real));
    let descriptor: number;
    try {
      descriptor = openSync(absolute(real), OPEN_FLAGS);
    } catch (error) {
      if (errorCode(error) === "ENOENT") return undefined;
      if (errorCode(error) === "ELOOP") return read(follow(real), limit, expected);
      if (errorCode(error) !== "EBUSY") throw error;
      whenFree(real, () => closeSync(openSync(absolute(real), OPEN_FLAGS)));
      return read(path, limit, expected);
    }
    try {
      const file = readOpenFile(descriptor, real, limit, expected && (spare ??= Buffer.allocUnsafeSlow(SPARE_BYTES)));
      if (expected) file.bytes = file.bytes.equals(expected) ? expected : Buffer.from(file.bytes);
      contents.set(real, file.bytes);
      return file;
    } finally {
      closeSync(descriptor);
    }
  }

  /** The table of stamps keeps the hash of a file that was as expected, and so spares reading it again. */
  function readExpecting(path: string, { bytes, hash }: { bytes: Buffer; hash: string }): DiskFile | undefined {
    const file = once(() => read(path, LIMITS.fileBytes, bytes));
    const real = resolveFolderOf(path);
    // The hash is blind to line ends.
    if (!mayExist(real) || readPlainLink || hasCrlf(bytes)) return file();
    let isRead = false;
    const known = snapshot.recall(absolute(real), "exactly", () => {
      isRead = true;
      return file()?.bytes === bytes ? hash : undefined;
    });
    if (isRead || known !== hash) return file();
    contents.set(real, bytes);
    return { real, bytes, mode: (snapshot.status(absolute(real))?.mode ?? 0) & 0o777 };
  }

  const hasFolder = (real: string): boolean => present.has(real) || present.has(follow(real));
  return {
    root,
    ...(mounts && { mounts }),
    hasGit: !mounts,
    snapshot,
    resolve: (path) => follow(path),
    resolveFolderOf: (path) => resolveFolderOf(path),
    hasFolder,
    plainLinkAt,
    plainLinks,
    exists(path) {
      const place = absolute(readPlainLink ? (unlessFaulty(() => follow(path)) ?? path) : path);
      return (
        orNothing(() => snapshot.statusBehindLinks(place)) !== undefined &&
        !(leaving.size > 0 && isAmong(leaving, path))
      );
    },
    read: (path, limit) => read(path, limit),
    readExpecting,
    seen: (path) => contents.get(path),
  };
}

/** The status of what is at `path` itself. Any failure only means that nothing is. */
export function statusAt(disk: Disk, path: string): Stats | undefined {
  return orNothing(() => disk.snapshot.status(absoluteOf(disk, path)));
}

/** The same, with links followed. */
export function statusBehind(disk: Disk, path: string): Stats | undefined {
  return orNothing(() => disk.snapshot.statusBehindLinks(absoluteOf(disk, path)));
}

export function readText(disk: Disk, path: string, limit?: number): string | undefined {
  const file = disk.read(path, limit);
  return file && decode(file.bytes).text;
}
