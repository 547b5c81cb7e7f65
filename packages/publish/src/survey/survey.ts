import { packageMarkers } from "@ws/harnesses";
import type { Drift } from "@ws/outputs";
import { MANIFEST_FILE, hasErrors, openDisk, watchSnapshot, type Snapshot, type StampTable } from "@ws/repo";
import type { Workspace } from "@ws/workspace";
import { driftError, mendableConflict, needsForce } from "../plan/drift-report.js";
import { findEditedSources } from "../plan/fetched.js";
import { withoutRepeats } from "../plan/judge.js";
import type { PlanOptions } from "../plan/types.js";
import { startPlan, type Planning } from "../plan/plan.js";
import { conditionsOf, SURVEY, type KeptSurvey, type Survey } from "./recall.js";

export interface Surveyed {
  survey: Survey;
  /** The bytes of the files that it has read. */
  readFile?: (path: string) => Buffer | undefined;
}

function summarise(workspace: Workspace, { plan, work }: Planning): Survey {
  const isDue = (one: Drift): boolean => !needsForce(one) && !(one.isLocal && one.state === "missing");
  const conflicts = work?.session.history.isMerged ? [mendableConflict(MANIFEST_FILE)] : [];
  return {
    diagnostics: [
      ...withoutRepeats([...plan.diagnostics, ...conflicts, ...plan.drift.filter(isDue).map(driftError)]),
      ...findEditedSources(workspace, work?.session.workspaceDisk ?? openDisk(workspace)),
    ],
    acknowledged: plan.acknowledged,
    drift: plan.drift.map(({ before, after, ...drift }) => drift),
    noteCount: plan.noteCount,
    fileCount: new Set(plan.outputs.map(({ path }) => path)).size,
  };
}

/** Plans a publish, and says what is due. With a table, a survey that finds no error is kept there. */
export function surveyOutputs(
  workspace: Workspace,
  options: PlanOptions,
  snapshot: Snapshot,
  table?: StampTable,
): Surveyed {
  const conditions = table && conditionsOf(workspace);
  const watch = table && conditions ? watchSnapshot({ root: workspace.root, ...table }) : undefined;
  const planning = startPlan(workspace, options, watch?.snapshot ?? snapshot);
  const survey = summarise(workspace, planning);
  const session = planning.work?.session;
  const facts = session && !hasErrors(survey.diagnostics) ? watch?.facts() : undefined;
  if (session && facts && conditions) {
    const markers = [...packageMarkers(session.everyTarget)];
    table.keep(SURVEY, {
      survey,
      conditions,
      facts,
      markers,
      packages: session.project.packages(),
    } satisfies KeptSurvey);
  }
  return { survey, readFile: session?.workspaceDisk.seen };
}
