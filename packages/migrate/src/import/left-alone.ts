import { findSampleAbove, isHarnessFolder, isTableRoot } from "@ws/harnesses";
import {
  childPath,
  decodeLeniently,
  finding,
  folderOf,
  hasOwnText,
  isAmong,
  isInside,
  nameOf,
  walkProject,
  type Diagnostic,
} from "@ws/repo";
import { packageOf, type Session } from "@ws/workspace";

/** The agent files of a project, a skill by its SKILL.md. A link or a bare import only names another, and is none. */
function listAgentFiles({ project, base, workspace, disk }: Session): string[] {
  // The home folder is never searched.
  if (!disk.hasGit) return [];
  const admits = (path: string, name: string): boolean =>
    name === "vendor" || path === ".github" || (isHarnessFolder(path) && path !== ".ws");
  const listed = walkProject(disk, project.ignored(), admits);
  const skills = new Set(
    listed.flatMap(({ folder, entries }) => (entries.some(({ name }) => name === "SKILL.md") ? folder : [])),
  );
  const files = listed.flatMap(({ folder, entries }) =>
    entries.flatMap((entry) => (entry.isFile() ? childPath(folder, entry.name) : [])),
  );
  const isBesideSkill = (path: string): boolean =>
    isAmong(skills, folderOf(nameOf(path) === "SKILL.md" ? folderOf(path) : path));
  const saysSomething = (path: string): boolean => hasOwnText(decodeLeniently(base().read(path) ?? Buffer.alloc(0)));
  return [...files, ...project.ignored()].filter(
    (path) =>
      isTableRoot(path) &&
      !isInside(path, workspace.config.vault) &&
      !isBesideSkill(path) &&
      !base().isLink(path) &&
      saysSomething(path),
  );
}

function usualReason({ project, everyTarget }: Session, path: string): string {
  const sample = findSampleAbove(path);
  if (sample) return `it lies among ${sample.holds}`;
  const isPersonal =
    /\.local\.\w+$/.test(path) || everyTarget.some(({ kinds }) => kinds.rule?.personalFiles?.includes(nameOf(path)));
  if (isPersonal || project.ignored().has(path)) return "it is one person's own, or git ignores it";
  return packageOf(project, path) === "."
    ? "it holds nothing that ws translates"
    : "from a subfolder, ws takes only instructions and rules";
}

/** A finding for every agent file but those that are `taken`. `reasonFor` gives the caller's own reason, where it has one. */
export function describeLeftAlone(
  session: Session,
  taken: readonly string[],
  reasonFor: (path: string) => string | undefined,
): Diagnostic[] {
  const reals = new Set(taken.map((path) => session.project.tree.real(path)));
  return listAgentFiles(session)
    .filter((path) => !reals.has(path))
    .map((file) => finding("left-alone.file", { reason: reasonFor(file) ?? usualReason(session, file) }, { file }));
}
