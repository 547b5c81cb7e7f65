import { isDefaultTarget, templateFolder, type Target } from "@ws/harnesses";
import { allTargets, findTargets } from "@ws/harnesses/targets";
import { findSampleFolder, holdsFiles, listFiles, openDisk, unique, type Diagnostic, type Disk } from "@ws/repo";
import { openProject, targetsInUse, type Workspace } from "@ws/workspace";
import type { ImportOptions } from "./types.js";

/** Whether another source's skills are links to this one's. As two targets, they would fight over one file. */
function isLinkedTo(disk: Disk, target: Target, sources: readonly Target[]): boolean {
  const skillsOf = ({ kinds }: Target): string[] =>
    kinds.skill ? listFiles(disk, templateFolder(kinds.skill.path)).files.map((path) => disk.resolve(path)) : [];
  const mine = new Set(skillsOf(target));
  return sources.some((other) => isDefaultTarget(other) && skillsOf(other).some((path) => mine.has(path)));
}

/** The targets of a new `ws.yaml`: the usual five, and any other that has files of its own here. */
export function defaultTargets(workspace: Workspace, sources: readonly Target[], custom?: readonly Target[]): string[] {
  // No folder is made for a harness that the person does not use.
  if (workspace.isUser) return unique([...targetsInUse(workspace, custom), ...sources.map(({ id }) => id)]);
  const disk = openDisk(workspace);
  return allTargets(custom)
    .filter((target) => isDefaultTarget(target) || (sources.includes(target) && !isLinkedTo(disk, target, sources)))
    .map(({ id }) => id);
}

/** The harnesses with files here, at the top or as rules in a subfolder. */
export function findSources(
  workspace: Workspace,
  { from, targets: custom }: ImportOptions,
): { targets: Target[]; diagnostics: Diagnostic[] } {
  if (from) return findTargets(from, custom);
  const all = allTargets(custom);
  const project = openProject(workspace.isHome ? undefined : openDisk(workspace), all);
  const packages = project.packages().filter((folder) => !findSampleFolder(folder));
  const hasNested = ({ kinds: { rule }, markers }: Target): boolean =>
    [
      ...(rule?.reads.filter((name) => markers.includes(name)) ?? []),
      ...(rule?.file ? [templateFolder(rule.file.path)] : []),
    ].some((place) => packages.some((folder) => holdsFiles(project.tree, `${folder}/${place}`)));
  const atTop = targetsInUse(workspace, custom);
  return { targets: all.filter((target) => atTop.includes(target.id) || hasNested(target)), diagnostics: [] };
}
