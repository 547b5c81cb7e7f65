import { builtInChecks, declaredChecks, harnessConfigCheck, type Check } from "@ws/status-checks";
import type { Config } from "@ws/workspace";

/** What the hook keeps once the checks with these ids have passed. */
export interface HookAnswer {
  root: string;
  status: Config["status"];
  ids: string[];
}

export type HookChecks = HookAnswer & { checks: Check[] };

/** The checks that follow those of `file-checks.ts`. They depend on the date, the variables and the person's settings. */
export function quickChecks({ root, status, ids }: HookAnswer): Check[] {
  const own = [harnessConfigCheck(root), ...builtInChecks];
  return [...own, ...declaredChecks(status.checks, { root, reservedIds: [...ids, ...own.map(({ id }) => id)] })];
}
