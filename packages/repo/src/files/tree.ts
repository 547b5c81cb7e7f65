import type { Dirent } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import { groupBy, once, remembered, unique } from "../data/values.js";
import { orNothing, unlessFaulty } from "../findings/errors.js";
import { LIMITS } from "../findings/limits.js";
import { LIVE, takeSnapshot } from "../snapshot/snapshot.js";
import { statusAt, type Disk } from "./disk.js";
import { resolveInside } from "./foreign-paths.js";
import { INSTALLED_FOLDERS } from "./litter.js";
import { ELSEWHERE, absoluteOf, canonicalPath, pathOf } from "./mounts.js";
import { childPath, folderOf, foldersAbove, isInside, nameOf, relativePath, wayFrom } from "./paths.js";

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

interface Folder {
  kind: "folder";
  child: (name: string) => Node | undefined;
  /** At least the names of its children. */
  names: () => readonly string[];
}

type Node = Folder | { kind: "file"; bytes: () => Buffer | undefined } | { kind: "link"; link: string };

const EMPTY_FOLDER: Folder = { kind: "folder", child: () => undefined, names: () => [] };

function topOf(disk: Disk): Folder {
  // A tree shows one moment, even of a disk that is being written to.
  const snapshot = disk.snapshot === LIVE ? takeSnapshot() : disk.snapshot;
  const mounted = disk.mounts ? [ELSEWHERE, ...disk.mounts.map(({ path }) => path)] : [];
  const aboveMounts = mounted.flatMap(foldersAbove);

  function fileAt(path: string): Node {
    const link = disk.plainLinkAt(path);
    // A harness gets nothing from a file that cannot be read either.
    const read = (): Buffer | undefined =>
      disk.seen(path) ?? unlessFaulty(() => disk.read(path, LIMITS.noteBytes)?.bytes);
    return link === undefined ? { kind: "file", bytes: once(read) } : { kind: "link", link };
  }

  function nodeOf(path: string, entry: Pick<Dirent, "isDirectory" | "isFile" | "isSymbolicLink">): Node | undefined {
    const wayTo = (target: string): Node => ({ kind: "link", link: wayFrom(folderOf(path), target) || "." });
    if (canonicalPath(disk, path) !== path) return wayTo(canonicalPath(disk, path));
    if (entry.isDirectory()) return folderAt(path);
    if (entry.isFile()) return fileAt(path);
    const target = entry.isSymbolicLink() ? orNothing(() => snapshot.linkText(absoluteOf(disk, path))) : undefined;
    if (target === undefined) return undefined;
    const folder = dirname(absoluteOf(disk, path));
    if (disk.mounts) return wayTo(pathOf(disk, resolve(folder, target)) ?? "");
    return { kind: "link", link: isAbsolute(target) ? relativePath(folder, target) : target };
  }

  function folderAt(folder: string): Folder {
    const absolute = absoluteOf(disk, folder);
    const child = remembered((name) => {
      const path = childPath(folder, name);
      if (aboveMounts.includes(path)) return folderAt(path);
      // The way to a place elsewhere may lead through a folder that cannot be listed, or start at a drive.
      const isUnlisted = disk.mounts !== undefined && (mounted.includes(path) || isInside(path, ELSEWHERE));
      const entry = (isUnlisted ? statusAt(disk, path) : undefined) ?? snapshot.entry(absolute, name);
      return entry && nodeOf(path, entry);
    });
    function names(): string[] {
      const listed = orNothing(() => snapshot.list(absolute))?.map(({ name }) => name) ?? [];
      const others = [...mounted, ...aboveMounts].filter((path) => folderOf(path) === folder).map(nameOf);
      return others.length > 0 ? unique([...listed, ...others]) : listed;
    }
    return { kind: "folder", child, names };
  }

  return folderAt(".");
}

type Change = readonly [path: string, planned: Planned];

function stepAt(path: string, start: number): string {
  const slash = path.indexOf("/", start);
  return path.slice(start, slash === -1 ? undefined : slash);
}

/** `below` with changes, whose paths start in it at the offset `start`. What they leave alone is shared with it. */
function changedFolder(below: Folder, changes: readonly Change[], start: number): Folder {
  const byName = groupBy(changes, ([path]) => stepAt(path, start));
  const changedChild = remembered((name): Node | undefined => {
    const all: readonly Change[] = byName.get(name) ?? [];
    const own = all.find(([path]) => path.length === start + name.length);
    const inner = all.filter((change) => change !== own);
    // A link that gives way to a folder takes what was behind it along.
    const old = own ? undefined : below.child(name);
    if (old?.kind === "folder" || inner.some(([, planned]) => planned))
      return changedFolder(old?.kind === "folder" ? old : EMPTY_FOLDER, inner, start + name.length + 1);
    const planned = own?.[1];
    if (!planned) return old;
    return Buffer.isBuffer(planned) ? { kind: "file", bytes: () => planned } : { kind: "link", link: planned.link };
  });
  return {
    kind: "folder",
    child: (name) => (byName.has(name) ? changedChild(name) : below.child(name)),
    names: () => unique([...below.names(), ...byName.keys()]),
  };
}

/** Where a path leads, and what is there. */
interface Place {
  real: string | undefined;
  node: Node | undefined;
  isLink: boolean;
}

const childOf = (node: Node | undefined, name: string): Node | undefined =>
  node?.kind === "folder" ? node.child(name) : undefined;

function treeOf(top: Folder): Tree {
  const nodeAt = (real: string): Node | undefined => (real === "." ? top : real.split("/").reduce(childOf, top));
  function linkAt(real: string): string | undefined {
    const node = nodeAt(real);
    return node?.kind === "link" ? node.link : undefined;
  }
  const placeOf = remembered((path): Place => {
    if (path === ".") return { real: path, node: top, isLink: false };
    const [folder, name] = [placeOf(folderOf(path)), nameOf(path)];
    if (folder.real === undefined) return { real: undefined, node: undefined, isLink: false };
    const [direct, node] = [childPath(folder.real, name), childOf(folder.node, name)];
    const isLink = node?.kind === "link";
    if (name !== ".." && !isLink) return { real: direct, node, isLink };
    const resolved = resolveInside(direct, linkAt);
    const real = resolved === "" ? "." : resolved;
    return { real, node: real !== undefined && folder.node?.kind === "folder" ? nodeAt(real) : undefined, isLink };
  });
  const list = remembered((path) => {
    const { node } = placeOf(path);
    return node?.kind === "folder"
      ? node
          .names()
          .filter((name) => node.child(name))
          .sort()
      : [];
  });

  return {
    real: (path) => placeOf(path).real,
    kindOf(path) {
      const kind = placeOf(path).node?.kind;
      return kind === "link" ? undefined : kind;
    },
    isLink: (path) => placeOf(path).isLink,
    list,
    read(path) {
      const { node } = placeOf(path);
      return node?.kind === "file" ? node.bytes() : undefined;
    },
    with: (changes) => treeOf(changedFolder(top, [...changes], 0)),
  };
}

/** The files below the disk's root. Each folder is listed once, when it is first asked for. */
export function openTree(disk: Disk): Tree {
  return treeOf(topOf(disk));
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
  return treeOf(EMPTY_FOLDER);
}

/** Whether `path` is a file, or a folder with one somewhere in it. */
export function holdsFiles(tree: Tree, path: string): boolean {
  return (
    tree.kindOf(path) === "file" ||
    tree.isLink(path) ||
    tree.list(path).some((name) => holdsFiles(tree, `${path}/${name}`))
  );
}
