import { posix } from "node:path";
import { compareEntries, hasFences, partsOf } from "./baseline/compare.js";
import { record } from "./baseline/record.js";
import { asBuffer, isWithin } from "./data.js";
import type { PromptRootsError } from "./error.js";
import { compareHashes, sortFindings, type Finding } from "./findings.js";
import { isWithdrawn, touchesForeign } from "./ownership.js";
import { evidenceOf, type Evidence, type Review } from "./review.js";
import { entryOf, sameContent, type Entry } from "./scan/entry.js";
import { isTableRoot } from "./scan/table.js";
import { CONFIG_FILE } from "./settings.js";
import { isPromptRoot } from "./team/layout.js";

const KIND_FOLDER = /\/(?:agent|command|hook|mcp|rule|skill)s?\//i;

/** A file in which the publisher owns only some regions or entries. */
export interface SharedFile {
  path: string;
  before: Uint8Array | undefined;
  after: Uint8Array | undefined;
  /** The ids of the regions that the publisher owns or has just removed. */
  regions: readonly string[];
  /** A hash of the file with the publisher's planned regions or entries taken out; "" when nothing is left. */
  foreignHash: string;
}

/** What one publish read and wrote. Paths are project-relative POSIX. */
export interface Footprint {
  /** Every vault file that it read, and `ws.yaml`. */
  sources: readonly string[];
  /** Every file that it owns whole, as planned, whether or not it was rewritten. */
  files: readonly { path: string; content: Uint8Array }[];
  removed: readonly string[];
  shared: readonly SharedFile[];
  /** Every output's path, also those that this run left alone. With it, earlier removals of its own are accepted. */
  planned?: readonly string[];
}

/** What moving the baseline did. */
export interface Recorded {
  /** There was no baseline, so everything was recorded unseen. */
  first: boolean;
  /** The changes to name under the re-baseline notice. A write is, if it undid content that was not the publisher's. */
  accepted: Finding[];
  /** What the next review will still report. */
  remaining: Finding[];
  /** How many roots there are now. */
  rootCount: number;
  /** Why the seal did not move, as in a sandbox. The committed baseline did. */
  sealProblem?: PromptRootsError;
}

/**
 * Accepts a publish's sources and its own writes, and nothing else. `review` is from before the writes, and the caller
 * holds the workspace lock around both.
 */
export function recordPublish(review: Review, footprint: Footprint): Recorded {
  const evidence = evidenceOf(review);
  const { scan, base, settings } = evidence;
  const entries = new Map<string, Entry | undefined>();
  const contents = new Map<string, Buffer>();
  const onDisk = new Map<string, Entry | undefined>();
  const namesOf = aliasFinder(evidence);
  const entryFor = (path: string, content: Uint8Array | undefined): Entry | undefined => {
    if (!content) return undefined;
    const scanned = scan.roots.get(path);
    const bytes = asBuffer(content);
    const isScanned = scanned?.given === content && !scanned.entry.link;
    const entry = isScanned ? scanned.entry : entryOf(path, bytes, scanned?.entry);
    contents.set(entry.hash, bytes);
    return entry;
  };
  // A publish writes through links and never makes one, so it cannot vouch for a link.
  const withLink = (entry: Entry | undefined, source: Entry | undefined): Entry | undefined =>
    entry && source?.link ? { ...entry, link: source.link } : entry;
  const accept = (path: string, entry: Entry | undefined): void =>
    void entries.set(path, withLink(entry, base ? base.entries.get(path) : scan.roots.get(path)?.entry));
  const wrote = (path: string, entry: Entry | undefined): void =>
    void onDisk.set(path, withLink(entry, scan.roots.get(path)?.entry));

  // What a publish writes is in no team's build log, and must not be reported by one.
  const vouched = (path: string, entry: Entry | undefined): Entry | undefined =>
    entry && evidence.hasBuildLogs && isPromptRoot(path) ? { ...entry, overrulesLog: true } : entry;
  const disputed = new Set(review.findings.filter(({ baseline }) => baseline === "build-log").map(({ path }) => path));

  const displaced: Finding[] = [];
  const nameChange = (path: string, old: Entry): void =>
    void displaced.push(...compareEntries(path, old, entries.get(path), { ...settings, unfenced: "report" }));

  const notes = base ? changedSources(review, footprint, evidence) : new Set<string>();
  for (const path of base ? [...notes, ...cleanSources(review, footprint)] : scan.roots.keys())
    entries.set(path, scan.roots.get(path)?.entry);

  for (const { path, content } of [
    ...footprint.removed.map((path) => ({ path, content: undefined })),
    ...footprint.files,
  ]) {
    const entry = entryFor(path, content);
    for (const name of namesOf(path)) {
      wrote(name, entry);
      accept(name, vouched(name, entry && { ...entry, owned: true }));
      const old = base?.entries.get(name);
      if (old && !old.owned) nameChange(name, old);
    }
  }
  for (const file of footprint.shared) {
    const before = file.before && entryOf(file.path, asBuffer(file.before));
    const after = entryFor(file.path, file.after);
    for (const name of namesOf(file.path)) {
      const old = base?.entries.get(name);
      wrote(name, after);
      const own = after && { ...after, foreign: file.foreignHash };
      if (!base || isClean(file, old, before, after, evidence)) {
        accept(name, disputed.has(name) ? own : vouched(name, own));
        if (old && touchesForeign(file, old)) nameChange(name, old);
      } else if (old && after && hasFences(old)) entries.set(name, withOwnRegions(old, after, file.regions));
    }
  }

  // What a watching publish took away is in no later footprint.
  let planned: Set<string> | undefined;
  for (const { path } of footprint.planned ? review.findings : []) {
    const old = base?.entries.get(path);
    if (!old || onDisk.has(path) || !isWithdrawn(path, old, scan)) continue;
    if ((planned ??= new Set(footprint.planned?.flatMap(namesOf))).has(path)) continue;
    wrote(path, scan.roots.get(path)?.entry);
    accept(path, scan.roots.get(path)?.entry);
  }

  const sealProblem = record(review.root, evidence, { entries, contents });
  const isSettled = ({ path, part, baseline }: Finding): boolean =>
    baseline === "build-log"
      ? onDisk.has(path) && entries.get(path)?.overrulesLog === true
      : part !== "settings" && (notes.has(path) || onDisk.has(path));
  const remaining = review.findings.filter((finding) => !isSettled(finding));
  const pulled = new Set(review.findings.filter((finding) => finding.acceptedByTeam).map(({ path }) => path));
  let rootCount = scan.roots.size;
  for (const [path, entry] of onDisk) {
    rootCount += Number(entry !== undefined) - Number(scan.roots.has(path));
    const isPulled = pulled.has(path) && sameContent(entry, scan.roots.get(path)?.entry);
    const left = compareEntries(path, entries.has(path) ? entries.get(path) : base?.entries.get(path), entry, settings);
    remaining.push(...left.map((finding): Finding => (isPulled ? { ...finding, acceptedByTeam: true } : finding)));
  }
  const accepted = sortFindings([
    ...review.findings.filter((finding) => isSettled(finding) && notes.has(finding.path)),
    ...displaced,
  ]);
  return { first: !base, accepted, remaining: sortFindings(remaining), rootCount, ...(sealProblem && { sealProblem }) };
}

/** The changed and deleted notes, and `ws.yaml`. */
function changedSources(review: Review, footprint: Footprint, { scan, vault }: Evidence): Set<string> {
  const sources = new Set(footprint.sources);
  const isSource = (path: string): boolean => {
    if (path === CONFIG_FILE) return sources.has(path);
    if (!isWithin(path, vault) && !isWithin(vault, path)) return false;
    const scanned = scan.roots.get(path);
    const isLinkToNotes =
      scanned?.entry.link !== undefined && footprint.sources.some((source) => isWithin(source, path));
    // Pointing `vault` at a harness's folder must not get that folder accepted.
    // A note may be called `agents.md`, but elsewhere in the vault that name is live instructions and no note.
    const mayBeNote = isTableRoot(`skill/${posix.basename(path)}`) && KIND_FOLDER.test(path.slice(vault.length));
    const isHarnessFile = isTableRoot(path) && !mayBeNote;
    const isImported = /\.md$/i.test(path) && [...(scanned?.via ?? [])].some((from) => !scan.roots.get(from)?.isNote);
    return (sources.has(path) || !scanned || isLinkToNotes) && !isHarnessFile && !isImported;
  };
  const changed = review.findings.filter(({ baseline, part }) => baseline === "workspace" && part !== "settings");
  return new Set(changed.map(({ path }) => path).filter(isSource));
}

/** Sources that the seal already accepts. Recording them again brings a stale committed baseline up to date. */
function cleanSources(review: Review, footprint: Footprint): string[] {
  const { scan, base } = evidenceOf(review);
  return footprint.sources.filter(
    (path) => scan.roots.has(path) && sameContent(base?.entries.get(path), scan.roots.get(path)?.entry),
  );
}

/** Whether all that differs from the baseline is the publisher's own. */
function isClean(
  file: SharedFile,
  old: Entry | undefined,
  before: Entry | undefined,
  after: Entry | undefined,
  { settings }: Evidence,
): boolean {
  const differences = (entry: Entry | undefined): Finding[] =>
    compareEntries(file.path, old, entry && { ...entry, link: old?.link }, settings);
  if (differences(before).length === 0 || differences(after).length === 0) return true;
  // "Nothing but ws's entries" is no excuse where the baseline had more: someone has deleted the rest, deny rules and all.
  if (file.foreignHash === (old ? old.foreign : "")) return true;
  return differences(after).every(({ region }) => region !== undefined && file.regions.includes(region));
}

/** A tampered file keeps its accepted entry, except that the publisher's regions are not blamed on the tamperer. */
function withOwnRegions(old: Entry, after: Entry, regions: readonly string[]): Entry {
  const isOwn = ([part]: [string, string]): boolean => part.startsWith("#") && regions.includes(part.slice(1));
  const foreign = Object.entries(partsOf(old)).filter((part) => !isOwn(part));
  const parts = Object.fromEntries([...foreign, ...Object.entries(partsOf(after)).filter(isOwn)]);
  const isSame = compareHashes(partsOf(old), parts).length === 0;
  return isSame ? old : { ...old, parts, partial: true };
}

/** All the names under which a written file is a root, as when `CLAUDE.md` is a link to `AGENTS.md`. */
function aliasFinder({ scan, base }: Evidence): (path: string) => string[] {
  const links = [...scan.roots].flatMap(([path, { entry, real }]) => {
    const isAccepted = !base || base.entries.get(path)?.link === entry.link;
    return entry.link && real !== undefined ? [{ path, real, isAccepted }] : [];
  });
  if (links.length === 0) return (path) => (scan.isExcluded(path) ? [] : [path]);
  return (path) => {
    const through = links.findLast((link) => isWithin(path, link.path));
    const real = through ? through.real + path.slice(through.path.length) : path;
    const aliases = links
      .filter((link) => link.isAccepted && isWithin(real, link.real))
      .map((link) => link.path + real.slice(link.real.length));
    const others = [real, ...aliases].filter((name) => name !== path && (scan.roots.has(name) || isTableRoot(name)));
    return [path, ...new Set(others)].filter((name) => !scan.isExcluded(name));
  };
}
