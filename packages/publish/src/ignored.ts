import { listIgnored, unlessFaulty, type Snapshot } from "@ws/repo";
import type { Workspace } from "@ws/workspace";

/** What git ignores, for a report of a run that has planned. Its snapshot then holds the answer already. */
export function ignoredIn({ root, configured, mounts }: Workspace, snapshot: Snapshot): string[] | undefined {
  const ignored = configured && !mounts ? unlessFaulty(() => listIgnored({ root, snapshot })) : undefined;
  return ignored && [...ignored];
}
