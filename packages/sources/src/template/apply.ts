import { BACKUPS, inertName, openDisk, startBackup } from "@ws/repo";
import { readState, replaceState } from "./disk.js";
import type { Step } from "./plan.js";
import type { TemplateChange } from "./types.js";

export function describeStep({ write, found, needsBackup, ...change }: Step): TemplateChange {
  return change.action === "conflict" ? { ...change, copy: conflictCopy(change.path) } : change;
}

export function applySteps(workspace: string, steps: Step[], now: Date): TemplateChange[] {
  const backup = startBackup(openDisk(workspace), now);
  const keepCopy = (path: string, as: string): string | undefined => {
    const state = readState(workspace, path);
    return state && (state.link ? backup.saveLink(as, state.content.toString()) : backup.save(as, state.content));
  };

  return steps.map((step) => {
    const change = describeStep(step);
    const { path, found, write } = step;
    if (step.needsBackup) change.backup = keepCopy(path, path);
    if (step.action === "removed") replaceState(workspace, path, found, undefined, false);
    else if (write && change.copy) {
      // The person may have begun to merge in the copy from an earlier conflict.
      const earlier = readState(workspace, change.copy);
      if (earlier && !earlier.content.equals(write.content)) keepCopy(change.copy, `${path}.new`);
      replaceState(workspace, change.copy, earlier, { content: write.content, link: false, executable: false }, false);
    } else if (write && !replaceState(workspace, path, found, write, step.action === "merged"))
      return { path, action: "skipped", reason: "it is a symbolic link, and none can be made here" };
    return change;
  });
}

function conflictCopy(path: string): string {
  return `${BACKUPS}/conflicts/${inertName(path, "new")}`;
}
