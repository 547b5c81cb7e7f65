// Git is the team's baseline: what a commit has, the team has had the chance to review.
import { join } from "node:path";
import { isTableRoot } from "@ws/harnesses";
import {
  askGit,
  BASELINE_FILE,
  childPath,
  commitSnapshot,
  folderOf,
  isAmong,
  isSubmoduleMode,
  listNotCheckedOut,
  lstatOrNothing,
  nameOf,
  once,
  openCommit,
  openDisk,
  openTree,
  type Commit,
} from "@ws/repo";
import { entryOf, hashLinkText, NO_CONTENT, type Entry } from "../scan/entry.js";
import type { Scan } from "../scan/types.js";
import type { RootSettings } from "../settings.js";
import type { Committed } from "./committed.js";
import type { State } from "./state.js";

const MARKERS: readonly string[] = Object.values(NO_CONTENT);

/** The entries that these roots would have if the files were as in `commit`. Undefined for one that is not there. */
function entriesIn(commit: Commit, scan: Scan, paths: readonly string[]): Map<string, Entry | undefined> {
  const submodules = new Set([...commit.files].flatMap(([path, { mode }]) => (isSubmoduleMode(mode) ? path : [])));
  const tree = openTree(openDisk({ root: scan.where.root, snapshot: commitSnapshot(scan.where.root, commit) }));
  commit.load(paths.flatMap((path) => [path, scan.roots.get(path)?.real ?? path]));
  function entryAt(path: string): Entry | undefined {
    const found = scan.roots.get(path);
    // Another repository answers for what is in a submodule, and nobody for what a link leads to outside.
    if (isAmong(submodules, found?.real ?? path)) return found?.entry;
    const place = childPath(tree.real(folderOf(path)) ?? "..", nameOf(path));
    const link = tree.isLink(path) ? hashLinkText(String(commit.read(place))) : undefined;
    const bytes = tree.read(path);
    if (bytes) return { ...entryOf(path, bytes), ...(link && { link }) };
    const isAsFound =
      found && (found.outside ?? MARKERS.includes(found.entry.hash)) && (link ?? tree.real(path) === undefined);
    if (isAsFound) return { ...found.entry, link };
    return link === undefined ? undefined : { hash: NO_CONTENT.dangling, link };
  }
  return new Map(paths.map((path) => [path, entryAt(path)]));
}

/** The roots as the last commit has them. With `needs`, only if it holds that file. */
export function stateAtHead(scan: Scan, settings: RootSettings, needs?: string): State | undefined {
  const { root } = scan.where;
  const commit = needs === undefined || lstatOrNothing(join(root, needs)) ? openCommit(root, "HEAD") : undefined;
  if (!commit || (needs !== undefined && !commit.files.has(needs))) return undefined;
  const absent = once(() => listNotCheckedOut(root));
  const isGone = (path: string): boolean =>
    isTableRoot(path) && !scan.roots.has(path) && !lstatOrNothing(join(root, path)) && !isAmong(absent(), path);
  const entries = entriesIn(commit, scan, [...scan.roots.keys(), ...[...commit.files.keys()].filter(isGone)]);
  return { settings, entries: new Map([...entries].flatMap(([path, entry]) => (entry ? [[path, entry]] : []))) };
}

/** These roots as they came from upstream: from the branch that this one follows, or else from the remote's main one. */
export function stateUpstream(scan: Scan, settings: RootSettings, paths: readonly string[]): State | undefined {
  const { root } = scan.where;
  const baseWith = (branch: string): string | undefined =>
    askGit(root, ["merge-base", "HEAD", branch], { timeoutMs: 2000 })?.toString().trim();
  const pulled = baseWith("@{upstream}") ?? baseWith("origin/HEAD");
  const commit = pulled && openCommit(root, pulled);
  const entries = commit ? [...entriesIn(commit, scan, paths)] : undefined;
  return entries && { settings, entries: new Map(entries.flatMap(([path, entry]) => (entry ? [[path, entry]] : []))) };
}

/** A team keeps a committed baseline only if it has one, in the working tree or in the last commit. */
export function keepsBaseline(root: string, { id }: Committed, env?: NodeJS.ProcessEnv): boolean {
  return (
    id !== "" ||
    lstatOrNothing(join(root, BASELINE_FILE)) !== undefined ||
    askGit(root, ["cat-file", "-e", `HEAD:./${BASELINE_FILE}`], { env }) !== undefined
  );
}
