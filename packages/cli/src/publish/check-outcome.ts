import { relative } from "node:path";
import type { Plan } from "@ws/publish";
import type { Diagnostic } from "@ws/repo";
import type { Workspace } from "@ws/workspace";
import type { Context, Outcome } from "../command.js";
import { plural } from "../output/terminal.js";
import type { RootsReport } from "../roots/report.js";
import { countOutputs, formatAcknowledged } from "./summary.js";

/** What `ws check` says. `diagnostics` has those of `roots` too. */
export function checkOutcome(
  context: Context,
  workspace: Workspace,
  made: Plan | undefined,
  diagnostics: Diagnostic[],
  roots: RootsReport,
): Outcome {
  const failed = [...diagnostics, ...roots.shown].some(({ severity }) => severity === "error");
  const passed = made
    ? `Up to date: ${plural(made.noteCount, "note")}, ${plural(countOutputs(made), "file")}.`
    : `There is no ws.yaml in ${relative(context.cwd, workspace.root) || "this folder"}, so ws only looked for changes to the files that agents obey.`;
  return {
    ...roots,
    notice: formatAcknowledged(made ?? {}) + roots.notice,
    root: workspace.root,
    diagnostics,
    text: `${failed ? "Check failed." : passed}\n`,
    data: {
      drift: made?.drift.map(({ before, after, ...drift }) => drift) ?? [],
      acknowledged: made?.acknowledged?.length,
    },
  };
}
