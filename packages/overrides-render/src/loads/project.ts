import { foldersDownTo, packageMarkers, type ParsedFile, type Target, type View } from "@ws/harnesses";
import { formatOf, parseSettings } from "@ws/outputs";
import {
  compareText,
  decodeLeniently,
  emptyTree,
  foldersAbove,
  groupBy,
  once,
  openTree,
  toLf,
  unique,
  unlessFaulty,
  walkProject,
  type Disk,
  type Tree,
} from "@ws/repo";
import { readMarkdown } from "../note/split.js";
import { readYaml } from "../yaml/read.js";

function parseFile(path: string, bytes: Buffer): ParsedFile {
  const text = decodeLeniently(bytes);
  // That a file does not parse is the very answer.
  if (formatOf(path) !== "markdown") return { fields: unlessFaulty(() => parseSettings(path, text)), body: "" };
  const parsed = /\.ya?ml$/.test(path) ? readYaml(toLf(text)) : readMarkdown(text);
  if (!parsed.ok) return { fields: undefined, body: text };
  const isLoose = parsed.diagnostics.some(({ code }) => code === "loose-yaml");
  return { fields: parsed.data, isLoose, body: "body" in parsed ? String(parsed.body) : "" };
}

/** A project's files, ready to be looked at from any start folder. */
export interface Project {
  tree: Tree;
  /** The subfolders that hold harness files of their own. Searched for on first use. */
  packages: () => readonly string[];
  /** With `tree`, the project as it would be. */
  view: (start: string, tree?: Tree) => View;
}

function findPackages(root: string, targets: readonly Target[]): string[] {
  const markers = packageMarkers(targets);
  // `.github/workflows` can have instructions, but the folders of the harnesses and of ws hold no package.
  const entersHidden = (path: string): boolean => path === ".github";
  return walkProject(root, entersHidden)
    .filter(({ folder, entries }) => folder !== "." && entries.some(({ name }) => markers.has(name)))
    .map(({ folder }) => folder)
    .sort(compareText);
}

/** Without a disk, it is a project with no files. */
export function openProject(disk: Disk | undefined, targets: readonly Target[]): Project {
  const onDisk = disk ? openTree(disk) : emptyTree();
  const parsed = new WeakMap<Buffer, ParsedFile>();
  const parse = (path: string, bytes: Buffer): ParsedFile => {
    const file = parsed.get(bytes) ?? parseFile(path, bytes);
    parsed.set(bytes, file);
    return file;
  };
  const packages = once(() => (disk ? findPackages(disk.root, targets) : []));
  return {
    tree: onDisk,
    packages,
    view: (start, tree = onDisk) => ({ tree, start, packages: packages(), targets, parse }),
  };
}

/** Stands for any subfolder that has no harness files of its own. */
export const PLAIN_SUBFOLDER = "any subfolder";

/** The start folders that differ for a harness: the top, a plain subfolder, and one package for each set of files. */
export function startFolders({ packages, tree }: Project, targets: readonly Target[]): string[] {
  const markers = packageMarkers(targets);
  const filesAbove = (folder: string): string =>
    unique(
      foldersDownTo(folder)
        .slice(1)
        .flatMap((step) => tree.list(step).filter((name) => markers.has(name))),
    )
      .sort()
      .join();
  return [".", PLAIN_SUBFOLDER, ...Array.from(groupBy(packages(), filesAbove).values(), ([first]) => first)];
}

/** "at the top", "in a subfolder" or "in packages/a". */
export function describeStart(start: string): string {
  if (start === ".") return "at the top";
  return start === PLAIN_SUBFOLDER ? "in a subfolder" : `in ${start}`;
}

/** The nearest folder above `path` that has harness files of its own, or the top. */
export function packageOf({ packages }: Project, path: string): string {
  return foldersAbove(path).findLast((folder) => packages().includes(folder)) ?? ".";
}
