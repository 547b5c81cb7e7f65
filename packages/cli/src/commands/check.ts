import { relative } from "node:path";
import { checkWorkspace, type Checked } from "@ws/publish";
import { plural } from "@ws/repo";
import { buildOfWs } from "../build.js";
import { UsageError, type Context, type Outcome } from "../command.js";
import { formatGithub, formatSarif, fromRepositoryTop } from "../output/ci-formats.js";
import { withRoots } from "../output/roots.js";
import { chosenWorkspace } from "../project.js";
import { formatAcknowledged } from "../publish/summary.js";

interface CheckFlags {
  strictPromptRoots?: boolean;
  format?: "text" | "sarif" | "github";
}

function summarise({ ok, root, outputs }: Checked, { cwd }: Context): string {
  if (!ok) return "Check failed.\n";
  return outputs
    ? `Up to date: ${plural(outputs.noteCount, "note")}, ${plural(outputs.fileCount, "file")}.\n`
    : `There is no ws.yaml in ${relative(cwd, root) || "this folder"}, so ws only looked for changes to the files that agents obey.\n`;
}

export function check(context: Context, _args: [], { strictPromptRoots, format = "text" }: CheckFlags): Outcome {
  if (format !== "text" && context.json) throw new UsageError("--format and --json cannot be used together.");
  const { env, home, progress, verbose, version } = context;
  const checked = checkWorkspace(chosenWorkspace(context), {
    strictPromptRoots,
    env,
    home,
    build: buildOfWs(),
    onProgress: progress,
  });
  const { root, diagnostics, outputs } = checked;
  if (format !== "text") {
    const listed = fromRepositoryTop(
      root,
      diagnostics.filter(({ severity }) => severity !== "info" || verbose),
    );
    return {
      diagnostics: [],
      shown: diagnostics,
      text: format === "sarif" ? formatSarif(listed, version) : formatGithub(listed),
    };
  }
  return withRoots(context, checked.roots, {
    root,
    diagnostics,
    notice: formatAcknowledged(outputs ?? {}),
    text: summarise(checked, context),
    data: {
      drift: outputs?.drift ?? [],
      acknowledged: outputs?.acknowledged?.length,
    },
  });
}
