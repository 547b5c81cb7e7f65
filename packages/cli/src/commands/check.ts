import { checkPlan } from "@ws/publish";
import { UsageError, type Context, type Outcome } from "../command.js";
import { formatGithub, formatSarif, fromRepositoryTop } from "../output/ci-formats.js";
import { loadProject } from "../project.js";
import { checkOutcome } from "../publish/check-outcome.js";
import { plan } from "../publish/run.js";
import { checkRoots } from "../roots/guard.js";

interface CheckFlags {
  strictPromptRoots?: boolean;
  format?: "text" | "sarif" | "github";
}

export async function check(
  context: Context,
  _args: [],
  { strictPromptRoots: strict, format = "text" }: CheckFlags,
): Promise<Outcome> {
  if (format !== "text" && context.json) throw new UsageError("--format and --json cannot be used together.");
  const workspace = loadProject(context);
  const made = workspace.configured ? plan(context, workspace) : undefined;
  const roots = checkRoots(context, workspace, { strict, readFile: made?.readFile });
  const ofSources = workspace.config.sources ? (await import("@ws/sources")).checkSources(workspace) : [];
  const diagnostics = [...(made ? checkPlan(made) : []), ...ofSources, ...roots.diagnostics];
  const all = [...diagnostics, ...roots.shown];
  if (format !== "text") {
    const listed = fromRepositoryTop(
      workspace.root,
      all.filter(({ severity }) => severity !== "info" || context.verbose),
    );
    return {
      diagnostics: [],
      shown: all,
      text: format === "sarif" ? formatSarif(listed, context.version) : formatGithub(listed),
    };
  }
  return checkOutcome(context, workspace, made, diagnostics, roots);
}
