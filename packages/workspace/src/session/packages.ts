import { isRootTree } from "@ws/harnesses";
import { compareText, foldersAbove, walkProject, type Seen } from "@ws/repo";

/**
 * The subfolders that hold one of `markers`, and so harness files of their own. The search looks into every folder, so
 * it is not watched: one who keeps a result that rests on it must search again.
 */
export function findPackages(
  { root, snapshot: given }: Seen,
  markers: ReadonlySet<string>,
  ignored: ReadonlySet<string>,
): string[] {
  const seen = { root, snapshot: given.unwatched ?? given };
  // `.github/workflows` can have instructions, but the folders of the harnesses and of ws hold no package.
  const entersHidden = (path: string): boolean => path === ".github";
  return walkProject(seen, ignored, entersHidden)
    .filter(({ folder, entries }) => folder !== "." && entries.some(({ name }) => markers.has(name)))
    .map(({ folder }) => folder)
    .filter((folder) => !foldersAbove(`${folder}/`).some(isRootTree))
    .sort(compareText);
}
