import { explainChanges, takeAnnouncements } from "@ws/prompt-roots";
import { CONFIG_FILE, finding, takeSnapshot, type Diagnostic } from "@ws/repo";
import {
  builtInChecks,
  createContext,
  declaredChecks,
  harnessConfigCheck,
  runChecks,
  type Check,
  type CheckContext,
  type CheckOutcome,
} from "@ws/status-checks";
import { loadWorkspace, type Workspace } from "@ws/workspace";
import { tableFor, type TableOptions } from "../survey/recall.js";
import { surveyOutputs } from "../survey/survey.js";
import { publishedOutputsCheck, type LoadPlanner } from "./outputs.js";
import { promptRootsCheck, userRootsChecks, type Explain } from "./prompt-roots.js";

/** Nobody is waiting for a session to start, so a large knowledge vault may take its time. */
const DEADLINE_MS = 30_000;

type Home = Pick<CheckContext, "env" | "home">;

export interface StatusOptions extends Home, Pick<TableOptions, "build"> {
  loadPlanner: LoadPlanner;
}

/** Every check that ws runs in a workspace, the most serious first. Call `save` once they have run. */
function workspaceChecks(
  workspace: Workspace,
  options: StatusOptions,
  explain: Explain,
  skipsBigIgnored = false,
): { checks: Check[]; save: () => void } {
  const { root, config } = workspace;
  const table = tableFor(workspace, options);
  const snapshot = table?.snapshot ?? takeSnapshot();
  const own = [
    promptRootsCheck(workspace, explain, { snapshot, skipsBigIgnored }),
    ...userRootsChecks(options, explain),
    publishedOutputsCheck(workspace, snapshot, table, options.loadPlanner),
    harnessConfigCheck(root),
    ...builtInChecks,
  ];
  const declared = declaredChecks(config.status.checks, { root, reservedIds: own.map(({ id }) => id) });
  return { checks: [...own, ...declared], save: () => table?.save() };
}

/** The checks for the start of a session in `context.cwd`. A mild change is named at one start only. */
export function hookChecks(
  context: CheckContext,
  options: Omit<StatusOptions, keyof Home>,
): { checks: Check[]; save: () => void } {
  const workspace = loadWorkspace(context.cwd);
  const { checks, save } = workspaceChecks(workspace, { ...context, ...options }, takeAnnouncements, true);
  return {
    checks: checks.filter(({ id, mandatory }) => mandatory || !workspace.config.status.disable.includes(id)),
    save,
  };
}

const withPlanner = (options: Omit<StatusOptions, "loadPlanner">): StatusOptions => ({
  ...options,
  loadPlanner: () => Promise.resolve(surveyOutputs),
});

export function listChecks(workspace: Workspace, { env, home }: Home): Check[] {
  return workspaceChecks(workspace, withPlanner({ env, home }), explainChanges).checks;
}

function checkDisabled(id: string, results: readonly CheckOutcome[]): Diagnostic[] {
  const result = results.find((candidate) => candidate.id === id);
  const file = CONFIG_FILE;
  if (result) return result.mandatory ? [finding("mandatory-check", { id }, { file, severity: "warning" })] : [];
  return [finding("unknown-check", { id }, { file })];
}

/** All that `ws status` does. */
export async function checkStatus(
  workspace: Workspace,
  { env, home, build }: Omit<StatusOptions, "loadPlanner">,
): Promise<{ results: CheckOutcome[]; diagnostics: Diagnostic[] }> {
  const { disable } = workspace.config.status;
  const context = createContext({ cwd: workspace.root, env, home });
  const { checks, save } = workspaceChecks(workspace, withPlanner({ env, home, build }), explainChanges);
  const { results } = await runChecks(checks, context, { disable, deadlineMs: DEADLINE_MS });
  save();
  const warnings = results
    .filter(({ status, silenced }) => status === "warn" && !silenced)
    .map(({ id, message, fix }) => finding("status-warning", { id, message, fix }));
  const disabled = disable.flatMap((id) => checkDisabled(id, results));
  return { results, diagnostics: [...workspace.diagnostics, ...disabled, ...warnings] };
}
