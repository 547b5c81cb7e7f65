// What lies around a project on one machine, and changes what a harness loads in it.
import { dirname, join, resolve } from "node:path";
import { loadingOf, settingsAt, type Around, type OuterFolder } from "@ws/harnesses";
import {
  homeFolder,
  insidePath,
  openDisk,
  openTree,
  peekText,
  realPathOrNothing,
  realPathSoFar,
  relativePath,
  statOrNothing,
} from "@ws/repo";
import { asPlaced, type Session } from "@ws/workspace";

/** The main checkout of a worktree, by the file that stands in place of its `.git` folder. */
function mainCheckoutOf(root: string): string | undefined {
  const [, path] = /^gitdir: (.+)[/\\]\.git[/\\]worktrees[/\\]/.exec(peekText(join(root, ".git")) ?? "") ?? [];
  return path && realPathOrNothing(resolve(root, path));
}

function foldersAboveRoot(root: string): string[] {
  return dirname(root) === root ? [] : [...foldersAboveRoot(dirname(root)), dirname(root)];
}

export function lookAround({ disk: { root }, project, everyTarget }: Session, own?: Session): Around {
  const outer = (folder: string): OuterFolder => ({
    way: relativePath(root, folder),
    view: { ...project.view("."), tree: openTree(openDisk(folder)), packages: [] },
  });
  const main = mainCheckoutOf(root);
  const isNested = main !== undefined && insidePath(main, root) !== undefined;
  const names = everyTarget.flatMap((target) => loadingOf(target).readsAbove ?? []);
  // What lies in a harness's folder in the home folder is the person's own, and a worktree stands for its main checkout.
  const above = foldersAboveRoot(root)
    .filter((folder) => !(isNested && insidePath(main, folder) !== undefined))
    .filter((folder) =>
      names.some(
        (name) => (folder !== realPathSoFar(homeFolder()) || !name.includes("/")) && statOrNothing(join(folder, name)),
      ),
    );
  return {
    above: above.map(outer),
    mainCheckout: isNested ? outer(main) : undefined,
    userSettings:
      own && ((target, path) => settingsAt(asPlaced(own, [target])[0] ?? target, own.project.view("."), path)),
  };
}
