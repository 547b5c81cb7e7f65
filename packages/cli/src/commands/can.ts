import { answerCall } from "@ws/loads";
import { escapeText } from "@ws/repo";
import { loadUserWorkspace, loadWorkspace } from "@ws/workspace";
import type { Context, Outcome } from "../command.js";
import { formatTable } from "../output/terminal.js";
import { startFolderOf } from "../project.js";

interface CanFlags {
  target?: string[];
  at?: string;
  runHooks?: boolean;
  expect?: string;
}

export async function can(
  context: Context,
  [call]: [string],
  { target, at, runHooks, expect }: CanFlags,
): Promise<Outcome> {
  const workspace = loadWorkspace(context.cwd);
  const user = context.user ? loadUserWorkspace(context) : undefined;
  const result = await answerCall(workspace, call, {
    only: target,
    at: startFolderOf(context, workspace, at),
    user,
    runHooks,
  });
  const { diagnostics } = result;
  if (!result.ok) return { root: workspace.root, diagnostics };
  const { answers } = result;
  const rows = answers.map(({ target: id, decision, rule, file, why }) => [
    id,
    decision,
    escapeText(rule ? `${rule} in ${file}. ${why}` : why),
  ]);
  const others = answers.flatMap(({ target: id, decision }) => (expect === undefined || decision === expect ? [] : id));
  return {
    ok: others.length === 0,
    diagnostics,
    text:
      formatTable(rows) +
      (others.length > 0 ? `Expected ${expect}, which is not the answer of ${others.join(", ")}.\n` : ""),
    data: { answers },
  };
}
