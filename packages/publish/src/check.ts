import type { Drift } from "@ws/outputs";
import { MANIFEST_FILE, hasErrors, homeRefusal, type Diagnostic } from "@ws/repo";
import type { Workspace } from "@ws/workspace";
import { driftError, mendableConflict, needsForce } from "./plan/drift-report.js";
import { checkSources } from "./plan/fetched.js";
import { withoutRepeats } from "./plan/judge.js";
import { startPlan } from "./plan/plan.js";
import type { Plan, PlanOptions } from "./plan/types.js";
import { checkRoots } from "./roots/guard.js";
import type { RootsReport } from "./roots/report.js";
import type { HomeOptions } from "./roots/review.js";

export interface CheckOptions extends Pick<PlanOptions, "targets" | "extraNotes" | "onProgress">, HomeOptions {
  /** Fail on any change to a file that agents obey which nobody has accepted. */
  strictPromptRoots?: boolean;
}

export interface Checked {
  ok: boolean;
  root: string;
  diagnostics: Diagnostic[];
  /** What a publish would do. Absent without a `ws.yaml`. */
  plan?: Omit<Plan, "commit">;
  roots: RootsReport;
}

function findDue({ diagnostics, drift }: Omit<Plan, "commit">, isMerged = false): Diagnostic[] {
  const isDue = (one: Drift): boolean => !needsForce(one) && !(one.isLocal && one.state === "missing");
  return withoutRepeats([
    ...diagnostics,
    ...(isMerged ? [mendableConflict(MANIFEST_FILE)] : []),
    ...drift.filter(isDue).map(driftError),
  ]);
}

/** All that `ws check` does. Each output that is not as the notes say is an error. It writes nothing in the workspace. */
export function checkWorkspace(workspace: Workspace, options: CheckOptions = {}): Checked {
  if (workspace.isHome) throw homeRefusal();
  const { plan, work } = workspace.configured ? startPlan(workspace, options) : {};
  const readFile = work?.session.workspaceDisk.seen;
  const roots = checkRoots(workspace, { ...options, readFile }, options.strictPromptRoots === true);
  const diagnostics = [
    ...(plan ? findDue(plan, work?.session.history.isMerged) : []),
    ...checkSources(workspace),
    ...roots.diagnostics,
  ];
  return { ok: !hasErrors(diagnostics), root: workspace.root, diagnostics, plan, roots };
}
