import {
  PromptRootsError,
  findUnsharedChanges,
  recordPublish,
  type Finding,
  type Footprint,
  type Review,
} from "@ws/prompt-roots";
import { CONFIG_FILE, isInside, type Diagnostic } from "@ws/repo";
import type { Workspace } from "@ws/workspace";
import type { Context } from "../command.js";
import { hasStraySeal, noBaseline, reportReview, reportRoots, type RootsReport } from "./report.js";
import { reviewRoots, type ReadOptions } from "./review.js";

export type { RootsReport };

export interface PublishGuard {
  /** From before the writes. */
  review: Review;
  /** After the writes, under the same lock: moves the baseline for the footprint and nothing else. */
  settle(footprint: Footprint): RootsReport;
  /** For a dry run, a refusal or `--watch`: says what has changed, and moves nothing. */
  report(): RootsReport;
}

const BASELINE_PATH = ".ws/prompt-roots.json";

function describeUnshared({ path }: Finding): Diagnostic {
  const message = `You have accepted this, but ${BASELINE_PATH} does not say so, and a clone would fail. Run "ws publish" for a note or an output, else "ws roots accept".`;
  return { severity: "error", code: "baseline-behind", message, file: path };
}

/** For `ws check`. Writes nothing. A corrupt baseline is an error diagnostic, so that the other checks still show. */
export function checkRoots(
  context: Context,
  workspace: Workspace,
  options: ReadOptions & { strict?: boolean } = {},
): RootsReport {
  try {
    const review = reviewRoots(context, workspace, options);
    const report = reportReview(context, review, options.strict);
    const whenStrict = review.hasBuildLogs ? "warning" : "error";
    const severity = options.strict ? whenStrict : "info";
    return {
      ...report,
      diagnostics: [
        ...report.diagnostics.map((found): Diagnostic =>
          found.code === "merge-conflict" ? { ...found, severity: "error", file: BASELINE_PATH } : found,
        ),
        ...noBaseline(review, severity),
        ...(options.strict ? findUnsharedChanges(review).map(describeUnshared) : []),
      ],
    };
  } catch (error) {
    if (!(error instanceof PromptRootsError)) throw error;
    return { diagnostics: [{ severity: "error", code: error.code, message: error.message }], shown: [], notice: "" };
  }
}

/** For `ws publish`: call it before the first write. Throws a coded error when the baseline is corrupt. */
export function guardPublish(context: Context, workspace: Workspace, options: ReadOptions = {}): PublishGuard {
  const review = reviewRoots(context, workspace, options);
  const isStraySeal = !workspace.mounts && hasStraySeal(review);
  const isNote = (path: string): boolean => path === CONFIG_FILE || isInside(path, workspace.config.vault);
  return {
    review,
    settle: (footprint) =>
      reportRoots(context, {
        ...review,
        problems: review.problems.filter(({ isMergeConflict }) => !isMergeConflict),
        isStraySeal,
        isNote,
        ...recordPublish(review, footprint),
      }),
    report: () => reportReview(context, review),
  };
}
