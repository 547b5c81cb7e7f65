import type { History } from "@ws/outputs";
import { absoluteOf, lstatOrNothing, openDisk, openExclusions, unique, type Rooted } from "@ws/repo";

/** Runs `write` with git told to ignore these outputs. Earlier ones stay ignored until they go or become the team's. */
export function keepingOutOfGit<T>(
  { root, mounts, history }: Rooted & { history: History },
  { personal: outputs, team = [] }: { personal: readonly string[]; team?: readonly string[] },
  write: () => T,
): T {
  if (outputs.length === 0 && !history.local) return write();
  const disk = openDisk({ root, mounts });
  const excluded = openExclusions(root, "outputs");
  // First, so that no output is ever there to be committed.
  excluded.set(unique([...excluded.paths, ...outputs]));
  const result = write();
  const teams = new Set(team.flatMap((path) => [path, disk.resolveFolderOf(path)]));
  const left = excluded.paths.filter((path) => !teams.has(path) && lstatOrNothing(absoluteOf(disk, path)));
  excluded.set(unique([...outputs, ...left]));
  return result;
}
