import { housekeepingOf, isHarnessFolder, isTableRoot } from "@ws/harnesses";
import {
  BACKUPS,
  CONFIG_FILE,
  absoluteOf,
  changeFiles,
  contentAt,
  finding,
  foldersAbove,
  groupBy,
  isSha256,
  lstatOrNothing,
  openDisk,
  quote,
  startBackup,
  type Backup,
  type Disk,
} from "@ws/repo";
import { selectPaths } from "./accept.js";
import { withAcceptedRegions } from "./accepted-regions.js";
import { openStore, type Store } from "./baseline/store.js";
import { acceptedBytes } from "./diff.js";
import { PromptRootsError } from "./error.js";
import type { Finding } from "./findings.js";
import { userReadersOf } from "./list.js";
import { reviewWorkspace, stateOfReview, type Review, type ReviewOptions } from "./review.js";
import { requireInside, withBaselineLock } from "./safe-write.js";

/** One root put back as it was accepted. */
export interface Restored {
  path: string;
  /** `removed`: the file had been added, and is now only in the backup. */
  action: "restored" | "removed";
  /** Project-relative path of the changed copy. Absent when the file had been deleted. */
  backup?: string;
}

interface Step {
  path: string;
  /** Where the bytes go: behind the link, if that is the accepted one. */
  target: string;
  bytes?: Buffer;
}

/**
 * Puts the changed roots at `path` (a file or a folder) back as they were accepted, after saving each changed copy under
 * `.ws/backups/`. If one of them cannot be restored, nothing is touched. Returns nothing when nothing had changed.
 */
export function restoreRoots(root: string, path: string, options: ReviewOptions = {}): Restored[] {
  return withBaselineLock({ root, mounts: options.mounts }, () => {
    const review = reviewWorkspace(root, options);
    if (review.baseline === "none") throw refusal(path, "there is no workspace baseline yet");
    const due = planRestore(review, path);
    if (due.length === 0) return [];

    const disk = openDisk(stateOfReview(review).scan.where);
    requireInside(disk, `${BACKUPS}/any`);
    const backup = startBackup(disk);
    return due.map((step) => applyStep(disk, step, backup));
  });
}

function refusal(path: string, reason: string): PromptRootsError {
  return new PromptRootsError(finding("not-restorable", { path: quote(path), reason }));
}

function planRestore(review: Review, path: string): Step[] {
  const isSelected = selectPaths(review, [path]);
  const findings = review.findings.filter((finding) => isSelected(finding.path));
  const obstacles = findings.map((finding) => obstacleTo(review, finding));
  const changed = new Set(findings.filter((_, index) => !obstacles[index]).map((finding) => finding.path));
  if (changed.size === 0 && findings[0] && obstacles[0]) throw refusal(findings[0].path, obstacles[0]);

  const store = openStore(stateOfReview(review).folder);
  const steps = [...changed].map((changedPath) => planStep(review, store, changedPath));
  // Taking an added link away also takes away what was seen through it. Findings are sorted, so the link goes first.
  const removed = new Set(steps.filter((step) => !step.bytes).map((step) => step.path));
  const isBehindRemoved = (step: Step): boolean => foldersAbove(step.path).some((folder) => removed.has(folder));
  for (const step of steps) if (!isBehindRemoved(step)) requireInside(stateOfReview(review).scan.where, step.target);
  const due = steps.filter((step) => step.bytes || !isBehindRemoved(step));
  // Two names may lead to one file, which then goes by its own.
  return [...groupBy(due, ({ target }) => target).values()].map(
    (same) => same.find((step) => step.path === step.target) ?? same[0],
  );
}

/** Why no file operation undoes this finding, if none does. */
function obstacleTo(review: Review, { path, baseline, part, change }: Finding): string | undefined {
  if (baseline === "build-log") return "a build log holds hashes only";
  if (part === "settings") return "only its 'roots' section is not accepted. Edit that back";
  const scanned = stateOfReview(review).scan.roots.get(path);
  if (housekeepingOf(path)?.dropsSecrets)
    return "it holds sign-in data too, which was never stored. Edit it back by hand";
  const isRootByItself =
    isTableRoot(path) ||
    userReadersOf(stateOfReview(review).scan, path).length > 0 ||
    isHarnessFolder(path) ||
    scanned?.isNote ||
    scanned?.knownTo;
  if (part !== "file" || change !== "added" || isRootByItself) return undefined;
  // It may have been in the project all along, so it must not be taken away.
  const [source = CONFIG_FILE] = scanned?.via ?? [];
  return `it is a root only because of ${quote(source)}. Restore that file, or delete this one yourself`;
}

function planStep(review: Review, store: Store, path: string): Step {
  const reviewed = stateOfReview(review);
  const accepted = reviewed.base?.entries.get(path);
  const scanned = reviewed.scan.roots.get(path);
  if (!accepted) return { path, target: path };
  if (!isSha256(accepted.hash) || (accepted.link && accepted.link !== scanned?.entry.link)) {
    throw refusal(path, "it was a symbolic link or no regular file. Put it back by hand or with git");
  }
  if (accepted.link && scanned?.real === undefined)
    throw refusal(path, "its link leads out of the project, or to nothing");
  const sealed = acceptedBytes(review.root, reviewed, store, path, accepted.hash);
  const current = scanned && reviewed.scan.contents.get(scanned.entry.hash);
  const bytes = sealed && accepted.partial ? withAcceptedRegions(sealed, current, accepted.parts ?? {}) : sealed;
  if (bytes) return { path, target: accepted.link ? (scanned?.real ?? path) : path, bytes };
  const reason = store.has(accepted.hash)
    ? "it may hold secrets, so its values were never stored"
    : "its accepted content is not on this machine";
  throw refusal(
    path,
    `${reason}, and git has no copy of it. "ws roots diff" shows where it changed: edit that back, or check the file and run "ws roots accept"`,
  );
}

function applyStep(disk: Disk, { path, target, bytes }: Step, copies: Backup): Restored {
  const real = disk.resolveFolderOf(target);
  const found = contentAt(disk, real);
  // A file stays in place until its replacement is whole.
  const before = bytes && Buffer.isBuffer(found) ? found : undefined;
  const backup = lstatOrNothing(absoluteOf(disk, real)) && (before ? copies.save(target, before) : copies.move(target));
  const mode = !before && bytes?.toString("latin1", 0, 2) === "#!" ? 0o755 : undefined;
  if (bytes) changeFiles(disk, [{ real, before, after: bytes, mode, isPrecious: true }]);
  return { path, action: bytes ? "restored" : "removed", ...(backup && { backup }) };
}
