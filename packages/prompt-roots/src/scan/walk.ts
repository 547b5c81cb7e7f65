// Follows links wherever a harness would, out of the project too, which no other walk in ws may. One listing for each
// folder and no status: a glob library would test each file against some hundred patterns.
import type { Dirent } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { isHarnessFolder, isRootTree, isTableRoot, userRoots } from "@ws/harnesses";
import {
  CONFIG_FILE,
  absoluteOf,
  childPath,
  folderOf,
  hasBrokenName,
  isInertLitter,
  isInside,
  isMissing,
  nameOf,
  orNothing,
  pathOf,
  plainLinkReader,
  realPathOrNothing,
  type PlainLinkReader,
  type Snapshot,
} from "@ws/repo";
import { isBuildLog } from "../team/layout.js";
import { hashUnderBrokenName } from "./broken-names.js";
import { NO_CONTENT } from "./entry.js";
import type { ScanPlace } from "./types.js";
import { isNote, isSkipped, mayLeadToRoots, placeWithin, TOP, type Place, type WalkRules } from "./walk-rules.js";

/** A root that the walk came upon. Nothing has been opened. */
export interface Found {
  path: string;
  /** Why there is nothing to read; absent for a regular file. */
  noContent?: string;
  isLink: boolean;
  /** The absolute path with links resolved, where that is another one. */
  real?: string;
  isNote: boolean;
  /** For a link that git has checked out as a file. */
  plainLink?: string;
}

export interface Walk extends WalkRules {
  where: ScanPlace;
  snapshot: Snapshot;
  readPlainLink: PlainLinkReader | undefined;
  /** How many entries each folder has, of those outside the vault and the harnesses' own. */
  sizes: Map<string, number>;
  /** How many more entries it will list behind links. */
  budget: number;
}

type Kind = Pick<Dirent, "isFile" | "isDirectory" | "isSymbolicLink">;

// Links can multiply a tree, or lead to the whole disk.
const ENTRIES_BEHIND_LINKS = 100_000;
const OUTSIDE_WEIGHT = 10;
const MAX_PLAIN_HOPS = 8;

export function startWalk(where: ScanPlace, snapshot: Snapshot, rules: WalkRules): Walk {
  const readPlainLink = where.isUser ? undefined : plainLinkReader(where.root);
  return { ...rules, where, snapshot, readPlainLink, sizes: new Map(), budget: ENTRIES_BEHIND_LINKS };
}

function visitUnnamed(walk: Walk, path: string, place: Place, found: Found[]): void {
  const counts = (inner: string): boolean =>
    place.inTree || isTableRoot(inner) || isNote(walk, inner, nameOf(inner), place);
  const noContent = walk.isExcluded(path) ? undefined : hashUnderBrokenName(walk.where, path, counts);
  if (noContent) found.push({ path, isLink: false, isNote: false, noContent });
}

/** Where a link leads, through any further ones that are files. */
function behindPlainLinks(walk: Walk, at: string, hops = 0): string {
  const text = hops < MAX_PLAIN_HOPS ? walk.readPlainLink?.(at) : undefined;
  return text === undefined ? at : behindPlainLinks(walk, resolve(dirname(at), text), hops + 1);
}

function visitLink(walk: Walk, link: Found & { at: string; isRoot: boolean }, place: Place, found: Found[]): void {
  const { at, isRoot, ...root } = link;
  const target = behindPlainLinks(walk, at);
  const stats = orNothing(() => walk.snapshot.statusBehindLinks(target));
  const real = stats && realPathOrNothing(target);
  if (stats?.isFile() && !isRoot) return;
  root.real = real;
  found.push(root);
  if (!stats || !real) root.noContent = NO_CONTENT.dangling;
  else if (!stats.isDirectory()) root.noContent = stats.isFile() ? undefined : NO_CONTENT.special;
  else {
    if (!place.followed.includes(real))
      visitFolder(walk, root.path, { ...place, real, followed: [...place.followed, real] }, found);
    root.noContent = walk.budget < 0 ? NO_CONTENT.tooLarge : NO_CONTENT.folder;
  }
}

function visit(walk: Walk, path: string, name: string, kind: Kind, place: Place, found: Found[]): void {
  if (name.includes("\ufffd") && hasBrokenName(absoluteOf(walk.where, folderOf(path)), name))
    return visitUnnamed(walk, path, place, found);
  const real = place.real && `${place.real}${sep}${name}`;
  if (kind.isDirectory()) {
    if (!isSkipped(walk, path, name, place)) visitFolder(walk, path, { ...place, real }, found);
    return;
  }
  const note = isNote(walk, path, name, place);
  const isRoot = place.inTree || note || path === CONFIG_FILE || isTableRoot(path);
  if (isRoot && (isInertLitter(name) || isBuildLog(path))) return;
  const mayBeLink = (kind.isSymbolicLink() || walk.readPlainLink) && (isRoot || mayLeadToRoots(walk, path, place));
  const at = mayBeLink ? (real ?? absoluteOf(walk.where, path)) : undefined;
  const plainLink = at === undefined ? undefined : walk.readPlainLink?.(at);
  if (kind.isSymbolicLink() || plainLink !== undefined) {
    if (at === undefined || isSkipped(walk, path, name, place)) return;
    visitLink(
      walk,
      { path, isLink: true, isNote: note || isInside(path, walk.vault), plainLink, at, isRoot },
      place,
      found,
    );
  } else if (isRoot && !walk.isExcluded(path)) {
    found.push({ path, isLink: false, real, isNote: note, noContent: kind.isFile() ? undefined : NO_CONTENT.special });
  }
}

function visitFolder(walk: Walk, folder: string, above: Place, found: Found[]): void {
  const { where, vault } = walk;
  if (above.real && walk.budget < 0) return;
  const inTree = above.inTree || (folder !== "" && isRootTree(folder));
  const holdsRoots = inTree || isHarnessFolder(folder) || isInside(folder, vault);
  let entries: readonly Dirent[];
  try {
    entries = walk.snapshot.list(above.real ?? absoluteOf(where, folder));
  } catch (error) {
    if (folder === "") throw error;
    if (holdsRoots && !isMissing(error))
      found.push({ path: folder, isLink: false, isNote: false, noContent: NO_CONTENT.unreadable });
    return;
  }
  if (above.real) walk.budget -= entries.length * (pathOf(where, above.real) === undefined ? OUTSIDE_WEIGHT : 1);
  if (!holdsRoots && !isInside(vault, folder)) walk.sizes.set(folder, entries.length);
  const place = { ...placeWithin(walk, folder, entries, above), inTree };
  for (const entry of entries) visit(walk, childPath(folder, entry.name), entry.name, entry, place, found);
}

const statusOf = ({ where, snapshot }: Walk, path: string): Kind | undefined =>
  orNothing(() => snapshot.status(absoluteOf(where, path)));

/** One path as a root. A folder counts only `withFolders`, and then with all that it holds. */
export function walkPath(walk: Walk, path: string, withFolders: boolean): Found[] {
  const { where, snapshot } = walk;
  const kind = statusOf(walk, path);
  if (!kind || walk.isExcluded(path)) return [];
  if (!withFolders && orNothing(() => snapshot.statusBehindLinks(absoluteOf(where, path)))?.isDirectory()) return [];
  const folder = path.slice(0, Math.max(path.lastIndexOf("/"), 0));
  const real = realPathOrNothing(absoluteOf(where, folder));
  const isLinked = real !== undefined && pathOf(where, real) !== folder;
  const found: Found[] = [];
  visit(walk, path, nameOf(path), kind, { ...TOP, inTree: true, real: isLinked ? real : undefined }, found);
  return found;
}

/** Every root of the table and the vault. The home folder is never searched, but for the places that a harness reads. */
export function walkAll(walk: Walk): Found[] {
  const found: Found[] = [];
  if (!walk.where.isUser) {
    visitFolder(walk, "", TOP, found);
    return found;
  }
  for (const path of [CONFIG_FILE, walk.vault]) {
    const kind = statusOf(walk, path);
    if (kind) visit(walk, path, nameOf(path), kind, TOP, found);
  }
  return [...found, ...userRoots().flatMap(({ path }) => walkPath(walk, path, true))];
}
