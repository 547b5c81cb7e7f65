import { existsSync } from "node:fs";
import { join } from "node:path";
import { allTargets } from "../targets/registry.js";
import type { Target } from "../targets/types.js";

/** The ids of the harnesses whose files are present in a repository. */
export function detectTargets(root: string, custom?: readonly Target[]): string[] {
  return allTargets(custom).flatMap(({ id, markers }) =>
    markers.some((path) => existsSync(join(root, path))) ? id : [],
  );
}
