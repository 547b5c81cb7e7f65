import { isDefaultTarget, SHARED_SKILLS, templateFolder, type Target } from "@ws/harnesses";
import { allTargets, findTargets, isProgram } from "@ws/harnesses/targets";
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
function defaultTargets(workspace: Workspace, sources: readonly Target[], custom?: readonly Target[]): string[] {
  // No folder is made for a harness that the person does not use.
  if (workspace.isUser) return unique([...targetsInUse(workspace, custom), ...sources.map(({ id }) => id)]);
  const disk = openDisk(workspace);
  return allTargets(custom)
    .filter((target) => isDefaultTarget(target) || (sources.includes(target) && !isLinkedTo(disk, target, sources)))
    .map(({ id }) => id);
}

export type NewConfig = { targets: string[]; layout?: "shared" };

/** A new `ws.yaml`. Skills that lie in the shared folder are served there, or they would outrank their own notes. */
export function newConfigFor(workspace: Workspace, sources: readonly Target[], custom?: readonly Target[]): NewConfig {
  const targets = defaultTargets(workspace, sources, custom);
  const hasShared = sources.some((target) => !isProgram(target) && target.kinds.skill?.path === SHARED_SKILLS);
  return hasShared && !workspace.isUser ? { targets, layout: "shared" } : { targets };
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
