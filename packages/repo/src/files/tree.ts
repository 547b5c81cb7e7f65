import type { Dirent } from "node:fs";
import { dirname, isAbsolute, posix, resolve } from "node:path";
import { compareText, groupBy, once, remembered, unique } from "../data/values.js";
import { orNothing, unlessFaulty } from "../findings/errors.js";
import { LIMITS } from "../findings/limits.js";
import { LIVE, takeSnapshot } from "../snapshot/snapshot.js";
import { statusAt, type Disk } from "./disk.js";
import { resolveInside } from "./foreign-paths.js";
import { INSTALLED_FOLDERS } from "./litter.js";
import { ELSEWHERE, absoluteOf, canonicalPath, pathOf } from "./mounts.js";
import { childPath, folderOf, foldersAbove, nameOf, relativePath } from "./paths.js";

/** What stands at a path once some changes are made: bytes, a symbolic link, or nothing. */
export type Planned = Buffer | { link: string } | null;

/** A repository's files as a program would find them, on disk or as planned. Paths are relative, with `/`. */
export interface Tree {
  /** `path` with every link followed. Undefined when a link leaves the repository, or leads in a circle. */
  real: (path: string) => string | undefined;
  /** With links followed. What lies outside the repository, or is no regular file, counts as absent. */
  kindOf: (path: string) => "file" | "folder" | undefined;
  isLink: (path: string) => boolean;
  /** The names in a folder, sorted. */
  list: (folder: string) => readonly string[];
  read: (path: string) => Buffer | undefined;
  /** The same tree with these changes on top. Their paths have no link above the last step. */
  with: (changes: ReadonlyMap<string, Planned>) => Tree;
}

type Node = "file" | "folder" | { link: string };

/** Reads by real path. The disk is one, and so is a set of changes on top of another. */
interface Layer {
  node: (path: string) => Node | undefined;
  /** At least the names of the folder's nodes. */
  names: (folder: string) => readonly string[];
  bytes: (path: string) => Buffer | undefined;
}

function diskLayer(disk: Disk): Layer {
  // A tree shows one moment, even of a disk that is being written to.
  const snapshot = disk.snapshot === LIVE ? takeSnapshot() : disk.snapshot;

  function nodeOf(path: string, entry: Pick<Dirent, "isDirectory" | "isFile" | "isSymbolicLink">): Node | undefined {
    const wayTo = (target: string): Node => ({ link: posix.relative(`/${folderOf(path)}`, `/${target}`) || "." });
    if (canonicalPath(disk, path) !== path) return wayTo(canonicalPath(disk, path));
    if (entry.isDirectory()) return "folder";
    if (entry.isFile()) {
      const link = disk.plainLinkAt(path);
      return link === undefined ? "file" : { link };
    }
    if (!entry.isSymbolicLink()) return undefined;
    const target = orNothing(() => snapshot.linkText(absoluteOf(disk, path)));
    if (target === undefined) return undefined;
    const folder = dirname(absoluteOf(disk, path));
    if (disk.mounts) return wayTo(pathOf(disk, resolve(folder, target)) ?? "");
    return { link: isAbsolute(target) ? relativePath(folder, target) : target };
  }

  const mounted = disk.mounts ? [ELSEWHERE, ...disk.mounts.map(({ path }) => path)] : [];
  const aboveMounts = mounted.flatMap(foldersAbove);

  function node(path: string): Node | undefined {
    if (aboveMounts.includes(path)) return "folder";
    const mount = mounted.includes(path) ? statusAt(disk, path) : undefined;
    const entry = mount ?? snapshot.entry(absoluteOf(disk, folderOf(path)), nameOf(path));
    return entry && nodeOf(path, entry);
  }

  function names(folder: string): string[] {
    const listed = orNothing(() => snapshot.list(absoluteOf(disk, folder)))?.map(({ name }) => name) ?? [];
    const others = [...mounted, ...aboveMounts].filter((path) => folderOf(path) === folder).map(nameOf);
    return others.length > 0 ? unique([...listed, ...others]) : listed;
  }

  // A harness gets nothing from a file that cannot be read either.
  const bytes = (path: string): Buffer | undefined =>
    disk.seen(path) ?? unlessFaulty(() => disk.read(path, LIMITS.noteBytes)?.bytes);
  return { node: remembered(node), names, bytes: remembered(bytes) };
}

function changedLayer(below: Layer, changes: ReadonlyMap<string, Planned>): Layer {
  const newFolders = new Set<string>();
  for (const [path, planned] of changes) {
    for (let folder = folderOf(path); planned && folder !== "." && !newFolders.has(folder); folder = folderOf(folder))
      newFolders.add(folder);
  }
  const changedIn = once(() => groupBy([...changes.keys(), ...newFolders], folderOf));
  // A link that gives way to a folder takes what was behind it along.
  const isReplaced = remembered(
    (folder): boolean => folder !== "." && (changes.has(folder) || isReplaced(folderOf(folder))),
  );

  function node(path: string): Node | undefined {
    if (newFolders.has(path)) return "folder";
    const planned = changes.get(path);
    if (planned === undefined) return isReplaced(folderOf(path)) ? undefined : below.node(path);
    return Buffer.isBuffer(planned) ? "file" : (planned ?? undefined);
  }

  function names(folder: string): readonly string[] {
    const old = isReplaced(folder) ? [] : below.names(folder);
    const changed = changedIn().get(folder);
    return changed ? unique([...old, ...changed.map(nameOf)]) : old;
  }

  function bytes(path: string): Buffer | undefined {
    const planned = changes.get(path);
    return Buffer.isBuffer(planned) ? planned : below.bytes(path);
  }

  return { node, names, bytes };
}

function treeOf(layer: Layer): Tree {
  const nodeAt = (real: string): Node | undefined => (real === "." ? "folder" : layer.node(real));
  const namesIn = remembered((real) =>
    layer
      .names(real)
      .filter((name) => nodeAt(childPath(real, name)))
      .sort(compareText),
  );
  const linkAt = (path: string): string | undefined => {
    const node = nodeAt(path);
    return typeof node === "object" ? node.link : undefined;
  };
  const real = remembered((path): string | undefined => {
    if (path === ".") return path;
    const folder = real(folderOf(path));
    if (folder === undefined) return undefined;
    const direct = childPath(folder, nameOf(path));
    if (nameOf(path) !== ".." && linkAt(direct) === undefined) return direct;
    const resolved = resolveInside(direct, linkAt);
    return resolved === "" ? "." : resolved;
  });
  function kindOf(path: string): "file" | "folder" | undefined {
    if (path !== "." && kindOfFolder(folderOf(path)) !== "folder") return undefined;
    const place = real(path);
    const node = place === undefined ? undefined : nodeAt(place);
    return typeof node === "string" ? node : undefined;
  }
  const kindOfFolder = remembered(kindOf);
  return {
    real,
    kindOf,
    isLink: (path) =>
      kindOf(folderOf(path)) === "folder" && linkAt(childPath(real(folderOf(path)) ?? "", nameOf(path))) !== undefined,
    list: (folder) => (kindOf(folder) === "folder" ? namesIn(real(folder) ?? folder) : []),
    read: (path) => (kindOf(path) === "file" ? layer.bytes(real(path) ?? path) : undefined),
    with: (changes) => treeOf(changedLayer(layer, changes)),
  };
}

/** The files below the disk's root. Each folder is listed once, when it is first asked for. */
export function openTree(disk: Disk): Tree {
  return treeOf(diskLayer(disk));
}

const FILES_IN_TREES = new WeakMap<Tree, Map<string, readonly string[]>>();

/** Every file below `folder`, down to `depth` folders. A link that leads back up is not followed. */
export function filesInTree(tree: Tree, folder: string, depth = Infinity): readonly string[] {
  // Several harnesses look into the same folders.
  const known = FILES_IN_TREES.get(tree) ?? new Map<string, readonly string[]>();
  const key = `${depth} ${folder}`;
  const files = known.get(key) ?? filesBelow(tree, folder, depth, []);
  FILES_IN_TREES.set(tree, known.set(key, files));
  return files;
}

function filesBelow(tree: Tree, folder: string, depth: number, above: readonly string[]): string[] {
  const real = tree.real(folder);
  if (real === undefined || above.includes(real)) return [];
  return tree.list(folder).flatMap((name) => {
    const path = childPath(folder, name);
    if (tree.kindOf(path) === "file") return path;
    return depth > 0 && !INSTALLED_FOLDERS.includes(name) ? filesBelow(tree, path, depth - 1, [...above, real]) : [];
  });
}

/** A repository with nothing in it. */
export function emptyTree(): Tree {
  return treeOf({ node: () => undefined, names: () => [], bytes: () => undefined });
}

/** Whether `path` is a file, or a folder with one somewhere in it. */
export function holdsFiles(tree: Tree, path: string): boolean {
  return (
    tree.kindOf(path) === "file" ||
    tree.isLink(path) ||
    tree.list(path).some((name) => holdsFiles(tree, `${path}/${name}`))
  );
}
