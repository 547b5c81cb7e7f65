// Paths that came from another machine, and must be safe on any file system.

/** What a link at a path points to; undefined when the path is not a link. */
export type ReadLink = (path: string) => string | undefined;

const MAX_LINK_HOPS = 40;

// File systems stop at 255, and backups and temporary files need room for a suffix.
const MAX_NAME_BYTES = 220;

/** One spelling for all names that macOS or Windows would take for the same file. */
export function foldPath(path: string): string {
  return path
    .normalize("NFC")
    .toLowerCase()
    .replace(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g, "")
    .split("/")
    .map((name) => name.replace(/(?<=[^. ])[. ]+$|:.*/, ""))
    .join("/");
}

export function isAbsoluteAnywhere(path: string): boolean {
  return /^([/\\]|[a-z]:)/i.test(path);
}

/** Why `path` may not be written in a workspace, if there is a reason. */
export function pathProblem(path: string): string | undefined {
  const names = path.split("/");
  if (isAbsoluteAnywhere(path) || names.includes("..")) return "leaves the workspace";
  if (/[\\\x00-\x1f\x7f]/.test(path)) return "has a backslash or a control character in its name";
  if (names.some((name) => Buffer.byteLength(name) > MAX_NAME_BYTES)) return `has a name over ${MAX_NAME_BYTES} bytes`;
  if (names.some((name) => /^[. ]*$/.test(name))) return "has an empty name in its path";
  if (/(^|\/)(\.git|git~1)(\/|$)/.test(foldPath(path))) return "is under .git/";
  return undefined;
}

/** Follows every link in `path` as the system would. Undefined when it leaves the root or loops. */
export function resolveInside(path: string, readLink: ReadLink): string | undefined {
  const pending = path.split("/");
  const resolved: string[] = [];
  let hops = 0;
  for (let name = pending.shift(); name !== undefined; name = pending.shift()) {
    if (name === "" || name === ".") continue;
    if (name === "..") {
      if (resolved.pop() === undefined) return undefined;
      continue;
    }
    const target = readLink([...resolved, name].join("/"));
    if (target === undefined) resolved.push(name);
    else if (isAbsoluteAnywhere(target) || ++hops > MAX_LINK_HOPS) return undefined;
    else pending.unshift(...target.split(/[/\\]/));
  }
  return resolved.join("/");
}
