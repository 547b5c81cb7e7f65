import { findSampleAbove } from "@ws/harnesses";
import type { Item } from "@ws/readers";
import { finding, folderOf, isAmong, isInside, nameOf, unique, type Diagnostic } from "@ws/repo";
import { SKILL_FILE, openMirrorList, type ConfigEdit, type Session } from "@ws/workspace";
import { findInstalledSkills } from "./installers.js";

/** Which files an import takes. */
export interface Selection {
  wants: (path: string) => boolean;
  /** Why a file is not taken, where that is a choice of this import. */
  reasonFor: (path: string) => string | undefined;
}

/** Without `paths`, all but fixtures and their like, and what is mirrored. Never a skill that another program installs. */
export function selectFiles({ project: { tree }, mirror }: Session, paths: readonly string[] | undefined): Selection {
  const real = (path: string): string => tree.real(path) ?? path;
  const named = new Set(paths?.flatMap((path) => [path, real(path)]));
  const isNamed = (path: string): boolean =>
    isAmong(named, path) || isAmong(named, real(path)) || (named.has(".") && !findSampleAbove(path));
  const installed = findInstalledSkills(tree);
  function reasonFor(path: string): string | undefined {
    const lockFile = SKILL_FILE.test(path) ? installed.get(nameOf(folderOf(path))) : undefined;
    if (lockFile) return `${lockFile} names it, so another program keeps it up to date. "ws mirror" shares it as it is`;
    if (paths) return isNamed(path) || findSampleAbove(path) ? undefined : "it is not among the paths that you named";
    return mirror?.has(path) || mirror?.has(real(path))
      ? 'it is mirrored. "ws import PATH" takes it out of the mirror'
      : undefined;
  }
  return {
    reasonFor,
    wants: (path) => reasonFor(path) === undefined && (paths ? isNamed(path) : !findSampleAbove(path)),
  };
}

/** An error for each path that gave no note, and of which nothing else has been said. */
export function checkPaths(
  { project: { tree } }: Session,
  paths: readonly string[],
  mentioned: readonly string[],
): Diagnostic[] {
  const all = mentioned.flatMap((path) => [path, tree.real(path) ?? path]);
  return paths
    .filter(
      (path) => path !== "." && !all.some((file) => isInside(file, path) || isInside(file, tree.real(path) ?? path)),
    )
    .map((file) => finding("not-imported.path", { exists: tree.kindOf(file) }, { file, severity: "error" }));
}

/** The edit that takes imported files out of `mirror`: an entry that names just those goes, and a wider one gets a `!`. */
export function leaveMirror(
  { mirror, workspace }: Session,
  paths: readonly string[],
  imported: readonly Item[],
  left: readonly string[],
): ConfigEdit | undefined {
  const listed = unique(imported.map(({ path }) => path)).filter((path) => mirror?.has(path));
  if (listed.length === 0) return undefined;
  const named = new Set([...paths, ...listed, ...listed.map((path) => path.replace(SKILL_FILE, ""))]);
  const entries = workspace.config.mirror ?? [];
  const remove = entries.filter((entry) => isAmong(named, entry) && !left.some((path) => isInside(path, entry)));
  const rest = openMirrorList(entries.filter((entry) => !remove.includes(entry)));
  return { list: "mirror", remove, add: listed.filter(rest.has).map((path) => `!${path.replace(SKILL_FILE, "")}`) };
}
