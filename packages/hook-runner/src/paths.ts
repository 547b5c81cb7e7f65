import { realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative } from "node:path";

export function globPattern(glob: string): string {
  const parts: Record<string, string> = { "**/": "(?:.*/)?", "/**": "(?:/.*)?", "**": ".*", "*": "[^/]*", "?": "[^/]" };
  return glob.replace(
    /\*\*\/|\/\*\*$|\*\*|\[[^\]/\\]+\]|[^\w/]/g,
    (token) => parts[token] ?? (token.length > 1 ? token.replace("[!", "[^") : `\\${token}`),
  );
}

/** The path with its links followed, as far as it exists. */
function realPath(path: string): string {
  try {
    return realpathSync(path);
  } catch {
    return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
  }
}

/** A test for the absolute paths that the text inside `Read(…)` or `Edit(…)` covers. It is read like a line of `.gitignore`. */
export function pathTest(
  written: string,
  project: string,
  follow = (path: string): string => path,
): (path: string) => boolean {
  const [, start = "", rest = ""] = /^(\/\/|~\/|\.?\/)?(.*?)\/?$/s.exec(written) ?? [];
  const base = follow({ "//": "/", "~/": homedir() }[start] ?? project);
  const isAnywhere = (start === "" || start === "./") && !rest.includes("/");
  const flags = process.platform === "linux" ? "s" : "is";
  const pattern = new RegExp(`^${isAnywhere ? "(?:.*/)?" : ""}${globPattern(rest)}(?:/.*)?$`, flags);
  return (path) => {
    const way = relative(base, follow(path)).replaceAll("\\", "/");
    return (!/^\.\.(?:\/|$)/.test(way) || rest.startsWith("..")) && pattern.test(way);
  };
}

/** The same for one path, under its own name or behind its links. */
export function fitsPath(written: string, path: string, project: string): boolean {
  return pathTest(written, project)(path) || pathTest(written, project, realPath)(path);
}
