import { dirname, posix } from "node:path";
import {
  CONFIG_FILE,
  DEPENDENCY_FOLDERS,
  ELSEWHERE,
  INSTALLED_FOLDERS,
  absoluteOf,
  childPath,
  folderOf,
  foldersAbove,
  isInside,
  isLitter,
  listIgnored,
  lstatOrNothing,
  nameOf,
  openDisk,
  realPathSoFar,
  statOrNothing,
  unlessFaulty,
  walkFolders,
  type Disk,
} from "@ws/repo";
import { SKILL_FILE, isGlob, openMirrorList, type Workspace } from "@ws/workspace";
import picomatch from "picomatch";

/** What `--watch` looks after. All paths are absolute. */
export interface Watched {
  /** Each file that a publish starts from, with a text that changes whenever the file does. */
  files: Map<string, string>;
  /** The folders in which one of those could change or appear. A folder that is made anew has another text. */
  folders: Map<string, string>;
}

/** A place to search, with the paths below it that count. */
interface Search {
  start: string;
  enters: (path: string, name: string) => boolean;
  takes: (path: string) => boolean;
}

const STATE_FOLDER = ".ws";

function everythingAt(start: string, excludes: (path: string) => boolean = () => false): Search {
  return {
    start,
    enters: (path, name) => !INSTALLED_FOLDERS.includes(name) && !excludes(path),
    takes: (path) => !excludes(path),
  };
}

function vaultSearch(vault: string): Search {
  // Editors keep their own state in hidden folders at the top of the vault.
  return everythingAt(vault, (path) => folderOf(path) === vault && nameOf(path).startsWith("."));
}

function mirrorSearches({ root, mounts, config: { mirror = [] } }: Workspace): Search[] {
  const list = openMirrorList(mirror);
  const entries = mirror.filter((entry) => !entry.startsWith("!"));
  const ignored = !mounts && entries.some(isGlob) ? listIgnored(root) : undefined;
  const isPassedOver = (path: string): boolean => ignored?.has(path) === true || list.excludes(path);
  return entries.flatMap((entry) => {
    if (!isGlob(entry)) return everythingAt(entry, list.excludes);
    const { base, glob } = picomatch.scan(entry);
    const mounted = (mounts ?? []).map(({ path }) => path).filter((path) => base === "" || isInside(path, base));
    // Only `**` and braces match across folders. Below that depth, a glob takes what is in a folder that it matches.
    const depth = /\*\*|\{/.test(glob) ? Infinity : entry.split("/").length;
    const enters = (path: string, name: string): boolean =>
      !isPassedOver(path) &&
      (list.has(path)
        ? !INSTALLED_FOLDERS.includes(name)
        : path.split("/").length < depth && !DEPENDENCY_FOLDERS.includes(name));
    return [base || ".", ...mounted].map((start) => ({
      start,
      enters,
      takes: (path: string) => !isPassedOver(path) && list.has(path),
    }));
  });
}

/** Adds the folder, or the nearest one above it that exists, in which it would appear. */
function addFolder(watched: Watched, absolute: string): void {
  const stats = statOrNothing(absolute);
  if (stats?.isDirectory())
    watched.folders.set(realPathSoFar(absolute), `${stats.ino} ${stats.birthtimeMs || stats.ctimeMs}`);
  else if (dirname(absolute) !== absolute) addFolder(watched, dirname(absolute));
}

function addFile(watched: Watched, absolute: string): void {
  const stats = statOrNothing(absolute) ?? lstatOrNothing(absolute);
  if (stats) watched.files.set(absolute, `${stats.ino} ${stats.size} ${stats.ctimeMs}`);
}

/** Adds the folders in which `path`, or a folder above it, could be replaced. Outside the workspace that is only its own. */
function addWayTo(watched: Watched, disk: Disk, path: string): void {
  if (path === ".") return;
  const steps = isInside(path, ELSEWHERE) ? [path] : [path, ...foldersAbove(path)];
  for (const step of steps) addFolder(watched, dirname(absoluteOf(disk, step)));
}

/** `above` holds the real folders that links have led through, so that a circle ends. */
function addSearch(watched: Watched, disk: Disk, search: Search, above: readonly string[] = []): void {
  const { start, enters, takes } = search;
  if (isInside(start, STATE_FOLDER)) return;
  // The publish reports a link that ws does not follow.
  const real = unlessFaulty(() => disk.resolve(start));
  for (const path of [start, real ?? start]) addWayTo(watched, disk, path);
  const top = absoluteOf(disk, start);
  if (real === undefined || !statOrNothing(top)?.isDirectory()) return takes(start) ? addFile(watched, top) : undefined;
  if (above.includes(real)) return;

  const pathOf = (below: string): string => posix.join(start, below);
  const isEntered = (below: string, name: string): boolean =>
    pathOf(below) !== STATE_FOLDER && enters(pathOf(below), name);
  for (const { folder, entries } of walkFolders(top, ".", isEntered)) {
    addFolder(watched, `${top}/${folder}`);
    for (const entry of entries.filter((one) => !one.isDirectory() && !isLitter(one.name))) {
      const path = childPath(pathOf(folder), entry.name);
      if (entry.isSymbolicLink() && (takes(path) || enters(path, entry.name)))
        addSearch(watched, disk, { ...search, start: path }, [...above, real]);
      else if (takes(path)) addFile(watched, absoluteOf(disk, path));
      // A skill brings the files beside it, whether or not a glob names them.
      if (SKILL_FILE.test(path) && takes(path) && !takes(folderOf(path)))
        addSearch(watched, disk, everythingAt(folderOf(path)), above);
    }
  }
}

/** Finds `ws.yaml`, the vault and the mirrored files as they are now. */
export function findWatched(workspace: Workspace): Watched {
  const watched: Watched = { files: new Map(), folders: new Map() };
  const disk = openDisk(workspace);
  for (const search of [everythingAt(CONFIG_FILE), vaultSearch(workspace.config.vault), ...mirrorSearches(workspace)])
    addSearch(watched, disk, search);
  return watched;
}
