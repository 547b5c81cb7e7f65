import { mkdirSync, mkdtempSync } from "node:fs";
import { basename, join } from "node:path";
import { withFileLock, writeFileSafely } from "@ws/appdata";
import { backUp, readState, removeFile, statAt, writeState } from "./disk.js";
import type { Step } from "./plan.js";
import type { TemplateChange } from "./types.js";

const BACKUPS = ".ws/backups";

/** Runs `work` under the lock that every writing ws command takes. */
export function withWorkspaceLock<T>(workspace: string, work: () => T): T {
  mkdirSync(join(workspace, ".ws"), { recursive: true });
  return withFileLock(join(workspace, ".ws/workspace"), () => {
    if (!statAt(workspace, ".ws/.gitignore")) {
      writeFileSafely(join(workspace, ".ws/.gitignore"), "backups/\n*.lock*\npending.json\n");
    }
    return work();
  });
}

export function describeStep({ write, needsBackup, ...change }: Step): TemplateChange {
  return change.action === "conflict" ? { ...change, copy: conflictCopy(change.path) } : change;
}

export function applySteps(workspace: string, steps: Step[], now: Date): TemplateChange[] {
  let folder: string | undefined;
  const keepCopy = (path: string, as: string): string => {
    folder ??= makeBackupFolder(workspace, now);
    const backup = `${folder}/${inert(as)}.bak`;
    backUp(workspace, path, backup);
    return backup;
  };

  return steps.map((step) => {
    const change = describeStep(step);
    const { path, write } = step;
    if (step.needsBackup) change.backup = keepCopy(path, path);
    if (step.action === "removed") removeFile(workspace, path);
    else if (write && change.copy) {
      // The person may have begun to merge in the copy from an earlier conflict.
      const earlier = readState(workspace, change.copy);
      if (earlier && !earlier.content.equals(write.content)) keepCopy(change.copy, `${path}.new`);
      writeState(workspace, change.copy, { content: write.content, link: false, executable: false }, false);
    } else if (write) writeState(workspace, path, write, step.action === "merged");
    return change;
  });
}

function makeBackupFolder(workspace: string, now: Date): string {
  mkdirSync(join(workspace, BACKUPS), { recursive: true });
  const stamp = now.toISOString().replace(/[-:]|\.\d+/g, "");
  return `${BACKUPS}/${basename(mkdtempSync(join(workspace, BACKUPS, `template-${stamp}-`)))}`;
}

function conflictCopy(path: string): string {
  return `${BACKUPS}/conflicts/${inert(path)}.new`;
}

/** Harnesses look for `.claude/` and its like at any depth, so no copy is kept under such a name. */
function inert(path: string): string {
  return path.replace(/(^|\/)(?=[._])/g, "$1_");
}
