import { existsSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import {
  acceptChanges,
  describeFinding,
  diffRoots,
  listRoots,
  recordTeam,
  restoreRoots,
  type Root,
  type RootDiff,
} from "@ws/prompt-roots";
import { noBaseline, reportReview, reportRoots, reviewOptions, reviewRoots } from "@ws/publish/internal";
import { escapeText, finding, firstOf, plural, relativePath } from "@ws/repo";
import { showPath, type Workspace } from "@ws/workspace";
import { UsageError, type Context, type Diagnostic, type Outcome } from "../command.js";
import { withRoots } from "../output/roots.js";
import { formatTable, paintDiff } from "../output/terminal.js";
import { loadProject } from "../project.js";
import { pathForUser } from "../publish/note-argument.js";

const READERS_SHOWN = 8;

/** A path as typed: from the current folder, or else from the workspace's top, as ws prints them. */
function toRootPath(context: Context, workspace: Workspace, typed: string): string {
  const { root } = workspace;
  // An unset shell variable must not come to mean "everything".
  if (typed === "") throw new UsageError("A path cannot be empty.");
  if (workspace.isUser) return pathForUser(context.cwd, workspace, typed);
  const fromHere = resolve(realpathSync(context.cwd), typed);
  const isFromTop =
    !typed.startsWith("../") &&
    !existsSync(fromHere) &&
    (existsSync(resolve(root, typed)) || !existsSync(dirname(fromHere)));
  return relativePath(root, isFromTop ? resolve(root, typed) : fromHere) || ".";
}

/** A broken `ws.yaml` must not stop a review: it may be the very file to look at or restore. */
function configWarnings({ diagnostics }: Workspace): Diagnostic[] {
  return diagnostics.map((item) => (item.severity === "error" ? { ...item, severity: "warning" } : item));
}

function describeUnfollowed({ path, unfollowed = [] }: Root): Diagnostic[] {
  return unfollowed.map((line) => {
    return finding("unfollowed-command", { line }, { file: path });
  });
}

export function list(context: Context): Outcome {
  const workspace = loadProject(context);
  const review = reviewRoots(workspace, context);
  const roots = listRoots(review);
  const rows = roots.map(({ path, readers, via, changed }) => {
    const names = firstOf(readers, context.verbose ? Infinity : READERS_SHOWN);
    const notes = [...(via.length > 0 ? [`(through ${via.join(", ")})`] : []), ...(changed ? ["[changed]"] : [])];
    return [escapeText(showPath(workspace, path)), escapeText([names || "(roots.include)", ...notes].join(" "))];
  });
  const report = reportReview(workspace, review);
  return withRoots(context, report, {
    diagnostics: [...configWarnings(workspace), ...report.diagnostics, ...roots.flatMap(describeUnfollowed)],
    text: roots.length === 0 ? "There is no file here that agents obey.\n" : formatTable(rows),
    data: { baseline: review.baseline, roots },
    root: workspace.root,
  });
}

export function formatDiff({ findings, patch, note }: RootDiff, context: Context): string {
  const paint = context.paint.stdout;
  const headings = findings.map(
    (finding) =>
      describeFinding({ ...finding, path: context.address.path(finding.path) }) +
      (finding.acceptedByTeam ? " (accepted by the team, not yet by you)" : ""),
  );
  const lines = [...new Set(headings)].map((heading) => paint("bold", heading));
  return `${[...lines, ...(note ? [paint("dim", note)] : [])].join("\n")}\n${paintDiff(patch, paint)}`;
}

export function diff(context: Context, paths: string[]): Outcome {
  const workspace = loadProject(context);
  const review = reviewRoots(workspace, context);
  const diffs = diffRoots(
    review,
    paths.map((path) => toRootPath(context, workspace, path)),
  );
  const report = reportReview(workspace, review);
  const nothing =
    review.baseline === "none" ? "" : `No file that agents obey has changed${paths.length > 0 ? " there" : ""}.\n`;
  const outcome = withRoots(context, report, {
    diagnostics: [...configWarnings(workspace), ...report.diagnostics, ...noBaseline(review, "warning")],
    text: diffs.map((item) => formatDiff(item, context)).join("\n") || nothing,
    data: { baseline: review.baseline, diffs },
    root: workspace.root,
  });
  // The diffs say what the blocks would.
  return { ...outcome, notice: undefined };
}

export function accept(context: Context, paths: string[], { team }: { team?: boolean }): Outcome {
  if (team && context.user)
    throw new UsageError("Your own set-up has no team, so --team and --user cannot be used together.");
  const workspace = loadProject(context);
  const selected = paths.map((path) => toRootPath(context, workspace, path));
  const result = acceptChanges(workspace.root, { ...reviewOptions(workspace, context), paths: selected, team });
  const { first, accepted, remaining, rootCount } = result;
  const report = reportRoots(result);
  const count = new Set(accepted.map(({ path }) => path)).size;
  const idle = result.wroteBaseline ? "Brought .ws/prompt-roots.json up to date. Commit it." : "Nothing to accept.";
  const summary = count === 0 ? idle : `Accepted changes to ${plural(count, "file")}.`;
  return withRoots(context, report, {
    diagnostics: [...configWarnings(workspace), ...report.diagnostics],
    text: `${first ? `Recorded ${plural(rootCount, "file")}.${result.wroteBaseline ? " Commit .ws/ to share this record with your team." : ""}` : summary}\n`,
    data: { first, accepted, remaining },
    root: workspace.root,
  });
}

export function restore(context: Context, [path]: [string]): Outcome {
  const workspace = loadProject(context);
  const restored = restoreRoots(
    workspace.root,
    toRootPath(context, workspace, path),
    reviewOptions(workspace, context),
  );
  const lines = restored.map(({ path, action, backup }) =>
    escapeText(
      `${action === "restored" ? "Restored" : "Removed"} ${context.address.path(path)}${backup ? `; the changed copy is ${context.address.path(backup)}` : ""}`,
    ),
  );
  return {
    diagnostics: [],
    text: `${lines.join("\n") || "Nothing to restore: it is as accepted."}\n`,
    data: { restored },
  };
}

export function record(context: Context, _args: [], flags: { team: string }): Outcome {
  const workspace = loadProject(context);
  const { log, hashes, accepted, remaining } = recordTeam(
    resolve(workspace.root, toRootPath(context, workspace, flags.team)),
  );
  const report = reportRoots({ accepted, remaining });
  return withRoots(context, report, {
    diagnostics: report.diagnostics,
    text: `Recorded ${plural(Object.keys(hashes).length, "prompt root")} in ${log}.\n`,
    data: { log, accepted, remaining },
  });
}
