import { join } from "node:path";

import { remembered } from "../data/values.js";
import type { Seen } from "../snapshot/types.js";
import { childPath, folderOf, relativePath } from "./paths.js";
import { peekText } from "./probe.js";
import { findRoot, homeFolder } from "./root.js";

// An `import` of a CommonJS package makes Node load a parser for its exports, which takes as long as Node's own start.
// eslint-disable-next-line @typescript-eslint/no-require-imports
const loadIgnore = (): typeof import("ignore") => require("ignore") as typeof import("ignore");

/** The line of a `.gitignore` that decides about a path. */
export interface IgnoreRule {
  /** From the folder that was asked about. */
  file: string;
  pattern: string;
  /** False for a line with `!`. */
  ignores: boolean;
}

/**
 * Reads the `.gitignore` files from the top of the checkout downwards. Unlike git's own answer, this one is the same on
 * every machine, and holds for a path that does not exist yet. It knows nothing of what is tracked.
 */
export function openIgnoreRules(
  { root, snapshot }: Seen,
  { ignoresCase }: { ignoresCase: boolean },
): (path: string) => IgnoreRule | undefined {
  const top = findRoot(root, [".git"], homeFolder()) ?? root;
  const prefix = relativePath(top, root);
  const rulesIn = remembered((folder) => {
    if (!snapshot.entry(join(top, folder), ".gitignore")) return undefined;
    const file = join(top, folder, ".gitignore");
    snapshot.willRead(file);
    const text = peekText(file);
    return text ? loadIgnore()({ allowRelativePaths: true, ignorecase: ignoresCase }).add(text) : undefined;
  });

  /** The folder and those above it, as far as they have rules, nearest first. */
  const ruledFolders = remembered((folder): string[] => {
    if (folder === ".") return rulesIn("") ? [""] : [];
    const above = ruledFolders(folderOf(folder));
    return rulesIn(folder) ? [folder, ...above] : above;
  });

  function nearestRule(path: string, ending: string): IgnoreRule | undefined {
    for (const folder of ruledFolders(folderOf(path))) {
      const verdict = rulesIn(folder)?.test(path.slice(folder === "" ? 0 : folder.length + 1) + ending);
      if (!verdict?.ignored && !verdict?.unignored) continue;
      const file = relativePath(root, join(top, folder, ".gitignore"));
      return { file, pattern: verdict.rule?.pattern ?? "", ignores: verdict.ignored };
    }
    return undefined;
  }

  // Nothing below an ignored folder can be taken back in. The workspace's own folder is never taken for ignored.
  const ruleForFolder = remembered((folder): IgnoreRule | undefined => {
    if (folder === "." || folder === prefix) return undefined;
    const rule = ruleForFolder(folderOf(folder)) ?? nearestRule(folder, "/");
    return rule?.ignores ? rule : undefined;
  });
  const isAdrift = prefix !== "" && nearestRule(prefix, "/")?.ignores === true;
  return (path) => {
    const fromTop = childPath(prefix, path);
    const rule = ruleForFolder(folderOf(fromTop)) ?? nearestRule(fromTop, "");
    return isAdrift && rule?.file.startsWith("../") ? undefined : rule;
  };
}
