import { CONFIG_FILE, unique, type Snapshot, type StampTable } from "@ws/repo";
import { ok, warn, type Check, type CheckResult } from "@ws/status-checks";
import type { Workspace } from "@ws/workspace";
import { recallSurvey, type Survey } from "../survey/recall.js";
import type { surveyOutputs } from "../survey/survey.js";
import { firstFew } from "./first-few.js";

/** The planner is large, and most starts of a session have no need of it. */
export type LoadPlanner = () => Promise<typeof surveyOutputs>;

const DUE = ["missing-output", "stale-output", "orphaned-output"];

function judge({ diagnostics, faults, drift }: Survey): CheckResult {
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const refusals = errors.filter(({ code }) => !DUE.includes(code));
  if (refusals.length > 0) {
    const files = unique(refusals.map(({ file = CONFIG_FILE }) => file));
    return warn(`A publish would be refused: ${firstFew(files)}.`, "Run `ws check` to see why.");
  }
  const isDue = new Set(errors.map(({ file }) => file));
  const notes = unique(drift.flatMap(({ path, note }) => (isDue.has(path) ? note : [])));
  if (errors.length > 0) return warn(`A publish is due: ${firstFew(notes)}.`, "Run `ws publish`.");
  const faulty = unique(faults.flatMap(({ severity, file = "" }) => (severity === "error" ? file : [])));
  return faulty.length === 0
    ? ok()
    : warn(`A setting or a guard has no effect: ${firstFew(faulty)}.`, "Run `ws check` to see why.");
}

/** Warns exactly when `ws check` would find an error in the notes, the outputs or the agent files. */
export function publishedOutputsCheck(
  workspace: Workspace,
  snapshot: Snapshot,
  table: StampTable | undefined,
  loadPlanner: LoadPlanner,
): Check {
  return {
    id: "published-outputs",
    async check({ env, home }) {
      if (!workspace.configured) return ok("There is no ws.yaml.");
      const error = workspace.diagnostics.find(({ severity }) => severity === "error");
      if (error) return warn(`ws.yaml has an error: ${error.message}`, "Run `ws check` to see where.");
      const recalled = table && recallSurvey(workspace, table);
      return judge(recalled ?? (await loadPlanner())(workspace, { env, home }, snapshot, table).survey);
    },
  };
}
