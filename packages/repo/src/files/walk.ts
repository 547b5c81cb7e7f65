import type { Dirent } from "node:fs";
import { compareText } from "../data/values.js";
import { finding, type Diagnostic } from "../findings/diagnostics.js";
import { RenderError, attempt, orNothing } from "../findings/errors.js";
import type { Seen } from "../snapshot/types.js";
import { PACKED_MARKER } from "../state/names.js";
import { statusBehind, type Disk } from "./disk.js";
import { DEPENDENCY_FOLDERS, INSTALLED_FOLDERS, isLitter } from "./litter.js";
import { absoluteOf } from "./mounts.js";
import { childPath } from "./paths.js";
import { hasBrokenName, listFolder } from "./probe.js";

/** The file whose folder, and all below it, is one package. There, hidden files belong to the package too. */
const PACKAGE_FILE = /^SKILL\.md$/i;

/** Every file below `folder`, sorted, but for litter and an editor's hidden folders. Links are followed inside the repository. */
export function listFiles(disk: Disk, folder: string): { files: string[]; diagnostics: Diagnostic[] } {
  const files: string[] = [];
  const diagnostics: Diagnostic[] = [];
  function walk(path: string, above: string[], inPackage: boolean): void {
    const real = disk.resolve(path);
    if (!disk.hasFolder(real)) return;
    if (above.includes(real)) throw new RenderError(finding("unsafe-path.circle"));
    const entries = disk.snapshot.list(absoluteOf(disk, real));
    const takesHidden = inPackage || (path !== folder && entries.some(({ name }) => PACKAGE_FILE.test(name)));
    for (const entry of entries) {
      if (entry.name.startsWith(".") && !takesHidden && !entry.isFile()) continue;
      if (isLitter(entry.name) || INSTALLED_FOLDERS.includes(entry.name)) continue;
      const child = `${path}/${entry.name}`;
      attempt(diagnostics, child, () => {
        if (hasBrokenName(absoluteOf(disk, real), entry.name)) throw new RenderError(finding("invalid-encoding.name"));
        const isLink = entry.isSymbolicLink() || disk.plainLinkAt(`${real}/${entry.name}`) !== undefined;
        const stats = isLink ? statusBehind(disk, disk.resolve(child)) : entry;
        if (!stats) throw new RenderError(finding("dangling-link", { path: disk.resolve(child) }));
        if (stats.isDirectory()) walk(child, [...above, real], takesHidden);
        else files.push(child);
      });
    }
  }
  attempt(diagnostics, folder, () => walk(folder, [], false));
  return { files: files.sort(compareText), diagnostics };
}

export interface ListedFolder {
  /** From the walk's root, which is `.`. */
  folder: string;
  entries: readonly Dirent[];
}

/** `start` and the folders below it that `enters` admits, nearest first. Links are not followed. */
export function* walkFolders(
  root: string,
  start: string,
  enters: (path: string, name: string) => boolean,
  list: (absolute: string) => readonly Dirent[] = listFolder,
): Generator<ListedFolder> {
  const queue = [start];
  for (const folder of queue) {
    const entries = list(folder === "." ? root : `${root}/${folder}`);
    yield { folder, entries };
    for (const entry of entries) {
      if (!entry.isDirectory()) continue;
      const path = childPath(folder, entry.name);
      if (enters(path, entry.name)) queue.push(path);
    }
  }
}

/** `real` and every folder below it. */
export function walkBelow(disk: Disk, real: string): ListedFolder[] {
  const list = (absolute: string): readonly Dirent[] => orNothing(() => disk.snapshot.list(absolute)) ?? [];
  return [...walkFolders(absoluteOf(disk, real), ".", () => true, list)];
}

/**
 * The folders that are the team's own: not among the `ignored` paths, no checkout of their own and no packed plugin.
 * Every clone has the same ones. Of the hidden folders and those of dependencies, it searches only those that it `admits`.
 */
export function walkProject(
  { root, snapshot }: Seen,
  ignored: ReadonlySet<string>,
  admits: (path: string, name: string) => boolean,
): ListedFolder[] {
  const enters = (path: string, name: string): boolean =>
    !ignored.has(path) && (!(name.startsWith(".") || DEPENDENCY_FOLDERS.includes(name)) || admits(path, name));
  const ownEntries = (absolute: string): readonly Dirent[] => {
    const entries = orNothing(() => snapshot.list(absolute)) ?? [];
    return absolute !== root && entries.some(({ name }) => name === ".git" || name === PACKED_MARKER) ? [] : entries;
  };
  return Array.from(walkFolders(root, ".", enters, ownEntries), ({ folder, entries }) => ({
    folder,
    entries: ignored.size === 0 ? entries : entries.filter(({ name }) => !ignored.has(childPath(folder, name))),
  }));
}
