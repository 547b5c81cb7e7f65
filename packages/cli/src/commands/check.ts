import { relative } from "node:path";
import { checkWorkspace, type Checked } from "@ws/publish";
import { escapeText, plural } from "@ws/repo";
import { buildOfWs } from "../build.js";
import { UsageError, type Context, type Outcome } from "../command.js";
import { formatGithub, formatSarif, fromRepositoryTop } from "../output/ci-formats.js";
import { withRoots } from "../output/roots.js";
import { chosenWorkspace } from "../project.js";
import { formatAcknowledged } from "../publish/summary.js";

interface CheckFlags {
  since?: string;
  strict?: boolean;
  strictPromptRoots?: boolean;
  format?: "text" | "sarif" | "github";
}

function summarise({ ok, root, outputs, diagnostics }: Checked, { cwd }: Context, since?: string): string {
  if (!ok) return "Check failed.\n";
  if (since !== undefined) return `No new errors since ${escapeText(since)}.\n`;
  if (outputs) return `Up to date: ${plural(outputs.noteCount, "note")}, ${plural(outputs.fileCount, "file")}.\n`;
  const found = diagnostics.some(({ severity }) => severity === "warning") ? "No errors" : "No faults";
  return `${found} in the agent files. There is no ws.yaml in ${escapeText(relative(cwd, root)) || "this folder"}; "ws loads" shows what each harness gets and lacks.\n`;
}

export function check(context: Context, _args: [], { format = "text", ...flags }: CheckFlags): Outcome {
  if (format !== "text" && context.json) throw new UsageError("--format and --json cannot be used together.");
  if (flags.since !== undefined && context.user) throw new UsageError("--since and --user cannot be used together.");
  const { env, home, progress, verbose, version } = context;
  const checked = checkWorkspace(chosenWorkspace(context), {
    since: flags.since,
    strict: flags.strict,
    strictPromptRoots: flags.strictPromptRoots,
    env,
    home,
    build: buildOfWs(),
    onProgress: progress,
  });
  const { ok, root, diagnostics, outputs } = checked;
  if (format !== "text") {
    const listed = fromRepositoryTop(
      root,
      diagnostics.filter(({ severity }) => severity !== "info" || verbose || flags.since !== undefined),
    );
    return {
      ok,
      diagnostics: [],
      shown: diagnostics,
      text: format === "sarif" ? formatSarif(listed, version) : formatGithub(listed),
    };
  }
  return withRoots(context, checked.roots, {
    ok,
    root,
    ignored: checked.ignored,
    diagnostics,
    isReport: true,
    notice: formatAcknowledged(outputs ?? {}),
    text: summarise(checked, context, flags.since),
    data: {
      drift: outputs?.drift ?? [],
      acknowledged: outputs?.acknowledged?.length,
    },
  });
}
