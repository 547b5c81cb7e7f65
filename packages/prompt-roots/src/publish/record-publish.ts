import { compareEntries } from "../baseline/compare.js";
import { record } from "../baseline/record.js";
import { sortFindings, type Finding } from "../findings.js";
import { stateOfReview, type Review } from "../review.js";
import { sameContent, type Entry } from "../scan/entry.js";
import type { Scan } from "../scan/types.js";
import type { Footprint, Recorded, Write } from "./footprint.js";
import { findTeamEntries } from "./for-team.js";
import { listLinkWrites, withEarlierRemovals } from "./links.js";
import { changedSources, cleanSources } from "./sources.js";
import { listWrites } from "./writes.js";

type Entries = ReadonlyMap<string, Entry | undefined>;

/** How the written files now differ from the baseline. */
function findingsAfter(review: Review, onDisk: Entries, accepted: Entries): Finding[] {
  const { scan, base, settings } = stateOfReview(review);
  const pulled = new Set(review.findings.filter((finding) => finding.acceptedByTeam).map(({ path }) => path));
  return [...onDisk].flatMap(([path, entry]) => {
    const findings = compareEntries(
      path,
      accepted.has(path) ? accepted.get(path) : base?.entries.get(path),
      entry,
      settings,
    );
    const isPulled = pulled.has(path) && sameContent(entry, scan.roots.get(path)?.entry);
    return isPulled ? findings.map((finding): Finding => ({ ...finding, acceptedByTeam: true })) : findings;
  });
}

function countRoots({ roots }: Scan, onDisk: Entries): number {
  return [...onDisk].reduce(
    (count, [path, entry]) => count + Number(entry !== undefined) - Number(roots.has(path)),
    roots.size,
  );
}

/**
 * Accepts a publish's sources and its own writes, and nothing else. `review` is from before the writes, and the caller
 * holds the workspace lock around both.
 */
export function recordPublish(review: Review, given: Footprint): Recorded {
  const reviewed = stateOfReview(review);
  const footprint = { ...given, links: withEarlierRemovals(reviewed, given) };
  const { scan, base, settings } = reviewed;
  const notes = base ? changedSources(review, footprint, reviewed) : new Set<string>();
  const asFound = base ? [...notes, ...cleanSources(review, footprint)] : [...scan.roots.keys()];
  const { writes: fileWrites, contents } = listWrites(review, reviewed, footprint);
  const accept = (all: readonly Write[]): (readonly [string, Entry | undefined])[] =>
    all.flatMap(({ path, accepted }) => (accepted ? [[path, accepted.entry] as const] : []));
  const beforeLinks = new Map([
    ...asFound.map((path) => [path, scan.roots.get(path)?.entry] as const),
    ...accept(fileWrites),
  ]);
  const acceptedAt = (path: string): Entry | undefined =>
    beforeLinks.has(path) ? beforeLinks.get(path) : base?.entries.get(path);
  const linked = listLinkWrites(review, footprint.links ?? [], acceptedAt, new Set(fileWrites.map(({ path }) => path)));
  const writes = [...fileWrites, ...linked.writes];
  const onDisk = new Map(writes.map((write) => [write.path, write.onDisk]));
  const entries = new Map([...beforeLinks, ...accept(linked.writes)]);
  const roots = linked.scan ? new Map([...scan.roots, ...linked.scan.roots]) : scan.roots;
  const sealProblem = record(
    review.root,
    { ...reviewed, scan: { ...scan, roots } },
    { entries, contents, forTeam: findTeamEntries(review, footprint, entries) },
  );

  const isSettled = ({ path, part, baseline }: Finding): boolean =>
    baseline === "build-log"
      ? onDisk.has(path) && entries.get(path)?.overrulesLog === true
      : part !== "settings" && (notes.has(path) || onDisk.has(path));
  const displaced = writes.flatMap(({ path, displaces, accepted }) =>
    displaces ? compareEntries(path, displaces, accepted?.entry, { ...settings, unfenced: "report" }) : [],
  );
  return {
    first: !base,
    accepted: sortFindings([
      ...review.findings.filter((finding) => isSettled(finding) && notes.has(finding.path)),
      ...displaced,
    ]),
    remaining: sortFindings([
      ...review.findings.filter((finding) => !isSettled(finding)),
      ...findingsAfter(review, onDisk, entries),
    ]),
    rootCount: countRoots(scan, onDisk),
    ...(sealProblem && { sealProblem }),
  };
}
