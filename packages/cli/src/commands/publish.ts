import { buildOfWs } from "../build.js";
import { formatChanges } from "../publish/summary.js";
import { publish as publishWorkspace, watchWorkspace } from "@ws/publish";
import { UsageError, type Context, type Outcome } from "../command.js";
import { failure, report } from "../output/report.js";
import { withRoots } from "../output/roots.js";
import { chosenWorkspace } from "../project.js";
import { formatAcknowledged, formatDiffs, formatTotals } from "../publish/summary.js";

interface PublishFlags {
  target?: string[];
  dryRun?: boolean;
  force?: boolean;
  watch?: boolean;
}

function publishOnce(context: Context, { target, force, watch, dryRun = false }: PublishFlags): Outcome {
  const { env, home, progress } = context;
  const options = {
    only: target,
    force,
    dryRun,
    isUnattended: watch,
    env,
    home,
    build: buildOfWs(),
    onProgress: progress,
  };
  const made = publishWorkspace(chosenWorkspace(context), options);
  const { ok, root, diagnostics, backup } = made;
  const details = ok && dryRun && !context.json ? formatDiffs(made, context) : "";
  const saved = backup ? `What was replaced is in ${context.address.path(backup)}.\n` : "";
  return withRoots(context, made.roots, {
    root,
    ignored: made.ignored,
    diagnostics,
    notice: formatAcknowledged(made) + (ok ? "" : "Nothing was written.\n"),
    text: ok ? details + formatChanges(made, context) + formatTotals(made, dryRun) + saved : undefined,
    data: {
      dryRun,
      targets: made.targets,
      notes: made.noteCount,
      changes: ok ? made.changes.map(({ action, path, targets }) => ({ action, path, targets })) : [],
      backup,
      acknowledged: made.acknowledged?.length,
    },
  });
}

export async function publish(context: Context, _args: [], flags: PublishFlags): Promise<Outcome> {
  if (!flags.watch) return publishOnce(context, flags);
  if (flags.force)
    throw new UsageError("--force cannot be used with --watch: it would replace hand edits as they are made.");
  if (!context.json)
    context.stderr.write(
      `Watching the vault; Ctrl-C stops. Run "${context.address.ws("publish")}" afterwards, or ws will report your edits as unreviewed.\n`,
    );
  const stop = new AbortController();
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => stop.abort());
  const republish = (): void => {
    try {
      report(publishOnce(context, flags), context);
    } catch (error) {
      report(failure(error, context.env), context);
    }
  };
  await watchWorkspace(() => chosenWorkspace(context), republish, stop.signal);
  return { diagnostics: [] };
}
