import { join, posix } from "node:path";
import type { Ignore } from "ignore";
import { decodeLeniently, foldersAbove, isAmongIgnored, listIgnored, readDataFile } from "@ws/repo";
import { loadIgnore } from "./lazy.js";

/** Personal by convention, whether or not this repository ignores them. */
const PERSONAL_FILE = /(?:^|\/)(?:[^/]+\.local\.(?:md|json)|\.env)$/i;

/** Asks git once, as only it knows what is tracked and what the user ignores globally. Without git, reads `.gitignore`. */
export function ignoredTest(root: string, env?: NodeJS.ProcessEnv): (path: string) => boolean {
  const ignored = listIgnored(root, env);
  return ignored ? (path) => isAmongIgnored(ignored, path) : ignoreFileTest(root);
}

function ignoreFileTest(root: string): (path: string) => boolean {
  const rules = new Map<string, Ignore | undefined>();
  const rulesIn = (folder: string): Ignore | undefined => {
    if (!rules.has(folder)) rules.set(folder, readRules(join(root, folder, ".gitignore")));
    return rules.get(folder);
  };
  return (path) => {
    for (const folder of ["", ...foldersAbove(path)].reverse()) {
      const verdict = rulesIn(folder)?.test(folder === "" ? path : posix.relative(folder, path));
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return PERSONAL_FILE.test(path);
  };
}

function readRules(path: string): Ignore | undefined {
  let text: string;
  try {
    text = decodeLeniently(readDataFile(path));
  } catch {
    return undefined;
  }
  return loadIgnore()({ allowRelativePaths: true }).add(text);
}
