import { existsSync } from "node:fs";
import { placeForUser, type Target } from "@ws/harnesses";
import { allTargets, isProgram } from "@ws/harnesses/targets";
import { absoluteOf } from "@ws/repo";
import type { Workspace } from "./load.js";

/** The ids of the harnesses whose files are present in a repository. */
export function detectTargets(root: string, custom?: readonly Target[]): string[] {
  return targetsInUse({ root }, custom);
}

/** The same for any workspace. In a person's own, they are the harnesses that have a folder in the home folder. */
export function targetsInUse(workspace: Pick<Workspace, "root" | "mounts">, custom?: readonly Target[]): string[] {
  const { mounts } = workspace;
  const targets = mounts
    ? allTargets(custom)
        .filter(isProgram)
        .map((target) => placeForUser(target, mounts))
    : allTargets(custom);
  return targets.flatMap(({ id, markers }) =>
    markers.some((path) => existsSync(absoluteOf(workspace, path))) ? id : [],
  );
}
