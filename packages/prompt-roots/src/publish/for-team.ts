import { absoluteOf, isAmong, isInside, lstatOrNothing } from "@ws/repo";
import { stateOfReview, type Review } from "../review.js";
import { sameContent, type Entry } from "../scan/entry.js";
import type { Footprint, Write } from "./footprint.js";
import { listWrites } from "./writes.js";

/**
 * What a publish changes in the committed baseline, besides what this user's seal takes. After a pull the two differ: a
 * file can be clean by the team's baseline and not yet by the seal, and a deleted one may never have reached the seal.
 */
export function findTeamEntries(
  review: Review,
  footprint: Footprint,
  settled: ReadonlyMap<string, Entry | undefined>,
): Map<string, Entry | undefined> {
  const reviewed = stateOfReview(review);
  const { committed, seal, scan, vault } = reviewed;
  const isInStep = !seal || (seal.committed === committed.id && !committed.sides() && review.findings.length === 0);
  const team = isInStep ? undefined : committed.read().state;
  if (!team) return new Map();

  const linked = new Set(footprint.links?.flatMap(({ path, target }) => (target === undefined ? [] : path)));
  const retired = new Set(footprint.retired);
  const isGone = (path: string): boolean =>
    ((isInside(path, vault) && footprint.sources.length > 0) || isAmong(retired, path)) &&
    !scan.roots.has(path) &&
    !lstatOrNothing(absoluteOf(stateOfReview(review).scan.where, path));
  const { writes } = listWrites(
    review,
    { ...reviewed, base: team },
    { ...footprint, files: [], removed: [], planned: undefined },
  );
  const isOpen = ({ path, onDisk }: Write): boolean =>
    settled.get(path)?.partial === true || !settled.has(path) || !sameContent(settled.get(path), onDisk);
  return new Map([
    ...[...team.entries.keys()].filter(isGone).map((path) => [path, undefined] as const),
    ...writes
      .filter((write) => isOpen(write) && !isAmong(linked, write.path))
      .flatMap(({ path, accepted }) => (accepted ? [[path, accepted.entry] as const] : [])),
  ]);
}
