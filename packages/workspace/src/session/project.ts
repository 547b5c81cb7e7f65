import {
  findHarness,
  foldersDownTo,
  instructionsLoaded,
  isHarnessFolder,
  isTableRoot,
  packageMarkers,
  textReader,
  type Loaded,
  type Target,
  type View,
} from "@ws/harnesses";
import {
  absoluteOf,
  compareText,
  emptyTree,
  findSampleFolder,
  folderOf,
  foldersAbove,
  groupBy,
  holdsFiles,
  isInside,
  listIgnored,
  nameOf,
  once,
  openTree,
  pathOfWritten,
  unique,
  type Disk,
  type Tree,
} from "@ws/repo";
import { globTest } from "../paths/globs.js";
import { findPackages } from "./packages.js";
import { fileParser } from "./parse-file.js";

/** A project's files, ready to be looked at from any start folder. */
export interface Project {
  tree: Tree;
  /** The subfolders that hold harness files of their own. Searched for on first use. */
  packages: () => readonly string[];
  /** The files and folders here that git ignores. */
  ignored: () => ReadonlySet<string>;
  /** With `tree`, the project as it would be. */
  view: (start: string, tree?: Tree) => View;
  /** The instructions that a harness takes from `tree`. Each answer is worked out once. */
  instructionsAt: (target: Target, start: string, tree: Tree) => Loaded;
  parse: View["parse"];
}

function withView(view: Project["view"]): Pick<Project, "view" | "instructionsAt"> {
  const known = new WeakMap<Tree, Map<string, Loaded>>();
  function instructionsAt(target: Target, start: string, tree: Tree): Loaded {
    const answers = known.get(tree) ?? new Map<string, Loaded>();
    const key = `${target.id} ${start}`;
    const loaded = answers.get(key) ?? instructionsLoaded(target, view(start, tree));
    known.set(tree, answers.set(key, loaded));
    return loaded;
  }
  return { view, instructionsAt };
}

/** Without a disk, it is a project with no files. With `home`, it is a person's own set-up, which is never searched. */
export function openProject(disk: Disk | undefined, targets: readonly Target[], home?: string): Project {
  const onDisk = disk ? openTree(disk) : emptyTree();
  const parse = fileParser();
  const textOf = textReader();
  const isNamedBy: View["isNamedBy"] = (globs, path) =>
    globs.length > 0 && globTest(globs)(disk ? absoluteOf(disk, path).replaceAll("\\", "/") : path);
  const checkout = disk?.hasGit ? disk : undefined;
  const ignored = once(() => (checkout && listIgnored(checkout)) ?? new Set<string>());
  const packages = once(() => (checkout ? findPackages(checkout, packageMarkers(targets), ignored()) : []));
  const locate = disk && home !== undefined ? (written: string) => pathOfWritten(disk, written, home) : undefined;
  return {
    tree: onDisk,
    packages,
    ignored,
    parse,
    ...withView((start, tree = onDisk) => ({
      tree,
      start,
      packages: packages(),
      targets,
      factsOf: findHarness,
      parse,
      textOf,
      isNamedBy,
      pathOf: locate,
    })),
  };
}

/** Stands for any subfolder that has no harness files of its own. */
export const PLAIN_SUBFOLDER = "any subfolder";

/** The start folders that differ for a harness: the top, a plain subfolder, and one package for each set of files. */
export function startFolders({ packages }: Project, tree: Tree, targets: readonly Target[]): string[] {
  const markers = packageMarkers(targets);
  const filesAbove = (folder: string): string =>
    unique(
      foldersDownTo(folder)
        .slice(1)
        .flatMap((step) => [...markers].filter((name) => holdsFiles(tree, `${step}/${name}`))),
    )
      .sort()
      .join();
  return [
    ".",
    PLAIN_SUBFOLDER,
    ...[
      ...groupBy(
        packages().filter((folder) => !findSampleFolder(folder)),
        filesAbove,
      ),
    ].flatMap(([files, [first]]) => (files === "" ? [] : first)),
  ];
}

/** "at the top", "in a subfolder" or "in packages/a". */
export function describeStart(start: string): string {
  if (start === ".") return "at the top";
  if (start === PLAIN_SUBFOLDER) return "in a subfolder";
  return nameOf(start) === PLAIN_SUBFOLDER ? `below ${folderOf(start)}` : `in ${start}`;
}

/** The nearest folder above `path` that has harness files of its own, or the top. */
export function packageOf({ packages }: Project, path: string): string {
  return foldersAbove(path).findLast((folder) => packages().includes(folder)) ?? ".";
}

/** The project as far as it matters for one folder's instructions: of its packages, only those above and below that. */
export function narrowedTo(project: Project, folder: string): Project {
  if (folder === ".") return project;
  const inLine = project.packages().filter((other) => isInside(folder, other) || isInside(other, folder));
  const packages = unique([...inLine, folder]).sort(compareText);
  return {
    ...project,
    packages: () => packages,
    ...withView((start, tree) => ({ ...project.view(start, tree), packages })),
  };
}

/** `tree` as a clone has it, without the harness files that git ignores. A link stays, since writes go through it. */
export function withoutIgnored({ ignored }: Project, tree: Tree): Tree {
  const personal = [...ignored()].filter((path) => (isTableRoot(path) || isHarnessFolder(path)) && !tree.isLink(path));
  return personal.length > 0 ? tree.with(new Map(personal.map((path) => [path, null]))) : tree;
}
