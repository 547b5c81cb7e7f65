import { realpathSync } from "node:fs";
import { posix } from "node:path";
import { housekeepingOf } from "@ws/harnesses";
import {
  compareText,
  CONFIG_FILE,
  homeFolder,
  MANIFEST_FILE,
  realPathSoFar,
  type HiddenText,
  type Mount,
  type Snapshot,
} from "@ws/repo";
import { openCommitted, type Committed } from "./baseline/committed.js";
import { compareEntries, compareState } from "./baseline/compare.js";
import { keepsBaseline, stateAtHead, stateUpstream } from "./baseline/in-git.js";
import { readSeal, recall, sealFolder, type Seal } from "./baseline/seal.js";
import { conflictProblem, settleCommitted } from "./baseline/settle.js";
import type { State } from "./baseline/state.js";
import type { PromptRootsError } from "./error.js";
import { sortFindings, type Finding } from "./findings.js";
import { scanRoots } from "./scan/scan.js";
import type { Scan, ScannedRoot, ScanPlace } from "./scan/types.js";
import { completeSettings, sameSettings, type RootSettings } from "./settings.js";
import { compareWithBuildLogs } from "./team/detect.js";

export interface ReviewOptions {
  /**
   * The `roots` section as it is written now. Where it differs from the accepted one, that is a finding, and the
   * accepted one is used. Leave it out to say nothing about it.
   */
  settings?: Partial<RootSettings>;
  /** The folder of notes, relative to the project. Default: `vault`. */
  vault?: string;
  /** Locates the user's state folder, and is passed to git. Default: `process.env`. */
  env?: NodeJS.ProcessEnv;
  /** Default: the user's home folder. */
  home?: string;
  /**
   * For a person's own workspace, as `loadUserWorkspace` gives them. The roots are then the harnesses' user-level
   * files, and the seal is their only baseline.
   */
  mounts?: readonly Mount[];
  /**
   * For a start-up hook: does not search the big folders that git ignored at the last acceptance. The roots that were
   * accepted in them are still read. Accept nothing from such a review.
   */
  skipsBigIgnored?: boolean;
  /** Gives the bytes of a project-relative path that the caller has already read in this run. */
  readFile?: (path: string) => Buffer | undefined;
  /** Nothing will be accepted from this review, so it keeps the content of changed roots alone. */
  isReadOnly?: boolean;
  /**
   * With neither a seal nor a committed baseline, compares with the last commit. Default: only where that commit holds
   * ws's record of its outputs.
   */
  comparesWithHead?: boolean;
  /** The view of the disk that the rest of ws's own run has. */
  snapshot?: Snapshot;
}

/** A workspace held against its baselines at one moment. Nothing has been written. */
export interface Review {
  /** Absolute, with links resolved. */
  root: string;
  /** What the roots were held against. With `none`, only build logs can give findings. */
  baseline: "seal" | "repository" | "head" | "none";
  /** Whether a team's build log was compared with too. */
  hasBuildLogs: boolean;
  rootCount: number;
  /** From the workspace baseline and the teams' build logs, sorted by path. */
  findings: Finding[];
  /** In every root, changed or not. */
  hiddenText: (HiddenText & { path: string })[];
  /** Baselines that could not be used, although the review could go on. */
  problems: PromptRootsError[];
  /** The SHA-256 of a root as it was read, with LF line ends. Nothing for a link, or for OpenCode's own files. */
  hashOf(path: string): string | undefined;
}

/** What recording, diffing and restoring need to know, without scanning again. */
export interface ReviewState {
  scan: Scan;
  /** The accepted state that the findings are measured from. */
  base?: State;
  /** The settings in force, and those that `ws.yaml` asks for. */
  settings: RootSettings;
  requested: RootSettings;
  vault: string;
  seal?: Seal;
  sealUnavailable?: PromptRootsError;
  folder: string;
  committed: Committed;
  hasBuildLogs: boolean;
  env?: NodeJS.ProcessEnv;
}

const REVIEW_STATE = Symbol.for("@ws/prompt-roots evidence");

export function stateOfReview(review: Review): ReviewState {
  const reviewed = (review as { [REVIEW_STATE]?: ReviewState })[REVIEW_STATE];
  if (!reviewed) throw new TypeError("Expected the object that reviewWorkspace returned, not a copy of it.");
  return reviewed;
}

/**
 * Reads and hashes every prompt root, and compares it with the user's seal (else the committed baseline, else git's last
 * commit) and with any team build logs. Writes nothing. Throws when the baseline that it needs is corrupt.
 */
export function reviewWorkspace(root: string, options: ReviewOptions = {}): Review {
  return takeReview(root, options, false);
}

/** Whether the seal is from a time when the project had a committed baseline, or outputs. */
export function hadRecords(review: Review): boolean {
  const { seal } = stateOfReview(review);
  return (
    seal !== undefined &&
    (Boolean(seal.committed) || [...seal.state.entries.values()].some(({ owned, foreign }) => owned ?? foreign))
  );
}

function scanPlaceOf(root: string, { mounts, env, home }: ReviewOptions): ScanPlace {
  return mounts
    ? { root: realPathSoFar(root), mounts, isUser: true, home: realPathSoFar(home ?? homeFolder(env)) }
    : { root: realpathSync(root) };
}

/** `adoptSettings` scans by the requested settings, for the run that accepts them. */
export function takeReview(projectRoot: string, options: ReviewOptions, adoptSettings: boolean): Review {
  const where = scanPlaceOf(projectRoot, options);
  const { root } = where;
  const folder = sealFolder(root, options);
  const { seal, unavailable } = readSeal(folder);
  const stored = openCommitted(where, seal !== undefined);
  const team = seal?.committed === stored.id ? {} : stored.read();
  if (!seal && team.problem) throw team.problem;

  const newest = seal?.state ?? team.state;
  const requested = options.settings || !newest ? completeSettings(options.settings) : newest.settings;
  const wasAccepted = seal?.past.some((past) => past.committed === stored.id && sameSettings(past.settings, requested));
  const accepted = !newest || wasAccepted ? requested : newest.settings;
  const settings = adoptSettings ? requested : accepted;
  const vault = posix.normalize(options.vault ?? "vault").replace(/\/$/, "");
  const isUncompared = options.isReadOnly === true && !newest && options.comparesWithHead === false;
  const withContent = options.isReadOnly ? newest : seal?.state;
  const scan = scanRoots(where, {
    settings,
    vault,
    known: newest?.entries ?? new Map(),
    keepContent: (path, entry) => !isUncompared && withContent?.entries.get(path)?.hash !== entry.hash,
    readFile: options.readFile,
    snapshot: options.snapshot,
    skipped: options.skipsBigIgnored ? seal?.bigIgnored : undefined,
  });

  const committed = settleCommitted(stored, scan, requested);
  const usesGit = !where.isUser && stored.id === "";
  const atHead = (): State | undefined =>
    usesGit && options.comparesWithHead !== false && !keepsBaseline(root, stored, options.env)
      ? stateAtHead(scan, settings, options.comparesWithHead ? undefined : MANIFEST_FILE)
      : undefined;
  const latest = seal?.state ?? committed.read().state ?? atHead();
  const { base, findings } = latest
    ? closestState(scan, latest, accepted, seal, committed)
    : { base: undefined, findings: [] as Finding[] };
  if (!sameSettings(accepted, requested))
    findings.push({ path: CONFIG_FILE, change: "changed", part: "settings", baseline: "workspace" });
  if (seal && findings.length > 0) {
    // The team's file never lists a local root, which does not mean that the team has removed it.
    const shared = findings.filter(({ path }) => !base?.entries.get(path)?.local);
    const upstream = usesGit
      ? stateUpstream(
          scan,
          accepted,
          shared.map(({ path }) => path),
        )
      : undefined;
    markTeamAccepted(shared, scan, requested, committed.read().state ?? upstream);
  }
  const logs = where.isUser ? { hasLogs: false, findings: [], problems: [] } : compareWithBuildLogs(root);
  const changed = new Set(findings.map(({ path }) => path));
  const fromLogs = logs.findings.filter(({ path }) => changed.has(path) || !base?.entries.get(path)?.overrulesLog);

  const inGit = latest ? "head" : "none";
  const withoutSeal = newest ? "repository" : inGit;
  const review: Review = {
    root,
    baseline: seal ? "seal" : withoutSeal,
    hasBuildLogs: logs.hasLogs,
    rootCount: scan.roots.size,
    findings: sortFindings([...findings, ...fromLogs]),
    hiddenText: scan.hiddenText.sort((a, b) => compareText(a.path, b.path)),
    problems: [unavailable ?? [], team.problem ?? [], conflictProblem(committed), logs.problems].flat(),
    hashOf(path) {
      const scanned = scan.roots.get(path);
      return scanned && isPlainContent(path, scanned) ? scanned.entry.hash : undefined;
    },
  };
  const reviewed: ReviewState = {
    scan,
    base,
    settings,
    requested,
    vault,
    seal,
    sealUnavailable: unavailable,
    folder,
    committed,
    hasBuildLogs: logs.hasLogs,
    env: options.env,
  };
  return Object.defineProperty(review, REVIEW_STATE, { value: reviewed });
}

function isPlainContent(path: string, { entry, real, outside }: ScannedRoot): boolean {
  return !entry.link && real === undefined && !outside && entry.hash.length === 64 && !housekeepingOf(path);
}

/**
 * States are remembered whole, so that old versions of single files cannot be mixed into one that nobody accepted.
 * An earlier one counts if it matches exactly, or if the committed baseline has gone back to it too, as on a checkout.
 */
function closestState(
  scan: Scan,
  newest: State,
  settings: RootSettings,
  seal: Seal | undefined,
  committed: Committed,
): { base: State; findings: Finding[] } {
  const measure = (base: State): { base: State; findings: Finding[] } => ({
    base,
    findings: compareState(scan, base),
  });
  let best = measure({ ...newest, settings });
  for (const past of seal?.past ?? []) {
    if (best.findings.length === 0) break;
    if (!sameSettings(past.settings, settings)) continue;
    const isCheckedOut = past.committed === committed.id && committed.id !== seal?.committed;
    const fits = past.changes.every(
      ([path, entry]) => compareEntries(path, entry ?? undefined, scan.roots.get(path)?.entry, settings).length === 0,
    );
    if (!isCheckedOut && !fits) continue;
    const candidate = measure(recall(newest, past));
    if (isCheckedOut ? candidate.findings.length < best.findings.length : candidate.findings.length === 0)
      best = candidate;
  }
  return best;
}

function markTeamAccepted(findings: Finding[], scan: Scan, requested: RootSettings, team: State | undefined): void {
  if (!team) return;
  for (const finding of findings) {
    const { path } = finding;
    const matches =
      finding.part === "settings"
        ? sameSettings(team.settings, requested)
        : compareEntries(path, team.entries.get(path), scan.roots.get(path)?.entry, completeSettings()).length === 0;
    if (matches) finding.acceptedByTeam = true;
  }
}
