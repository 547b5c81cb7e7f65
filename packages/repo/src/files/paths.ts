import { posix } from "node:path";

/** Not an `import`: the sentinel's main entry, which hooks load at every start, has none. */
function systemPaths(): typeof import("node:path") {
  return process.getBuiltinModule("node:path");
}

/** True for `folder` itself and anything below it. Both are relative, with `/`. */
export function isInside(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/");
}

/** `posix.dirname` for a plain relative path, at a fraction of its cost. */
export function folderOf(path: string): string {
  const slash = path.lastIndexOf("/");
  return slash === -1 ? "." : path.slice(0, slash);
}

/** The last step of a plain relative path. */
export function nameOf(path: string): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** Outermost first. */
export function foldersAbove(path: string): string[] {
  const folders: string[] = [];
  for (let slash = path.indexOf("/"); slash !== -1; slash = path.indexOf("/", slash + 1))
    folders.push(path.slice(0, slash));
  return folders;
}

/** `name` in `folder`, where the top folder is `.` or empty. */
export function childPath(folder: string, name: string): string {
  return folder === "." || folder === "" ? name : `${folder}/${name}`;
}

/** The way from one absolute path to another, with `/`. */
export function relativePath(from: string, to: string): string {
  const { relative, sep } = systemPaths();
  return relative(from, to).split(sep).join("/");
}

/** The same, or undefined when `absolute` lies outside `root`. */
export function insidePath(root: string, absolute: string): string | undefined {
  const path = relativePath(root, absolute);
  return isInside(path, "..") || systemPaths().isAbsolute(path) ? undefined : path;
}

/** Whether a relative path may be read: it stays inside the folder that it starts from. */
export function isPlainPath(path: string): boolean {
  const escapes = process.platform === "win32" ? /[\\:\0]/ : /\0/;
  return !/(?:^|\/)\.{0,2}(?:\/|$)/.test(path) && !escapes.test(path);
}

/** Whether it may be written too: it is outside `.git`, and means the same on Windows. */
export function isSafePath(path: string): boolean {
  return !/[\\\0]|^[a-z]:|(?:^|\/)(?:\.{0,2}|\.git)(?:\/|$)/i.test(path);
}

export const LICENCE = /^(?:LICEN[CS]E|COPYING|NOTICE)[\w.-]*$/i;

export const SCRIPT_NAME = /\.(?:sh|bash|zsh|fish|ps1|bat|cmd|py|rb|pl|php|lua|[cm]?[jt]s)$/i;

/** Whether `path`, or a folder above it, is one of `paths`. */
export function isAmong(paths: ReadonlySet<string>, path: string): boolean {
  return paths.size > 0 && (paths.has(path) || foldersAbove(path).some((folder) => paths.has(folder)));
}

/** A folder as a person typed it, as a path that may be written. Undefined if it is none inside the repository. */
export function readFolderPath(value: unknown): string | undefined {
  if (typeof value !== "string") return undefined;
  const folder = systemPaths().posix.normalize(value.replaceAll("\\", "/")).replace(/\/$/, "");
  return isSafePath(folder) ? folder : undefined;
}

/** The relative path that leads from one of a repository's folders to `path`. */
export function wayFrom(folder: string, path: string): string {
  return posix.relative(`/${folder}`, `/${path}`);
}
