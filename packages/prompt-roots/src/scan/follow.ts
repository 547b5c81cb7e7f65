// Turns what a root names, or a pattern in the settings, into the roots that it stands for.
import { isAbsolute, posix } from "node:path";
import { isTableRoot, type Reference } from "@ws/harnesses";
import {
  DEPENDENCY_FOLDERS,
  ELSEWHERE,
  absoluteOf,
  childPath,
  folderOf,
  insidePath,
  isInside,
  isPlainPath,
  orNothing,
  pathOfWritten,
  walkFolders,
} from "@ws/repo";
import { loadPicomatch } from "../lazy.js";
import { walkPath, type Found, type Walk } from "./walk.js";

function glob(root: string, pattern: string): string[] {
  // Braces could spell a path outside the project, which must not be walked.
  if (/(?:^|[{,(|])\/|\.\./.test(pattern)) return [];
  const names = pattern.split("/");
  const depth = pattern.includes("**") ? Infinity : names.length;
  const enters = (path: string, name: string): boolean =>
    path.split("/").length < depth &&
    path !== ".ws/backups" &&
    (names.includes(name) || !DEPENDENCY_FOLDERS.includes(name));
  // A pattern that is too long is of no use to a harness either.
  const matches = orNothing(() => loadPicomatch()(pattern, { dot: true, nonegate: true }));
  if (!matches) return [];
  const { base, isGlob } = loadPicomatch().scan(pattern, { nonegate: true, unescape: true });
  return [...walkFolders(root, (isGlob ? base : folderOf(base)) || ".", enters)]
    .flatMap(({ folder, entries }) => entries.map(({ name }) => childPath(folder, name)))
    .filter((path) => matches(path));
}

function expand(walk: Walk, pattern: string): Found[] {
  const paths = /[*?[{(]/.test(pattern) ? [pattern, ...glob(walk.where.root, pattern)] : [pattern];
  return paths.filter(isPlainPath).flatMap((path) => walkPath(walk, path, true));
}

export function findIncluded(walk: Walk, pattern: string): Found[] {
  const { where } = walk;
  if (!where.isUser) return expand(walk, pattern);
  const path = pathOfWritten(where, pattern, where.home ?? "") ?? pattern;
  return isPlainPath(path) ? walkPath(walk, path, true) : [];
}

function isPersons({ where }: Walk, path: string): boolean {
  return !isInside(path, ELSEWHERE) || insidePath(where.home ?? where.root, absoluteOf(where, path)) !== undefined;
}

export function findReferenced(walk: Walk, { path: target, kind }: Reference): Found[] {
  const { root, isUser, home } = walk.where;
  const fromHome = home === undefined ? undefined : pathOfWritten(walk.where, target, home);
  if (fromHome === undefined && target.startsWith("~/")) return [];
  const path = fromHome ?? (isAbsolute(target) ? insidePath(root, target) : posix.normalize(target).replace(/\/$/, ""));
  if (path === undefined || !isPlainPath(path)) return [];
  // Of the rest of a person's files, only one that is named counts. The system's own programs do not.
  if (isUser) return kind !== "name" && isPersons(walk, path) ? walkPath(walk, path, false) : [];
  if (kind === "name") return isTableRoot(`any/${path}`) ? walkPath(walk, path, false) : expand(walk, `**/${path}`);
  if (kind === "glob") return expand(walk, path);
  if (kind === "script" && path.split("/").some((name) => DEPENDENCY_FOLDERS.includes(name))) return [];
  return walkPath(walk, path, kind === "tree");
}
