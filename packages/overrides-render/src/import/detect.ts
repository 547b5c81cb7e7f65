import { existsSync } from "node:fs";
import { join } from "node:path";
import { templateFolder, type Target } from "@ws/harnesses";
import { allTargets } from "@ws/harnesses/targets";
import { listFiles, openDisk, type Disk } from "@ws/repo";

/** The ids of the harnesses whose files are present in a repository. */
export function detectTargets(root: string, custom?: readonly Target[]): string[] {
  return allTargets(custom).flatMap(({ id, markers }) =>
    markers.some((path) => existsSync(join(root, path))) ? id : [],
  );
}

/** Whether another source's skills are links to this one's. As two targets, they would fight over one file. */
function isLinkedTo(disk: Disk, target: Target, sources: readonly Target[]): boolean {
  const skillsOf = ({ kinds }: Target): string[] =>
    kinds.skill ? listFiles(disk, templateFolder(kinds.skill.path)).files.map((path) => disk.resolve(path)) : [];
  const mine = new Set(skillsOf(target));
  return sources.some((other) => other.verified && skillsOf(other).some((path) => mine.has(path)));
}

/** The targets of a new `ws.yaml`: the verified ones, and any other that has files of its own here. */
export function defaultTargets(root: string, sources: readonly Target[], custom?: readonly Target[]): string[] {
  const disk = openDisk(root);
  return allTargets(custom)
    .filter((target) => target.verified || (sources.includes(target) && !isLinkedTo(disk, target, sources)))
    .map(({ id }) => id);
}
