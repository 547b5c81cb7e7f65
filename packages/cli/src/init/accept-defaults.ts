import { PromptRootsError, acceptWritten } from "@ws/prompt-roots";
import { loadWorkspace } from "@ws/workspace";
import type { Context } from "../command.js";
import { reportRoots, type RootsReport } from "../roots/report.js";
import { reviewOptions } from "../roots/review.js";

/** Where there is a baseline, init's own files must not raise the alarm. A broken baseline does not fail the init. */
export function acceptDefaults(context: Context, root: string, written: [path: string, text: string][]): RootsReport {
  const nothing = { remaining: [], hiddenText: [], problems: [] };
  if (written.length === 0) return reportRoots(context, nothing);
  try {
    const files = new Map(written.map(([path, text]) => [path, Buffer.from(text)]));
    const recorded = acceptWritten(root, files, reviewOptions(context, loadWorkspace(root)));
    return reportRoots(context, { ...nothing, ...recorded });
  } catch (error) {
    if (!(error instanceof PromptRootsError)) throw error;
    return reportRoots(context, { ...nothing, problems: [error] });
  }
}
