import { join } from "node:path";
import {
  asRooted,
  errorCode,
  finding,
  lstatOrNothing,
  openDisk,
  prepareStateFolder,
  quote,
  withLockOf,
  type Rooted,
} from "@ws/repo";
import { PromptRootsError } from "./error.js";

/** Runs `work` under the lock that a publish holds too. */
export function withBaselineLock<T>(root: string | Rooted, work: () => T): T {
  requireInside(root, ".ws/workspace.lock/any");
  return withLockOf(asRooted(root), () => {
    prepareDataFolder(root);
    return work();
  });
}

export function prepareDataFolder(root: string | Rooted): void {
  requireInside(root, ".ws/.gitignore");
  prepareStateFolder(openDisk(root));
}

/** Refuses a path whose folder, through links, lies outside the project. */
export function requireInside(root: string | Rooted, path: string): void {
  try {
    openDisk(root).resolveFolderOf(path);
  } catch (cause) {
    if (errorCode(cause) !== "unsafe-path") throw cause;
    throw new PromptRootsError(finding("unsafe-path.leads-out", { path: quote(path) }), { cause });
  }
}

export function requireNoLink(root: string, path: string): void {
  if (!lstatOrNothing(join(root, path))?.isSymbolicLink()) return;
  throw new PromptRootsError(finding("unsafe-path.is-link", { path: quote(path) }));
}
