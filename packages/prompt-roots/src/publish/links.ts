import { isAmong, isInside, unique } from "@ws/repo";
import { stateOfReview, type Review, type ReviewState } from "../review.js";
import { NO_CONTENT, contentOf, hashLinkText, type Entry } from "../scan/entry.js";
import { scanRoots } from "../scan/scan.js";
import type { Scan } from "../scan/types.js";
import type { Footprint, Write } from "./footprint.js";

// A link that a publish makes gives content a second name. It is accepted there just as far as under its first name.

type Links = NonNullable<Footprint["links"]>;

/** Whether the baseline does not hold this link yet, or still holds it. */
function isNews({ base }: ReviewState, { path, target }: Links[number]): boolean {
  return target === undefined || base?.entries.get(path)?.link !== hashLinkText(target);
}

/** The footprint's links, after those of the publisher's own that a killed or a watching publish has removed. */
export function withEarlierRemovals(
  { base, scan }: ReviewState,
  { links = [], planned, files, shared }: Footprint,
): Links {
  if (!planned) return links;
  const written = new Set([...files, ...shared].map(({ path }) => path));
  const isWanted = (path: string): boolean => planned.includes(path) && !written.has(path);
  const gone = [...(base?.entries ?? [])].flatMap(([path, { link, owned }]) =>
    link && owned && !scan.roots.get(path)?.entry.link && !isWanted(path) ? { path, target: undefined } : [],
  );
  return [...gone, ...links];
}

/** What the writes are judged by: the review without the links that have gone since, and all that was behind them. */
export function withoutRemovedLinks(reviewed: ReviewState, links: Links): ReviewState {
  const gone = new Set(links.flatMap(({ path, target }) => (target === undefined ? path : [])));
  if (gone.size === 0) return reviewed;
  const without = <T>(map: ReadonlyMap<string, T>): Map<string, T> =>
    new Map([...map].filter(([path]) => !isAmong(gone, path)));
  const { scan, base } = reviewed;
  return {
    ...reviewed,
    scan: { ...scan, roots: without(scan.roots) },
    base: base && { ...base, entries: without(base.entries) },
  };
}

/**
 * What has become of every root at or behind a link that was made or removed. `acceptedAt` gives the entry that the
 * baseline will hold for a path, and `written` the paths that the publish has written as files.
 */
export function listLinkWrites(
  review: Review,
  links: Links,
  acceptedAt: (path: string) => Entry | undefined,
  written: ReadonlySet<string>,
): { writes: Write[]; scan?: Scan } {
  const reviewed = stateOfReview(review);
  const { base, settings, vault } = reviewed;
  const changed = links.filter((link) => isNews(reviewed, link));
  if (changed.length === 0) return { writes: [] };
  const scan = scanRoots(reviewed.scan.where, { settings, vault, known: new Map(), keepContent: () => false });
  const places = new Set(changed.map(({ path }) => path));
  const made = new Map(
    changed.flatMap(({ path, target }) => (target === undefined ? [] : [[path, hashLinkText(target)] as const])),
  );
  const isOwn = (path: string): boolean =>
    [...made].some(([link, hash]) => isInside(path, link) && scan.roots.get(link)?.entry.link === hash);

  function vouchedFor(path: string): Entry | undefined {
    const { entry, real } = scan.roots.get(path) ?? {};
    if (!entry || !base) return entry && isOwn(path) ? { ...entry, owned: true } : entry;
    // What no harness read under its first name is new to the baseline, and stays to be reviewed.
    const content = entry.hash === NO_CONTENT.folder ? entry : acceptedAt(real ?? "");
    return isOwn(path) && content ? { ...contentOf(content), link: entry.link, to: entry.to, owned: true } : undefined;
  }

  const known = [...(base?.entries.keys() ?? []), ...reviewed.scan.roots.keys(), ...scan.roots.keys()];
  const behind = unique(known).filter((path) => isAmong(places, path) && !(written.has(path) && !isOwn(path)));
  // A first baseline takes all as found, also what a link brings in through its imports.
  const pulledIn = base
    ? []
    : [...scan.roots.keys()].filter((path) => !reviewed.scan.roots.has(path) && !written.has(path));
  const writes = unique([...behind, ...pulledIn]).map((path) => ({
    path,
    onDisk: scan.roots.get(path)?.entry,
    accepted: { entry: vouchedFor(path) },
  }));
  return { writes, scan };
}
