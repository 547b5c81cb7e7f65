import { isAbsoluteAnywhere } from "./foreign-paths.js";
import { insidePath, isInside } from "./paths.js";

// A person's own set-up is spread over several folders. Mounts give it one root, so that it is handled as a project is.

/** A file or folder that counts as lying below a root, and really lies elsewhere. */
export interface Mount {
  /** From the root, with `/`. */
  path: string;
  /** Absolute. For a folder, with its links resolved. */
  at: string;
  /** A variable has moved it from its usual place. */
  isMoved?: boolean;
}

/** A root, with what is mounted below it. Where there are mounts, links may lead anywhere. */
export interface Rooted {
  root: string;
  mounts?: readonly Mount[];
}

/** Where there are mounts, this step stands for the top of the file system. */
export const ELSEWHERE = "@";

export function asRooted(where: string | Rooted): Rooted {
  return typeof where === "string" ? { root: where } : where;
}

/** The innermost mount that `path` lies in. */
export function mountOf({ mounts = [] }: Rooted, path: string): Mount | undefined {
  return mounts.filter((mount) => isInside(path, mount.path)).sort((a, b) => b.path.length - a.path.length)[0];
}

export function isMountPoint({ mounts }: Rooted, path: string): boolean {
  return mounts !== undefined && (path === ELSEWHERE || mounts.some((mount) => mount.path === path));
}

/** Where a path from the root really is. Links are not followed. */
export function absoluteOf(where: Rooted, path: string): string {
  if (!where.mounts) return path === "." || path === "" ? where.root : `${where.root}/${path}`;
  if (isInside(path, ELSEWHERE)) {
    const rest = path.slice(ELSEWHERE.length) || "/";
    return process.platform === "win32" ? rest.replace(/^\/(\w)(?:\/|$)/, "$1:/") : rest;
  }
  const mount = mountOf(where, path);
  return mount ? mount.at + path.slice(mount.path.length) : `${where.root}/${path}`;
}

/** An absolute path as one below `ELSEWHERE`. */
export function asElsewhere(absolute: string): string {
  const plain = process.platform === "win32" ? absolute.replaceAll("\\", "/").replace(/^(\w):/, "/$1") : absolute;
  return ELSEWHERE + plain.replace(/\/$/, "");
}

/** The reverse of `absoluteOf`. The root itself gives an empty path. Without mounts, what lies outside has none. */
export function pathOf(where: Rooted, absolute: string): string | undefined {
  const inRoot = insidePath(where.root, absolute);
  if (!where.mounts) return inRoot;
  const [nearest] = [{ path: "", at: where.root }, ...where.mounts]
    .filter(({ at, path }) => insidePath(at, absolute) !== undefined && (path !== "" || !mountOf(where, inRoot ?? "")))
    .sort((a, b) => b.at.length - a.at.length);
  if (!nearest) return asElsewhere(absolute);
  return [nearest.path, insidePath(nearest.at, absolute)].filter(Boolean).join("/");
}

/** The one name of a path that may have been reached by way of `ELSEWHERE`. */
export function canonicalPath(where: Rooted, path: string): string {
  return where.mounts && isInside(path, ELSEWHERE) ? pathOf(where, absoluteOf(where, path)) || "." : path;
}

/** An absolute path as a person writes it: from `~`, where it lies in the home folder. */
export function withTilde(absolute: string, home: string): string {
  const inside = insidePath(home, absolute);
  return inside === undefined ? absolute : `~/${inside}`;
}

/** The absolute path that a setting or a command line means by a word, if it is one or starts at the home folder. */
export function expandHome(written: string, home: string): string | undefined {
  const expanded = written.replace(/^(?:~|\$HOME|\$\{HOME\})(?=\/)/, () => home);
  return isAbsoluteAnywhere(expanded) ? expanded : undefined;
}

/** The same as a path from the root. */
export function pathOfWritten(where: Rooted, written: string, home: string): string | undefined {
  const absolute = expandHome(written, home);
  return absolute === undefined ? undefined : pathOf(where, absolute);
}
