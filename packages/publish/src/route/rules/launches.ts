import { loadingOf, type Load, type Target } from "@ws/harnesses";
import type { Tree } from "@ws/repo";
import { PLAIN_SUBFOLDER, startFolders, type Project } from "@ws/workspace";
import type { RuleFolder } from "./channels.js";

/** A harness, started in one folder. */
export interface Launch {
  target: Target;
  start: string;
  /** It starts above the rule's folder, and reads there on demand if at all. No double copy is worth reaching it. */
  isAbove?: boolean;
}

export function takenAt(project: Project, tree: Tree, { target, start }: Launch): Load[] {
  return project.instructionsAt(target, start, tree).loads;
}

export function pathsAt(project: Project, tree: Tree, launch: Launch): string[] {
  return takenAt(project, tree, launch).map(({ path }) => path);
}

/** The same with the files that it would take but for their size, or for another that has the same text. */
export function heldAt(project: Project, tree: Tree, launch: Launch): string[] {
  const isSame = (a: string, b = ""): boolean =>
    a !== b && tree.read(a)?.equals(tree.read(b) ?? Buffer.alloc(0)) === true;
  const { misses } = project.instructionsAt(launch.target, launch.start, tree);
  return [
    ...pathsAt(project, tree, launch),
    ...misses.flatMap(({ cause, path, by }) =>
      cause === "cut" || (cause === "hidden" && isSame(path, by)) ? path : [],
    ),
  ];
}

/** The start folders that matter for a folder's rules. */
export function launchesOf({ folder, project, tree, targets }: RuleFolder): Launch[] {
  const starts = folder === "." ? startFolders(project, tree, targets) : [folder, `${folder}/${PLAIN_SUBFOLDER}`, "."];
  return targets.flatMap((target) =>
    (loadingOf(target).readsStartFolderAlone ? [folder] : starts).map((start) => ({
      target,
      start,
      isAbove: start === "." && folder !== ".",
    })),
  );
}
