import { childPath, filesInTree, foldersAbove, isInside } from "@ws/repo";
import { templateFolder, templatePattern } from "../model/locations.js";
import type { Target } from "../model/target.js";
import type { Loaded, ParsedFile, Search, View } from "./types.js";

/** The start folder and those above it, the top first. */
export function foldersDownTo(start: string): string[] {
  return start === "." ? ["."] : [".", ...foldersAbove(start), start];
}

export function packagesBelow({ start, packages }: View): string[] {
  return packages.filter((folder) => folder !== start && (start === "." || isInside(folder, start)));
}

export function parseAt({ tree, parse }: View, path: string): ParsedFile | undefined {
  const bytes = tree.read(path);
  return bytes && parse(path, bytes);
}

export function joinLoaded(all: readonly Partial<Loaded>[]): Loaded {
  return { loads: all.flatMap(({ loads }) => loads ?? []), misses: all.flatMap(({ misses }) => misses ?? []) };
}

/** The targets with these ids, in that order. */
export function targetsNamed(targets: readonly Target[], ids: readonly string[]): Target[] {
  return ids.flatMap((id) => targets.find((target) => target.id === id) ?? []);
}

/** The folders in which a harness looks at its start, the top first. */
export function foldersSearched(
  { start }: View,
  { looksUp, readsTop }: Pick<Search, "looksUp" | "readsTop">,
): string[] {
  if (readsTop) return ["."];
  return looksUp ? foldersDownTo(start) : [start];
}

/** The files in `folder` that a path template gives. */
export function filesByTemplate({ tree }: Pick<View, "tree">, folder: string, template: string): string[] {
  if (!template.includes("{"))
    return tree.kindOf(childPath(folder, template)) === "file" ? [childPath(folder, template)] : [];
  const files = filesInTree(tree, childPath(folder, templateFolder(template)));
  if (files.length === 0) return [];
  const pattern = new RegExp(`^${templatePattern(childPath(folder, template))}$`, "s");
  return files.filter((path) => pattern.test(path));
}
