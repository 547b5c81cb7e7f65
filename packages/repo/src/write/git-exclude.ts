import { dirname, resolve } from "node:path";
import { writeFileSafely } from "@ws/appdata";
import { compareText } from "../data/values.js";
import { sha256 } from "../files/hash.js";
import { relativePath } from "../files/paths.js";
import { readStart } from "../files/probe.js";
import { requireGit } from "../git.js";

// Git's own list of what to ignore in one clone. Unlike a .gitignore, a change to it does not show in `git status`.

/** One workspace's lines in that list. */
export interface Exclusions {
  /** From the workspace's root. */
  paths: string[];
  set(paths: readonly string[]): void;
}

const toPattern = (path: string): string => `/${path.replace(/[\\*?[ ]/g, "\\$&")}`;
const toPath = (pattern: string): string => pattern.slice(1).replace(/\\(.)/g, "$1");

const HEADINGS = { outputs: "the outputs of notes that git ignores", notes: "notes made from files that git ignores" };

/** Outside a checkout it holds nothing, and takes nothing. */
export function openExclusions(root: string, list: keyof typeof HEADINGS): Exclusions {
  const answer = requireGit(root, ["rev-parse", "--git-path", "info/exclude", "--git-dir", "--show-prefix"]);
  const [listed, gitFolder = "", prefix = ""] = answer?.toString().split("\n") ?? [];
  if (listed === undefined) return { paths: [], set: () => {} };
  const file = resolve(root, listed);
  // All worktrees of a clone share the list.
  const owner = sha256(`${relativePath(dirname(file), resolve(root, gitFolder))} ${prefix}`).slice(0, 8);
  const [begin, end] = [`# ws ${owner}: ${HEADINGS[list]}`, `# ws ${owner}: end`];
  const block = new RegExp(`^${begin}\\r?\\n([^]*?)^${end}(?:\\r?\\n|$)`, "m");
  // Latin-1 keeps every other line's bytes.
  const read = (): string => readStart(file)?.toString("latin1") ?? "";
  const lines = Buffer.from(block.exec(read())?.[1] ?? "", "latin1")
    .toString()
    .split(/\r?\n/)
    .filter(Boolean);
  return {
    paths: lines.map((line) => toPath(line).slice(prefix.length)),
    set(paths) {
      const before = read();
      const own = [begin, ...paths.map((path) => toPattern(prefix + path)).sort(compareText), end];
      const text = paths.length > 0 ? Buffer.from(`${own.join("\n")}\n`).toString("latin1") : "";
      const separator = text === "" || before === "" || before.endsWith("\n") ? "" : "\n";
      const after = block.test(before) ? before.replace(block, () => text) : before + separator + text;
      if (after !== before) writeFileSafely(file, Buffer.from(after, "latin1"));
    },
  };
}
