import { inNewWorkspace, markInitialised, type CompleteOptions } from "@ws/migrate/internal";
import { readRecord, type AppliedTemplate } from "./record.js";
import { resolveSource } from "./source.js";

export function templateFields(workspace: string, applied: AppliedTemplate): Record<string, string> {
  return { template_source: resolveSource(applied, workspace).source, template_sha: applied.sha };
}

/**
 * The last step of any init: git-ignores the sentinel and writes it. `override` is true when the workspace has a
 * template's record, so this also restores the sentinel in a fresh clone.
 */
export function completeInit(workspace: string, options: CompleteOptions): void {
  const record = readRecord(workspace);
  inNewWorkspace(workspace, () => markInitialised(workspace, options, record && templateFields(workspace, record)));
}
