// Where the search for roots goes, by a path and by what lies above it.
import type { Dirent } from "node:fs";
import { HARNESS_COPY_FOLDERS, isHarnessFolder } from "@ws/harnesses";
import { BACKUPS, DEPENDENCY_FOLDERS, INSTALLED_FOLDERS, isInside, isLitter } from "@ws/repo";

export interface WalkRules {
  vault: string;
  isExcluded: (path: string) => boolean;
  /** Folders that the search leaves out. */
  skipped: ReadonlySet<string>;
}

export interface Place {
  /** Every file here is a root. */
  inTree: boolean;
  /** Inside a skill's own folder, or one that tools install into. */
  inPackage: boolean;
  inVaultSkill: boolean;
  real?: string;
  /** The folders reached through links on the way here. */
  followed: readonly string[];
}

/** Copies of the project, or of its files, that no session in this project loads. */
const COPY_FOLDERS = [BACKUPS, ".ws/template-base", ...HARNESS_COPY_FOLDERS];
const PACKAGE_FILE = /^(?:SKILL\.md|package\.json|plugin\.json)$/i;

export const TOP: Place = { inTree: false, inPackage: false, inVaultSkill: false, followed: [] };

export function isNote({ vault }: WalkRules, path: string, name: string, place: Place): boolean {
  if (!isInside(path, vault) || isLitter(name)) return false;
  return place.inVaultSkill || (/\.md$/i.test(name) && !path.includes("/.", vault.length));
}

export function isSkipped(
  { vault, isExcluded, skipped }: WalkRules,
  path: string,
  name: string,
  place: Place,
): boolean {
  if (place.inPackage) return INSTALLED_FOLDERS.includes(name) || isExcluded(path);
  // Here a folder called `vendor` or `node_modules` would be loaded like any other.
  if (place.inTree || isInside(vault, path)) return isExcluded(path);
  if (isInside(path, vault)) return name === "node_modules" || name === ".git" || isExcluded(path);
  if (DEPENDENCY_FOLDERS.includes(name) || skipped.has(path)) return true;
  return COPY_FOLDERS.some((folder) => path === folder || path.endsWith(`/${folder}`)) || isExcluded(path);
}

/** For a link that is no root by its own name. */
export function mayLeadToRoots({ vault }: WalkRules, path: string, place: Place): boolean {
  if (isHarnessFolder(path) || isInside(vault, path)) return true;
  return isInside(path, vault) && (place.inVaultSkill || !path.includes("/.", vault.length));
}

/** The place of what a folder holds. */
export function placeWithin({ vault }: WalkRules, folder: string, entries: readonly Dirent[], above: Place): Place {
  const holds = (pattern: RegExp): boolean => entries.some(({ name }) => pattern.test(name));
  const inVaultSkill = above.inVaultSkill || (folder !== vault && isInside(folder, vault) && holds(/^SKILL\.md$/i));
  return {
    ...above,
    inVaultSkill,
    inPackage: above.inPackage || inVaultSkill || (above.inTree && holds(PACKAGE_FILE)),
  };
}
