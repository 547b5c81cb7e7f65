import { readdirSync, type Dirent } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import { HARNESS_COPY_FOLDERS, isHarnessFolder, isRootTree, isTableRoot, userRoots } from "@ws/harnesses";
import {
  BACKUPS,
  CONFIG_FILE,
  DEPENDENCY_FOLDERS,
  INSTALLED_FOLDERS,
  absoluteOf,
  folderOf,
  hasBrokenName,
  isInertLitter,
  isInside,
  isLitter,
  isMissing,
  lstatOrNothing,
  nameOf,
  pathOf,
  plainLinkReader,
  realPathOrNothing,
  statOrNothing,
} from "@ws/repo";
import { isBuildLog } from "../team/layout.js";
import { hashUnderBrokenName } from "./broken-names.js";
import { NO_CONTENT } from "./entry.js";
import type { Scan, ScanPlace } from "./types.js";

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

export interface Walker {
  sizes: Scan["sizes"];
  /** Every root of the table and the vault. */
  project(): Found[];
  /** One path; a folder only if `withFolders`, and then all that it holds. */
  path(path: string, withFolders: boolean): Found[];
}

interface Place {
  /** Every file here is a root. */
  inTree: boolean;
  /** Inside a skill's own folder, or one that tools install into. */
  inPackage: boolean;
  inVaultSkill: boolean;
  real?: string;
  /** The folders reached through links on the way here. */
  followed: readonly string[];
}

type Kind = Pick<Dirent, "isFile" | "isDirectory" | "isSymbolicLink">;

// Links can multiply a tree, or lead to the whole disk.
const ENTRIES_BEHIND_LINKS = 100_000;
const OUTSIDE_WEIGHT = 10;
const MAX_PLAIN_HOPS = 8;
/** Copies of the project, or of its files, that no session in this project loads. */
const COPY_FOLDERS = [BACKUPS, ".ws/template-base", ...HARNESS_COPY_FOLDERS];
const PACKAGE_FILE = /^(?:SKILL\.md|package\.json|plugin\.json)$/i;
const TOP: Place = { inTree: false, inPackage: false, inVaultSkill: false, followed: [] };

/**
 * Follows links wherever a harness would, out of the project too, which no other walk in ws may. One `readdir` per
 * folder and no `stat`: a glob library would test each file against some hundred patterns.
 */
export function createWalker(
  where: ScanPlace,
  vault: string,
  isExcluded: (path: string) => boolean,
  skipped: ReadonlySet<string>,
): Walker {
  const sizes = new Map<string, number>();
  const absolute = (path: string): string => absoluteOf(where, path);
  let found: Found[] = [];
  let budget = ENTRIES_BEHIND_LINKS;
  const readPlainLink = where.isUser ? undefined : plainLinkReader(where.root);

  function isNote(path: string, name: string, place: Place): boolean {
    if (!isInside(path, vault) || isLitter(name)) return false;
    return place.inVaultSkill || (/\.md$/i.test(name) && !path.includes("/.", vault.length));
  }

  function isSkipped(path: string, name: string, place: Place): boolean {
    if (place.inPackage) return INSTALLED_FOLDERS.includes(name) || isExcluded(path);
    // Here a folder called `vendor` or `node_modules` would be loaded like any other.
    if (place.inTree || isInside(vault, path)) return isExcluded(path);
    if (isInside(path, vault)) return name === "node_modules" || name === ".git" || isExcluded(path);
    if (DEPENDENCY_FOLDERS.includes(name) || skipped.has(path)) return true;
    return COPY_FOLDERS.some((folder) => path === folder || path.endsWith(`/${folder}`)) || isExcluded(path);
  }

  function visit(path: string, name: string, kind: Kind, place: Place): void {
    if (hasBrokenName(absolute(folderOf(path)), name)) return visitUnnamed(path, place);
    const real = place.real && `${place.real}${sep}${name}`;
    if (kind.isDirectory()) {
      if (!isSkipped(path, name, place)) enter(path, { ...place, real });
      return;
    }
    const note = isNote(path, name, place);
    const isRoot = place.inTree || note || path === CONFIG_FILE || isTableRoot(path);
    if (isRoot && (isInertLitter(name) || isBuildLog(path))) return;
    const mayLeadToRoots = (): boolean =>
      isRoot ||
      isHarnessFolder(path) ||
      isInside(vault, path) ||
      (isInside(path, vault) && (place.inVaultSkill || !path.includes("/.", vault.length)));
    const plainLink = readPlainLink && mayLeadToRoots() ? readPlainLink(real ?? absolute(path)) : undefined;
    if (kind.isSymbolicLink() || plainLink !== undefined) {
      if (mayLeadToRoots() && !isSkipped(path, name, place))
        follow(
          { path, isLink: true, isNote: note || isInside(path, vault), plainLink },
          real ?? absolute(path),
          place,
          isRoot,
        );
    } else if (isRoot && !isExcluded(path)) {
      found.push({
        path,
        isLink: false,
        real,
        isNote: note,
        noContent: kind.isFile() ? undefined : NO_CONTENT.special,
      });
    }
  }

  function visitUnnamed(path: string, place: Place): void {
    const counts = (inner: string): boolean =>
      place.inTree || isTableRoot(inner) || isNote(inner, nameOf(inner), place);
    const noContent = isExcluded(path) ? undefined : hashUnderBrokenName(where, path, counts);
    if (noContent) found.push({ path, isLink: false, isNote: false, noContent });
  }

  /** Where a link leads, through any further ones that are files. */
  function behindPlainLinks(at: string, hops = 0): string {
    const text = hops < MAX_PLAIN_HOPS ? readPlainLink?.(at) : undefined;
    return text === undefined ? at : behindPlainLinks(resolve(dirname(at), text), hops + 1);
  }

  function follow(link: Found, at: string, place: Place, isRoot: boolean): void {
    const { path } = link;
    const target = behindPlainLinks(at);
    const stats = statOrNothing(target);
    const real = stats && realPathOrNothing(target);
    if (stats?.isFile() && !isRoot) return;
    link.real = real;
    found.push(link);
    if (!stats || !real) link.noContent = NO_CONTENT.dangling;
    else if (!stats.isDirectory()) link.noContent = stats.isFile() ? undefined : NO_CONTENT.special;
    else {
      if (!place.followed.includes(real)) enter(path, { ...place, real, followed: [...place.followed, real] });
      link.noContent = budget < 0 ? NO_CONTENT.tooLarge : NO_CONTENT.folder;
    }
  }

  function enter(folder: string, above: Place): void {
    if (above.real && budget < 0) return;
    const inTree = above.inTree || (folder !== "" && isRootTree(folder));
    let entries: Dirent[];
    try {
      entries = readdirSync(above.real ?? absolute(folder), { withFileTypes: true });
    } catch (error) {
      if (folder === "") throw error;
      if (!isMissing(error) && (inTree || isHarnessFolder(folder) || isInside(folder, vault))) {
        found.push({ path: folder, isLink: false, isNote: false, noContent: NO_CONTENT.unreadable });
      }
      return;
    }
    if (above.real) budget -= entries.length * (pathOf(where, above.real) === undefined ? OUTSIDE_WEIGHT : 1);
    if (!inTree && !isHarnessFolder(folder) && !isInside(folder, vault) && !isInside(vault, folder))
      sizes.set(folder, entries.length);
    const holds = (pattern: RegExp): boolean => entries.some(({ name }) => pattern.test(name));
    const inVaultSkill = above.inVaultSkill || (folder !== vault && isInside(folder, vault) && holds(/^SKILL\.md$/i));
    const inPackage = above.inPackage || inVaultSkill || (above.inTree && holds(PACKAGE_FILE));
    const place = { ...above, inTree, inPackage, inVaultSkill };
    for (const entry of entries)
      visit(folder === "" ? entry.name : `${folder}/${entry.name}`, entry.name, entry, place);
  }

  function collect(work: () => void): Found[] {
    found = [];
    work();
    return found;
  }

  function visitPath(path: string, withFolders: boolean): void {
    const kind = lstatOrNothing(absolute(path));
    if (!kind || isExcluded(path)) return;
    if (!withFolders && statOrNothing(absolute(path))?.isDirectory()) return;
    const slash = path.lastIndexOf("/");
    const folder = path.slice(0, Math.max(slash, 0));
    const real = realPathOrNothing(absolute(folder));
    const isLinked = real !== undefined && pathOf(where, real) !== folder;
    visit(path, path.slice(slash + 1), kind, { ...TOP, inTree: true, real: isLinked ? real : undefined });
  }

  /** The home folder is never searched: only the places that a harness is known to read. */
  function visitUserPlaces(): void {
    for (const path of [CONFIG_FILE, vault]) {
      const kind = lstatOrNothing(absolute(path));
      if (kind) visit(path, nameOf(path), kind, TOP);
    }
    for (const path of userRoots().map((root) => root.path)) visitPath(path, true);
  }

  return {
    sizes,
    project: () => collect(() => (where.isUser ? visitUserPlaces() : enter("", TOP))),
    path: (path, withFolders) => collect(() => visitPath(path, withFolders)),
  };
}
