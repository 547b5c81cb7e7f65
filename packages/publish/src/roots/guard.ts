import {
  findUnsharedChanges,
  PromptRootsError,
  recordPublish,
  type Finding,
  type Footprint,
  type Review,
} from "@ws/prompt-roots";
import { BASELINE_FILE, CONFIG_FILE, finding, isInside, toDiagnostic, type Diagnostic } from "@ws/repo";
import type { Workspace } from "@ws/workspace";
import { noBaseline, reportReview, reportRoots, type RootsReport } from "./report.js";
import { reviewRoots, type ReadOptions } from "./review.js";

function describeUnshared({ path }: Finding): Diagnostic {
  return finding("baseline-behind", {}, { file: path });
}

/** For a check. Writes nothing. A corrupt baseline is an error diagnostic, so that the other findings still show. */
export function checkRoots(workspace: Workspace, options: ReadOptions, isStrict: boolean): RootsReport {
  try {
    const review = reviewRoots(workspace, options);
    const report = reportReview(workspace, review, isStrict);
    const whenStrict = review.hasBuildLogs ? "warning" : "error";
    return {
      ...report,
      diagnostics: [
        ...(isStrict ? noBaseline(review, whenStrict) : []),
        ...(isStrict ? findUnsharedChanges(review).map(describeUnshared) : []),
        ...report.diagnostics.map((found): Diagnostic =>
          found.code === "merge-conflict" ? { ...found, severity: "error", file: BASELINE_FILE } : found,
        ),
      ],
    };
  } catch (error) {
    if (!(error instanceof PromptRootsError)) throw error;
    return { ...reportRoots({}), diagnostics: [toDiagnostic(error)] };
  }
}

/** After the writes, under the same lock: moves the baseline for the footprint and nothing else. `review` is from before them. */
export function settleRoots(workspace: Workspace, review: Review, footprint: Footprint): RootsReport {
  return reportRoots({
    ...review,
    problems: review.problems.filter(({ isMergeConflict }) => !isMergeConflict),
    isNote: (path) => path === CONFIG_FILE || isInside(path, workspace.config.vault),
    ...recordPublish(review, footprint),
  });
}
