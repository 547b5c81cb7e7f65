import { posix } from "node:path";
import { asBuffer, CONFIG_FILE, finding, foldersAbove, isInside, quote } from "@ws/repo";
import { openCommitted } from "./baseline/committed.js";
import { record } from "./baseline/record.js";
import { PromptRootsError } from "./error.js";
import type { Finding } from "./findings.js";
import type { Recorded } from "./publish/footprint.js";
import { stateOfReview, takeReview, type Review, type ReviewOptions } from "./review.js";
import { withBaselineLock } from "./safe-write.js";
import { entryOf, sameContent, type Entry } from "./scan/entry.js";
import { findUnsharedChanges } from "./team-gaps.js";

export interface AcceptOptions extends ReviewOptions {
  /** Project-relative files or folders. Default: everything. `ws.yaml` brings its `roots` settings with it. */
  paths?: readonly string[];
  /** The review that a person has looked at. A file that has changed since then is not accepted. */
  seen?: Review;
  /** Also starts a committed baseline, `.ws/prompt-roots.json`. One that exists is kept up in any case. */
  team?: boolean;
}

/** A test for "is among `paths`". Throws `not-a-root` for one that names nothing, as a typing error would. */
export function selectPaths(review: Review, paths: readonly string[] = []): (path: string) => boolean {
  const wanted = paths.map((path) => posix.normalize(path).replace(/\/$/, ""));
  if (wanted.length === 0 || wanted.includes(".")) return () => true;
  const known = [
    ...stateOfReview(review).scan.roots.keys(),
    ...[...review.findings, ...findUnsharedChanges(review)].map(({ path }) => path),
  ];
  const unknown = wanted.filter((path) => !known.some((root) => isInside(root, path)));
  if (unknown.length > 0) {
    throw new PromptRootsError(finding("not-a-root", { paths: unknown.map(quote) }));
  }
  // A file is the same under the name of a link to it, as long as that link is as it was accepted.
  const { scan, base } = stateOfReview(review);
  const isKnownLink = (path: string): boolean => scan.roots.get(path)?.entry.link === base?.entries.get(path)?.link;
  const namesOf = (path: string): string[] => {
    const real = scan.roots.get(path)?.real;
    return real !== undefined && [...foldersAbove(path), path].every(isKnownLink) ? [path, real] : [path];
  };
  return (path) => namesOf(path).some((name) => wanted.some((folder) => isInside(name, folder)));
}

/**
 * Makes the roots as they are now the baseline. With no baseline yet, it records everything, whatever `paths` says.
 * Build logs are left as they are, so a deleted file that one of them lists stays reported until `recordTeam`.
 */
export function acceptChanges(
  root: string,
  options: AcceptOptions = {},
): Recorded & Pick<Review, "hiddenText" | "problems"> {
  return withBaselineLock({ root, mounts: options.mounts }, () => {
    const isAll = !options.paths?.length || options.paths.some((path) => /^\.\/?$/.test(posix.normalize(path)));
    const review = takeReview(root, options, isAll);
    const reviewed = stateOfReview(review);
    const { scan, base, committed } = reviewed;
    const teamProblem = committed.read().problem;
    if (teamProblem?.code === "baseline-too-new") throw teamProblem;

    const isNamed = selectPaths(review, options.paths);
    const seen = options.seen && stateOfReview(options.seen).scan.roots;
    const isSelected = (path: string): boolean =>
      isNamed(path) && (!seen || sameContent(seen.get(path)?.entry, scan.roots.get(path)?.entry));
    const isComplete = (isAll && !seen) || !base;
    const entries = new Map<string, Entry | undefined>();
    for (const path of [
      ...(base?.entries.keys() ?? []),
      ...(committed.read().state?.entries.keys() ?? []),
      ...scan.roots.keys(),
    ]) {
      if (isComplete || isSelected(path)) entries.set(path, scan.roots.get(path)?.entry);
    }
    const isAccepted = ({ baseline, path }: Finding): boolean =>
      isSelected(path) && (baseline === "workspace" || scan.roots.has(path));
    for (const { path } of review.findings.filter(
      (finding) => finding.baseline === "build-log" && isAccepted(finding),
    )) {
      const entry = entries.get(path);
      if (entry) entries.set(path, { ...entry, overrulesLog: true });
    }
    const settings = isComplete || isSelected(CONFIG_FILE) ? reviewed.requested : undefined;
    const sealProblem = record(review.root, reviewed, { entries, settings, isComplete, startsBaseline: options.team });

    // New settings can bring in roots that this review did not see.
    const settingsMoved =
      !isComplete && review.findings.some((finding) => finding.part === "settings" && isAccepted(finding));
    const remaining =
      settingsMoved && !sealProblem
        ? takeReview(root, options, false).findings
        : review.findings.filter((finding) => !isAccepted(finding));
    return {
      first: !base,
      ...(openCommitted(scan.where, true).id !== committed.id && { wroteBaseline: true }),
      accepted: review.findings.filter(isAccepted),
      remaining,
      rootCount: review.rootCount,
      hiddenText: review.hiddenText.filter(({ path }) => isComplete || isSelected(path)),
      problems: review.problems.filter(
        (problem) => problem !== sealProblem && !problem.isMergeConflict && !(isComplete && problem === teamProblem),
      ),
      ...(sealProblem && { sealProblem }),
    };
  });
}

/**
 * For a tool that has just written files of its own making: accepts each, by project-relative path, if it still holds
 * exactly those bytes. `accepted` names those that took the place of other accepted content. Makes no first baseline.
 */
export function acceptWritten(
  root: string,
  files: ReadonlyMap<string, Uint8Array>,
  options: ReviewOptions = {},
): Pick<Recorded, "accepted" | "sealProblem"> {
  return withBaselineLock({ root, mounts: options.mounts }, () => {
    const review = takeReview(root, options, false);
    const reviewed = stateOfReview(review);
    const entries = new Map<string, Entry>();
    const due = review.findings.filter(({ path, part, baseline }) => {
      const [bytes, entry] = [files.get(path), reviewed.scan.roots.get(path)?.entry];
      if (!bytes || !entry || baseline !== "workspace" || part === "settings") return false;
      if (sameContent(entry, entryOf(path, asBuffer(bytes)))) entries.set(path, entry);
      return entries.has(path);
    });
    const sealProblem = entries.size > 0 ? record(review.root, reviewed, { entries }) : undefined;
    const accepted = due.filter(({ path }) => reviewed.base?.entries.has(path));
    return { accepted, ...(sealProblem && { sealProblem }) };
  });
}
