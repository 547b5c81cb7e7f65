import { readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { programOf } from "./commands.js";
import { UNKNOWN, type SimpleCommand } from "./shell.js";

/** These take a name without opening the file. */
const ONLY_NAMES = /^(?:echo|printf|ls|stat|test|\[\[?|cd|pushd|which|basename|dirname|realpath|for|export|find)$/;
const GIT_ONLY_NAMES = /^(?:check-ignore|status|ls-files|commit)$/;
/** The first operand of these is a pattern or a program. */
const STARTS_WITH_PATTERN = /^(?:[ef]?grep|rg|sed|g?awk|jq)$/;
const CHANGES_ALL = /^(?:touch|rm|rmdir|unlink|mv|tee|mkdir|truncate|chmod|chown|shred)$/;
const CHANGES_LAST = /^(?:cp|ln|install|rsync)$/;

function globPattern(glob: string): string {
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

/** Whether the text inside `Read(…)` or `Edit(…)` covers an absolute path. It is read like a line of `.gitignore`. */
export function fitsPath(written: string, path: string, project: string): boolean {
  const [, start = "", rest = ""] = /^(\/\/|~\/|\.?\/)?(.*?)\/?$/s.exec(written) ?? [];
  const base = { "//": "/", "~/": homedir() }[start] ?? project;
  const isAnywhere = (start === "" || start === "./") && !rest.includes("/");
  const flags = process.platform === "linux" ? "s" : "is";
  const pattern = new RegExp(`^${isAnywhere ? "(?:.*/)?" : ""}${globPattern(rest)}(?:/.*)?$`, flags);
  return [relative(base, path), relative(realPath(base), realPath(path))]
    .map((way) => way.replaceAll("\\", "/"))
    .some((way) => (!/^\.\.(?:\/|$)/.test(way) || rest.startsWith("..")) && pattern.test(way));
}

/** The files that a word names, with a glob in its last step expanded. */
function filesNamed(cwd: string, word: string): string[] {
  const plain = word
    .replace(/^~(?=\/|$)/, homedir())
    .replace(/^\0(?=\/)/, ".")
    .replaceAll(UNKNOWN, "");
  const path = resolve(cwd, plain);
  if (!/[*?[]/.test(basename(path))) return plain === "" ? [] : [path];
  try {
    const pattern = new RegExp(
      `^${basename(path).startsWith(".") ? "" : "(?!\\.)"}${globPattern(basename(path))}$`,
      "s",
    );
    return [
      path,
      ...readdirSync(dirname(path)).flatMap((name) => (pattern.test(name) ? join(dirname(path), name) : [])),
    ];
  } catch {
    // The folder is missing, or the word is no glob.
    return [path];
  }
}

function operandsOf([word, ...args]: readonly string[]): { opened: string[]; changed: string[] } {
  const program = programOf(word);
  const all = args.flatMap(
    (arg) => /^(?:--[\w-]+=@?|[io]f=|@)(.+)/s.exec(arg)?.[1] ?? (arg.startsWith("-") ? [] : arg),
  );
  const namesOnly = ONLY_NAMES.test(program) || (program === "git" && GIT_ONLY_NAMES.test(all[0] ?? ""));
  const hasPattern =
    STARTS_WITH_PATTERN.test(program) && !args.some((arg) => /^(?:-[a-z]*f|--file|--regexp=)/.test(arg));
  const opened = namesOnly ? [] : all.slice(Number(hasPattern));
  const isInPlace = /^(?:sed|perl)$/.test(program) && args.some((arg) => /^-[a-z]*i|^--in-place/.test(arg));
  if (CHANGES_ALL.test(program) || isInPlace || (program === "git" && /^(?:rm|mv)$/.test(all[0] ?? "")))
    return { opened, changed: opened };
  return {
    opened,
    changed: CHANGES_LAST.test(program) ? opened.slice(-1) : args.flatMap((arg) => /^of=(.+)/s.exec(arg)?.[1] ?? []),
  };
}

/** The files that a line's commands name, and those of them that they change. Every folder that it goes to counts. */
export function filesIn(commands: readonly SimpleCommand[], start: string): { opened: string[]; changed: string[] } {
  const files = { opened: [] as string[], changed: [] as string[] };
  const folders = [start];
  for (const { words, reads, writes } of commands) {
    const inEach = (names: readonly string[]): string[] =>
      folders.flatMap((cwd) => names.flatMap((name) => filesNamed(cwd, name)));
    const { opened, changed } = operandsOf(words);
    files.opened.push(...inEach([...opened, ...reads, ...writes]));
    files.changed.push(...inEach([...changed, ...writes]));
    if (words[0] === "cd" || words[0] === "pushd")
      folders.push(...filesNamed(folders.at(-1) ?? start, words.at(-1) ?? ""));
  }
  return files;
}
