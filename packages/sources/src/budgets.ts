import { listingOf, whatLoads } from "@ws/harnesses";
import { isProgram } from "@ws/harnesses/targets";
import { withChanges } from "@ws/outputs";
import { startPlan } from "@ws/publish/internal";
import { takeSnapshot } from "@ws/repo";
import type { Workspace } from "@ws/workspace";

/** For each target, after the next publish: how many skills and commands its model is offered, and how many with their description. */
export function skillBudgets(
  workspace: Workspace,
): { target: string; offered: number; described: number; isByChoice: boolean }[] {
  const { plan, work } = startPlan(workspace, {}, takeSnapshot());
  if (!work || !plan.ok) return [];
  const { project, targets } = work.session;
  const view = project.view(".", withChanges(project.tree, plan.changes));
  return targets.filter(isProgram).map((target) => {
    const { listed, isDescribed, isByChoice = false } = listingOf(target, view, whatLoads(target, view).loads);
    return { target: target.id, offered: listed.length, described: isDescribed.filter(Boolean).length, isByChoice };
  });
}
