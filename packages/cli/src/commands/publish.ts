import { watchWorkspace } from "@ws/publish";
import { UsageError, type Context, type Outcome } from "../command.js";
import { failure, report } from "../output/report.js";
import { chosenWorkspace } from "../project.js";
import { publishOnce, type PublishFlags } from "../publish/run.js";
import { publishAndKeepAnswer } from "../recall/settled.js";

export async function publish(context: Context, _args: [], flags: PublishFlags): Promise<Outcome> {
  const workspace = chosenWorkspace(context);
  const sources = workspace.config.sources && (await import("@ws/sources"));
  if (!flags.dryRun) sources?.finishInterrupted(workspace);
  const isPlain = ![flags.target, flags.dryRun, flags.force, flags.watch, context.user, context.verbose].some(Boolean);
  if (isPlain) return publishAndKeepAnswer(context, (current) => sources?.checkSources(current) ?? []);
  if (!flags.watch) return publishOnce(context, flags);
  if (flags.force)
    throw new UsageError("--force cannot be used with --watch: it would replace hand edits as they are made.");
  if (!context.json)
    context.stderr.write(
      'Watching the vault; Ctrl-C stops. Run "ws publish" afterwards, or ws will report your edits as unreviewed.\n',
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
