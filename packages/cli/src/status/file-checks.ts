import { keepAnswer, observing, openLedger, type Question } from "@ws/answers";
import { explainChanges, takeAnnouncements } from "@ws/prompt-roots";
import { ok, warn, type Check, type CheckContext } from "@ws/status-checks";
import { findDueOutputs, loadWorkspace, type DueOptions, type Workspace } from "@ws/workspace";
import type { ReadOptions } from "../roots/review.js";
import { firstFew } from "./first-few.js";
import { promptRootsCheck, userRootsChecks, type Explain } from "./prompt-roots.js";
import { quickChecks, type HookAnswer, type HookChecks } from "./quick-checks.js";

// The checks that read every prompt root. The hook loads this file only when it has no answer to recall.

function fileChecks(
  workspace: Workspace,
  context: Pick<CheckContext, "env" | "home">,
  explain: Explain,
  options: ReadOptions = {},
): Check[] {
  // Notes and outputs are prompt roots too, so the last check need not read what the first has just hashed.
  const alreadyRead: DueOptions = {};
  return [
    promptRootsCheck(workspace, (review) => (alreadyRead.hashOf = review.hashOf), explain, options),
    ...userRootsChecks(context, explain),
    publishedOutputsCheck(workspace, alreadyRead),
  ];
}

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

/** The same for the hook. Once all have passed, that is kept with the facts that it rests on. */
export function fileChecksForHook(context: CheckContext, question: Question): HookChecks {
  const ledger = openLedger();
  const workspace = observing(ledger, () => loadWorkspace(context.cwd));
  const {
    root,
    configured,
    config: { status },
  } = workspace;
  const checks = observing(ledger, () => fileChecks(workspace, context, takeAnnouncements, { skipsBigIgnored: true }));
  const ids = checks.map(({ id }) => id);
  const waiting = new Set(checks.filter(({ id, mandatory }) => mandatory || !status.disable.includes(id)));

  function run(check: Check): ReturnType<Check["check"]> {
    const result = observing(ledger, () => check.check(context));
    if ("status" in result && result.status === "ok") waiting.delete(check);
    if (waiting.size === 0 && configured) keepAnswer(question, { root, status, ids } satisfies HookAnswer, ledger);
    return result;
  }
  return { root, status, ids, checks: checks.map((check) => ({ ...check, check: () => run(check) })) };
}

/** Every check that ws runs in a workspace, the most serious first. */
export function workspaceChecks(workspace: Workspace, context: Pick<CheckContext, "env" | "home">): Check[] {
  const checks = fileChecks(workspace, context, explainChanges);
  return [
    ...checks,
    ...quickChecks({ root: workspace.root, status: workspace.config.status, ids: checks.map(({ id }) => id) }),
  ];
}
