import { join } from "node:path";
import { keepAnswer, observing, openLedger } from "@ws/answers";
import type { Review } from "@ws/prompt-roots";
import type { Plan } from "@ws/publish";
import { folderOf, foldersAbove, isInside, listFolder, orNothing, unique, type Diagnostic } from "@ws/repo";
import { findDueOutputs, type Workspace } from "@ws/workspace";
import type { Context, Outcome } from "../command.js";
import { checkOutcome } from "../publish/check-outcome.js";
import { publishOnce, publishOutcome } from "../publish/run.js";
import { reportReview } from "../roots/report.js";
import { reviewRoots } from "../roots/review.js";
import { questionAbout, type SettledAnswer } from "./question.js";

/** Findings about the notes and their routes. The others speak of a change, and are not said again after it. */
const STANDING_CODES = new Set([
  "broken-link",
  "cross-read",
  "dropped-field",
  "inert-override",
  "instruction-budget",
  "link-as-file",
  "loaded-twice",
  "loose-yaml",
  "misplaced-key",
  "not-a-note",
  "not-loaded",
  "redundant-override",
  "reserved-name",
  "shadowed-file",
  "unknown-key",
  "unknown-tool",
  "unportable-name",
  "unused-acknowledgement",
  "weak-rule",
  "withheld",
]);

interface Applied {
  workspace: Workspace;
  made: Plan;
  earlier: Review;
  isWritten: (path: string) => boolean;
}

/** The paths at which the publish has changed something, with the folders above them. */
function writtenTest({ root }: Workspace, made: Plan): (path: string) => boolean {
  const files = unique(made.changes.flatMap(({ path, real }) => [path, real]));
  const folders = unique(unique(files.map(folderOf)).flatMap((folder) => [folder, ...foldersAbove(folder)]));
  const written = new Set([root, ...[...files, ...folders].map((path) => join(root, path))]);
  const state = join(root, ".ws");
  return (path) => written.has(path) || isInside(path, state);
}

/**
 * A publish leaves nothing to do, so its plan gives the next one. The outputs and the prompt roots are looked at once
 * more, so that an edit made during the publish is not passed over.
 */
function findSettledAnswer(
  context: Context,
  { workspace, made, earlier, isWritten }: Applied,
  ofSources: () => Diagnostic[],
): SettledAnswer | undefined {
  const readFile = (path: string): Buffer | undefined =>
    isWritten(`${workspace.root}/${path}`) ? undefined : made.readFile(path);
  const review = reviewRoots(context, workspace, { readFile, earlier });
  const isQuiet = review.baseline === "seal" && review.findings.length + review.problems.length === 0;
  if (!isQuiet || ofSources().length > 0 || findDueOutputs(workspace.root, workspace.config, review).length > 0)
    return undefined;
  const roots = reportReview(context, review);
  const settled = { ...made, changes: [], drift: [] };
  return {
    check: checkOutcome(context, workspace, settled, [...made.diagnostics, ...roots.diagnostics], roots),
    publish: publishOutcome(context, settled, roots, false),
  };
}

/** A plain publish, which keeps what the next `ws check` or `ws publish` would say, with the facts that this rests on. */
export function publishAndKeepAnswer(context: Context, checkSources: (workspace: Workspace) => Diagnostic[]): Outcome {
  const ledger = openLedger();
  let applied: Applied | undefined;
  const outcome = publishOnce(
    context,
    {},
    {
      reading: (work) => observing(ledger, work),
      applied(workspace, made, roots, { review }) {
        const hasFindings = roots?.shown.some(({ code }) => code === "prompt-root-changed");
        const stands = [...made.diagnostics, ...(made.acknowledged ?? [])].every(({ code }) =>
          STANDING_CODES.has(code),
        );
        if (stands && !hasFindings && !ledger.hasGivenUp())
          applied = { workspace, made, earlier: review, isWritten: writtenTest(workspace, made) };
      },
    },
  );
  if (!applied) return outcome;
  const done = applied;
  ledger.renew(done.isWritten);
  const { root } = done.workspace;
  // A publish also mends files in `.ws/` that its plan has no need to read.
  const state = listFolder(join(root, ".ws")).map(({ name }) => `.ws/${name}`);
  for (const path of [...state, ...done.made.changes.map((change) => change.path)])
    ledger.note("target", join(root, path));
  const answer = orNothing(() =>
    observing(ledger, () => findSettledAnswer(context, done, () => checkSources(done.workspace))),
  );
  if (answer) keepAnswer(questionAbout("plan", context), answer, ledger);
  return outcome;
}
