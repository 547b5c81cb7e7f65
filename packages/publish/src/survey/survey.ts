import { packageMarkers } from "@ws/harnesses";
import { FAULT_CODES, findFaults } from "@ws/loads/internal";
import type { Drift } from "@ws/outputs";
import { findUnmirrored } from "@ws/readers";
import {
  hasErrors,
  MANIFEST_FILE,
  openDisk,
  watchSnapshot,
  type Diagnostic,
  type Snapshot,
  type StampTable,
} from "@ws/repo";
import type { Workspace } from "@ws/workspace";
import { findLostLimits } from "../limits/through-links.js";
import { applyAcknowledgements } from "../plan/acknowledge.js";
import { driftError, mendableConflict, needsForce } from "../plan/drift-report.js";
import { findEditedSources } from "../plan/fetched.js";
import { withoutRepeats } from "../plan/judge.js";
import { startPlan, type Planning } from "../plan/plan.js";
import { findLiftedLimits } from "../plan/source-limits.js";
import type { PlanOptions } from "../plan/types.js";
import { conditionsOf, SURVEY, type KeptSurvey, type Survey } from "./recall.js";

export interface Surveyed {
  survey: Survey;
  /** The bytes of the files that it has read. */
  readFile?: (path: string) => Buffer | undefined;
}

/** The faults in the agent files, less those that the plan has told of. */
function surveyFaults({ plan, work }: Planning): Pick<Planning["plan"], "diagnostics" | "acknowledged"> {
  if (!work) return { diagnostics: [] };
  const keyOf = ({ code, file, target }: Diagnostic): string => `${code} ${file} ${target}`;
  const told = new Set([...plan.diagnostics, ...(plan.acknowledged ?? [])].map(keyOf));
  const { session, listing } = work;
  const found = [
    ...findLostLimits(work),
    ...findLiftedLimits(
      session,
      listing.notes.map(({ note }) => note),
    ),
    ...findFaults(session),
    ...findUnmirrored(session, listing.notes),
  ].filter((one) => !told.has(keyOf(one)));
  return applyAcknowledgements(session, listing.notes, found, (code) => FAULT_CODES.includes(code));
}

function summarise(workspace: Workspace, { plan, work }: Planning): Survey {
  const faults = surveyFaults({ plan, work });
  const isToldAsFault = ({ code, file }: Diagnostic): boolean =>
    code === "unreadable-output" &&
    faults.diagnostics.some((one) => one.code === "rejected-config" && one.file === file);
  const isDue = (one: Drift): boolean => !needsForce(one) && !(one.isLocal && one.state === "missing");
  const conflicts = work?.session.history.isMerged ? [mendableConflict(MANIFEST_FILE)] : [];
  return {
    diagnostics: [
      ...withoutRepeats([
        ...plan.diagnostics.filter((one) => !isToldAsFault(one)),
        ...conflicts,
        ...plan.drift.filter(isDue).map(driftError),
      ]),
      ...findEditedSources(workspace, work?.session.workspaceDisk ?? openDisk(workspace)),
    ],
    faults: faults.diagnostics,
    acknowledged: plan.acknowledged && [...plan.acknowledged, ...(faults.acknowledged ?? [])],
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
