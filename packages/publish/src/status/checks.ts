import { explainChanges, takeAnnouncements } from "@ws/prompt-roots";
import { CONFIG_FILE, finding, type Diagnostic } from "@ws/repo";
import {
  builtInChecks,
  createContext,
  declaredChecks,
  harnessConfigCheck,
  ok,
  runChecks,
  warn,
  type Check,
  type CheckContext,
  type CheckOutcome,
} from "@ws/status-checks";
import { findDueOutputs, loadWorkspace, type DueOptions, type Workspace } from "@ws/workspace";
import type { ReadOptions } from "../roots/review.js";
import { firstFew } from "./first-few.js";
import { promptRootsCheck, userRootsChecks, type Explain } from "./prompt-roots.js";

/** Nobody is waiting for a session to start, so a large knowledge vault may take its time. */
const DEADLINE_MS = 30_000;

type Home = Pick<CheckContext, "env" | "home">;

function publishedOutputsCheck({ root, config, configured, diagnostics }: Workspace, options: DueOptions): Check {
  return {
    id: "published-outputs",
    check() {
      if (!configured) return ok("There is no ws.yaml.");
      const error = diagnostics.find(({ severity }) => severity === "error");
      if (error) return warn(`ws.yaml has an error: ${error.message}`, "Run `ws check` to see where.");
      const due = findDueOutputs(root, config, options);
      return due.length === 0 ? ok() : warn(`A publish is due: ${firstFew(due)}.`, "Run `ws publish`.");
    },
  };
}

/** Every check that ws runs in a workspace, the most serious first. */
function workspaceChecks(workspace: Workspace, home: Home, explain: Explain, options: ReadOptions = {}): Check[] {
  const { root, config } = workspace;
  // Notes and outputs are prompt roots too, so a later check need not read what the first has just hashed.
  const alreadyRead: DueOptions = {};
  const own = [
    promptRootsCheck(workspace, (review) => (alreadyRead.hashOf = review.hashOf), explain, options),
    ...userRootsChecks(home, explain),
    publishedOutputsCheck(workspace, alreadyRead),
    harnessConfigCheck(root),
    ...builtInChecks,
  ];
  return [...own, ...declaredChecks(config.status.checks, { root, reservedIds: own.map(({ id }) => id) })];
}

/** The checks for the start of a session in `context.cwd`. A mild change is named at one start only. */
export function hookChecks(context: CheckContext): Check[] {
  const workspace = loadWorkspace(context.cwd);
  return workspaceChecks(workspace, context, takeAnnouncements, { skipsBigIgnored: true }).filter(
    ({ id, mandatory }) => mandatory || !workspace.config.status.disable.includes(id),
  );
}

export function listChecks(workspace: Workspace, home: Home): Check[] {
  return workspaceChecks(workspace, home, explainChanges);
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
  home: Home,
): Promise<{ results: CheckOutcome[]; diagnostics: Diagnostic[] }> {
  const { disable } = workspace.config.status;
  const context = createContext({ cwd: workspace.root, env: home.env, home: home.home });
  const { results } = await runChecks(listChecks(workspace, home), context, { disable, deadlineMs: DEADLINE_MS });
  const warnings = results
    .filter(({ status, silenced }) => status === "warn" && !silenced)
    .map(({ id, message, fix }) => finding("status-warning", { id, message, fix }));
  const disabled = disable.flatMap((id) => checkDisabled(id, results));
  return { results, diagnostics: [...workspace.diagnostics, ...disabled, ...warnings] };
}
