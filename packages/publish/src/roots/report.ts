import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  describeFinding,
  explainChanges,
  type Explanation,
  type Finding,
  type PromptRootsError,
  type Recorded,
  type Review,
} from "@ws/prompt-roots";
import { hadRecords } from "@ws/prompt-roots/internal";
import {
  BASELINE_FILE,
  finding,
  MANIFEST_FILE,
  toDiagnostic,
  unique,
  uniqueBy,
  type Diagnostic,
  type Severity,
} from "@ws/repo";
import type { Workspace } from "@ws/workspace";

/** What an operation has found among the files that agents obey, and what it has accepted. */
export interface RootsReport {
  diagnostics: Diagnostic[];
  accepted: Finding[];
  /** The changes that a person has still to review. */
  changed: Finding[];
  explanations: Explanation[];
  /** Those changes are errors. */
  isStrict: boolean;
  /** The person's private record may be that of an earlier project at this path. */
  isStraySeal: boolean;
  /** All that was accepted are the notes which a publish has read. */
  acceptedOnlyNotes: boolean;
}

export interface RootsFacts extends Partial<Pick<Recorded, "accepted" | "first" | "rootCount" | "sealProblem">> {
  remaining?: Finding[];
  hiddenText?: Review["hiddenText"];
  problems?: PromptRootsError[];
  isStraySeal?: boolean;
  explanations?: Explanation[];
  /** For a publish: whether a path is one of the notes that it has read. */
  isNote?: (path: string) => boolean;
  /** Makes findings errors, and so is hidden text in a file that `isAccepted` does not vouch for. */
  strict?: { isAccepted(path: string): boolean };
}

/** Seals go by path, so one outlives its project. Deleting `.ws/` looks the same, so this only ever adds a hint. */
export function hasStraySeal({ isUser }: Workspace, review: Review): boolean {
  return (
    !isUser && ![BASELINE_FILE, MANIFEST_FILE].some((path) => existsSync(join(review.root, path))) && hadRecords(review)
  );
}

function describeAll(findings: readonly Finding[], describe: (one: Finding) => Diagnostic): Diagnostic[] {
  return uniqueBy(findings.map(describe), ({ message }) => message);
}

function describeHiddenText({ hiddenText = [], strict }: RootsFacts): Diagnostic[] {
  return hiddenText.map(({ path, line, column, message, severity }) => {
    const fails = severity === "warning" && strict && !strict.isAccepted(path);
    return finding(
      "hidden-text.in-root",
      { what: message },
      { file: path, line, column, severity: fails ? "error" : severity },
    );
  });
}

export function reportRoots(facts: RootsFacts): RootsReport {
  const { remaining = [], accepted = [], explanations = [], isStraySeal = false, strict, isNote } = facts;
  const severity = strict ? "error" : "warning";
  const problems = unique([...(facts.problems ?? []), ...(facts.sealProblem ? [facts.sealProblem] : [])]);
  const first = finding("baseline-created", { count: facts.rootCount ?? 0 });
  return {
    diagnostics: [
      ...(facts.first ? [first] : []),
      ...problems.map((problem): Diagnostic => ({
        ...toDiagnostic(problem),
        severity: problem.code === "seal-unavailable" ? "warning" : severity,
        ...(problem.isMergeConflict && { code: "merge-conflict" }),
      })),
      ...describeHiddenText(facts),
      ...describeAll(accepted, (one) =>
        finding("prompt-root-accepted", { change: describeFinding(one) }, { file: one.path }),
      ),
      ...describeAll(remaining, (one) =>
        finding(
          "prompt-root-changed",
          { change: describeFinding(one), isAcceptedByTeam: one.acceptedByTeam === true },
          { file: one.path, severity },
        ),
      ),
    ],
    accepted,
    changed: remaining,
    explanations,
    isStrict: strict !== undefined,
    isStraySeal,
    acceptedOnlyNotes: isNote !== undefined && accepted.every(({ path }) => isNote(path)),
  };
}

export function reportReview(workspace: Workspace, review: Review, isStrict = false): RootsReport {
  const changed = new Set(review.findings.map(({ path }) => path));
  const isAccepted = (path: string): boolean => review.baseline !== "none" && !changed.has(path);
  return reportRoots({
    ...review,
    remaining: review.findings,
    explanations: explainChanges(review),
    isStraySeal: hasStraySeal(workspace, review),
    strict: isStrict ? { isAccepted } : undefined,
  });
}

/** For commands whose silence would otherwise be taken to mean that nothing has changed. */
export function noBaseline(review: Review, severity: Severity): Diagnostic[] {
  if (review.baseline !== "none" || review.rootCount === 0) return [];
  return [finding("no-baseline", {}, { severity })];
}
