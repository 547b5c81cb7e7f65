import { housekeepingOf, isTableRoot } from "@ws/harnesses";
import { asBuffer, isInside, unique } from "@ws/repo";
import { stateOfReview, type Review, type ReviewState } from "../review.js";
import { entryOf, hasFences, type Entry } from "../scan/entry.js";
import { withoutSecrets } from "../scan/fingerprint.js";
import { isPromptRoot } from "../team/layout.js";
import type { Footprint, SharedFile, Write } from "./footprint.js";
import { withoutRemovedLinks } from "./links.js";
import { isClean, isWithdrawn, touchesForeign, withOwnRegions } from "./ownership.js";

/** All the names under which a written file is a root, as when `CLAUDE.md` is a link to `AGENTS.md`. */
function aliasFinder({ scan, base }: ReviewState): (path: string) => string[] {
  const links = [...scan.roots].flatMap(([path, { entry, real }]) => {
    const isAccepted = !base || base.entries.get(path)?.link === entry.link;
    return entry.link && real !== undefined ? [{ path, real, isAccepted }] : [];
  });
  if (links.length === 0) return (path) => (scan.isExcluded(path) ? [] : [path]);
  return (path) => {
    const through = links.findLast((link) => isInside(path, link.path));
    const real = through ? through.real + path.slice(through.path.length) : path;
    const aliases = links
      .filter((link) => link.isAccepted && isInside(real, link.real))
      .map((link) => link.path + real.slice(link.real.length));
    const others = [real, ...aliases].filter((name) => name !== path && (scan.roots.has(name) || isTableRoot(name)));
    return [path, ...new Set(others)].filter((name) => !scan.isExcluded(name));
  };
}

/** A publish writes through the links that people have made, and cannot vouch for those. */
function withLinkOf(source: Entry | undefined, entry: Entry | undefined): Entry | undefined {
  return entry && source?.link ? { ...entry, link: source.link } : entry;
}

function asWritten({ scan }: ReviewState, path: string, entry: Entry | undefined): Write {
  return { path, onDisk: withLinkOf(scan.roots.get(path)?.entry, entry) };
}

function asAccepted({ scan, base }: ReviewState, path: string, entry: Entry | undefined): Write["accepted"] {
  return { entry: withLinkOf(base ? base.entries.get(path) : scan.roots.get(path)?.entry, entry) };
}

/** What a publish writes is in no team's build log, and must not be reported by one. */
function vouched({ hasBuildLogs }: ReviewState, path: string, entry: Entry | undefined): Entry | undefined {
  return entry && hasBuildLogs && isPromptRoot(path) ? { ...entry, overrulesLog: true } : entry;
}

function entryFor(
  { scan }: ReviewState,
  { path, content, hash }: { path: string; content?: Uint8Array; hash?: string },
): Entry | undefined {
  if (!content) return undefined;
  const scanned = scan.roots.get(path);
  // Line ends are no part of either hash.
  const isScanned = scanned?.entry.hash === hash && hash !== undefined && !scanned?.entry.link;
  return isScanned && scanned ? scanned.entry : entryOf(path, asBuffer(content), scanned?.entry);
}

function wholeFileWrite(reviewed: ReviewState, path: string, entry: Entry | undefined): Write {
  const old = reviewed.base?.entries.get(path);
  return {
    ...asWritten(reviewed, path, entry),
    accepted: asAccepted(reviewed, path, vouched(reviewed, path, entry && { ...entry, owned: true })),
    displaces: old?.owned ? undefined : old,
  };
}

function sharedFileWrite(
  review: Review,
  reviewed: ReviewState,
  path: string,
  file: SharedFile,
  after: Entry | undefined,
): Write {
  const old = reviewed.base?.entries.get(path);
  const written = asWritten(reviewed, path, after);
  const before = file.before && entryOf(file.path, asBuffer(file.before));
  if (reviewed.base && !isClean(file, old, before, after, reviewed)) {
    const keepsRegions = old && after && hasFences(old);
    return keepsRegions ? { ...written, accepted: { entry: withOwnRegions(old, after, file.regions) } } : written;
  }
  const own = after && { ...after, foreign: file.foreignHash, foreignData: file.foreignData };
  const isDisputed = review.findings.some((finding) => finding.baseline === "build-log" && finding.path === path);
  return {
    ...written,
    accepted: asAccepted(reviewed, path, isDisputed ? own : vouched(reviewed, path, own)),
    // What the harness itself rewrites in such a file is no part of the root.
    displaces: old && !housekeepingOf(path)?.dropsSecrets && touchesForeign(file, old) ? old : undefined,
  };
}

/** What a watching publish took away is in no later footprint. */
function earlierRemovals(review: Review, planned: readonly string[], writes: readonly Write[]): Write[] {
  const reviewed = stateOfReview(review);
  const { base, scan } = reviewed;
  const withdrawn = unique(review.findings.map(({ path }) => path)).filter((path) => {
    const old = base?.entries.get(path);
    return old && isWithdrawn(path, old, scan);
  });
  if (withdrawn.length === 0) return [];
  const current = new Set([...planned.flatMap(aliasFinder(reviewed)), ...writes.map(({ path }) => path)]);
  return withdrawn
    .filter((path) => !current.has(path))
    .map((path) => {
      const entry = scan.roots.get(path)?.entry;
      return { ...asWritten(reviewed, path, entry), accepted: asAccepted(reviewed, path, entry) };
    });
}

/** Every root that a publish wrote or removed, and by hash the content that it wrote. */
export function listWrites(
  review: Review,
  against: ReviewState,
  footprint: Footprint,
): { writes: Write[]; contents: Map<string, Buffer> } {
  const reviewed = withoutRemovedLinks(against, footprint.links ?? []);
  const namesOf = aliasFinder(reviewed);
  const hashed = <T extends { path: string; content?: Uint8Array }>(file: T): T & { entry: Entry | undefined } => ({
    ...file,
    entry: entryFor(reviewed, file),
  });
  const whole = [...footprint.removed.map((path) => ({ path, content: undefined })), ...footprint.files].map(hashed);
  const shared = footprint.shared.map((file) => hashed({ ...file, content: file.after }));
  const isUnaccepted = ({ path, content }: { path: string; content: Uint8Array }): boolean =>
    reviewed.base !== undefined &&
    reviewed.base.entries.get(path)?.hash !== entryFor(reviewed, { path, content })?.hash;
  const held = new Set(footprint.adopted?.filter(isUnaccepted).map(({ path }) => path));
  const writes = [
    ...whole.flatMap(({ path, entry }) =>
      namesOf(path).map((name) => (held.has(path) ? asWritten : wholeFileWrite)(reviewed, name, entry)),
    ),
    ...shared.flatMap((file) =>
      namesOf(file.path).map((name) => sharedFileWrite(review, reviewed, name, file, file.entry)),
    ),
  ];
  return {
    writes: footprint.planned ? [...writes, ...earlierRemovals(review, footprint.planned, writes)] : writes,
    contents: new Map(
      [...whole, ...shared].flatMap(({ path, entry, content }) =>
        entry && content ? [[entry.hash, withoutSecrets(path, asBuffer(content))]] : [],
      ),
    ),
  };
}
