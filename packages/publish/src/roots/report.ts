import { existsSync } from "node:fs";
import { join } from "node:path";
import {
  PromptRootsError,
  describeFinding,
  explainChanges,
  type Explanation,
  type Finding,
  type Recorded,
  type Review,
} from "@ws/prompt-roots";
import { MANIFEST_FILE, diagnostic, plural, unique, uniqueBy, type Diagnostic, type Severity } from "@ws/repo";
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
export function hasStraySeal({ mounts }: Workspace, { root, baseline }: Review): boolean {
  const records = [".ws/prompt-roots.json", MANIFEST_FILE];
  return !mounts && baseline === "seal" && !records.some((path) => existsSync(join(root, path)));
}

function describeAll(findings: readonly Finding[], describe: (one: Finding) => Diagnostic): Diagnostic[] {
  return uniqueBy(findings.map(describe), ({ message }) => message);
}

function describeHiddenText({ hiddenText = [], strict }: RootsFacts): Diagnostic[] {
  return hiddenText.map(({ path, line, column, message, severity }) => {
    const fails = severity === "warning" && strict && !strict.isAccepted(path);
    return diagnostic(fails ? "error" : severity, "hidden-text", `Hidden text: ${message}.`, {
      file: path,
      line,
      column,
    });
  });
}

export function reportRoots(facts: RootsFacts): RootsReport {
  const { remaining = [], accepted = [], explanations = [], isStraySeal = false, strict, isNote } = facts;
  const severity = strict ? "error" : "warning";
  const problems = unique([...(facts.problems ?? []), ...(facts.sealProblem ? [facts.sealProblem] : [])]);
  const first = diagnostic(
    "info",
    "baseline-created",
    `From now on ws reports changes to ${plural(facts.rootCount ?? 0, "file")} that agents obey. It has not reviewed what is there now: see "ws roots list".`,
  );
  return {
    diagnostics: [
      ...(facts.first ? [first] : []),
      ...problems.map(({ code, message, isMergeConflict }) =>
        diagnostic(
          code === "seal-unavailable" ? "warning" : severity,
          isMergeConflict ? "merge-conflict" : code,
          message,
        ),
      ),
      ...describeHiddenText(facts),
      ...describeAll(accepted, (one) =>
        diagnostic("info", "prompt-root-accepted", `${describeFinding(one)}`, { file: one.path }),
      ),
      ...describeAll(remaining, (one) =>
        diagnostic(
          severity,
          "prompt-root-changed",
          `${describeFinding(one)}${one.acceptedByTeam ? " (accepted by the team, not yet by you)" : ""}`,
          { file: one.path },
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
  const message =
    'ws has no record of the files that agents obey here, so it cannot tell what has changed. "ws roots accept" makes one.';
  return [diagnostic(severity, "no-baseline", message)];
}
