import { SHARED_SKILLS, type Target } from "@ws/harnesses";
import { fillPath } from "@ws/overrides-render/internal";
import { isEmpty, own } from "@ws/repo";
import type { RouteContext } from "@ws/workspace";
import type { Copy } from "./copy.js";
import { movedTo, servesAlike } from "./merge.js";
import { absorb, asCopy, isSkill, joined, type Placement } from "./placement.js";
import { kindOfCopy, type SearchPaths } from "./search-paths.js";

// `layout: shared`: as few copies of a skill as still give each harness the right one, once.

/** One note's skills, and who else must be thought of. */
export interface Sharing {
  context: RouteContext;
  searchPaths: SearchPaths;
  /** For each harness that has the mirrored original: the texts that are as good as that to it. */
  served: readonly Copy[];
}

const isFor = ({ copies }: Placement, reader: Target): boolean => copies.some(({ target }) => target === reader);

function servesAll({ document, copies }: Placement): boolean {
  return copies.every((copy) => servesAlike(copy, document));
}

/** Whether a harness that finds `host` needs no copy of its own. */
function canReadAlong({ searchPaths }: Sharing, host: Placement, copy: Copy): boolean {
  const seen = isSkill(host) && kindOfCopy(copy) === "skill" && searchPaths.find(copy.target, asCopy(host));
  return Boolean(seen) && servesAll(joined(host, copy));
}

/** The shared folder's copy, for all whom one text can serve. Those who must take it come before those who can outrank it. */
function gather({ searchPaths, context }: Sharing, placements: readonly Placement[]): Placement | undefined {
  const path = fillPath(SHARED_SKILLS, placements[0]?.copies[0]?.note.id ?? "");
  const moved = (copy: Copy): Copy => ({ ...copy, document: movedTo(copy.document, path) });
  const [lead, ...others] = placements
    .filter(isSkill)
    .flatMap(({ copies }) => copies)
    .filter((copy) => searchPaths.find(copy.target, moved(copy)))
    .sort((a, b) => Number(a.document.spec.ownCopyWins === true) - Number(b.document.spec.ownCopyWins === true));
  if (!lead || context.base().kindOf(path) === "file") return undefined;
  const first: Placement = { document: moved(lead).document, copies: [lead] };
  return others.reduce((shared, copy) => (servesAll(joined(shared, copy)) ? joined(shared, copy) : shared), first);
}

/** Whether a harness that finds the shared copy, and is not one of its readers, is none the worse for it. */
function isUnharmed(
  { searchPaths, served }: Sharing,
  reader: Target,
  shared: Placement,
  rest: readonly Placement[],
): boolean {
  const seen = searchPaths.find(reader, asCopy(shared));
  if (!seen || isFor(shared, reader)) return true;
  const versions = served.filter(({ target }) => target === reader);
  if (versions.length > 0)
    return !seen.spec.listsEveryCopy && versions.some((copy) => servesAlike(copy, shared.document));
  const mine = rest.find((placement) => isSkill(placement) && isFor(placement, reader));
  if (mine) return seen.spec.ownCopyWins === true;
  // It is not to have the skill, but finds it in another's folder in any case.
  return rest.some((placement) => isSkill(placement) && searchPaths.find(reader, asCopy(placement)));
}

/** With links, the shared copy takes the keys that only another harness reads, so that a link can serve that one too. */
function withKeysOf(shared: Placement, { copies }: Placement): Placement {
  const isPlain = copies.every(
    (copy) => kindOfCopy(copy) === "skill" && isEmpty(own(copy.note.overrides, copy.target.id) ?? {}),
  );
  const widened = copies.reduce(joined, shared);
  return isPlain && servesAll(widened) ? { ...shared, document: widened.document } : shared;
}

function throughSharedFolder(sharing: Sharing, placements: readonly Placement[]): Placement[] | undefined {
  const gathered = gather(sharing, placements);
  if (!gathered) return undefined;
  const rest = placements.filter(({ copies }) => !copies.some((copy) => gathered.copies.includes(copy)));
  // Copies that a link has made into one file cannot go different ways.
  const isSplit = ({ copies }: Placement): boolean => !copies.every((copy) => gathered.copies.includes(copy));
  if (placements.some((placement) => !rest.includes(placement) && isSplit(placement))) return undefined;
  const shared = sharing.context.usesLinks ? rest.reduce(withKeysOf, gathered) : gathered;
  return sharing.context.targets.every((reader) => isUnharmed(sharing, reader, shared, rest))
    ? [shared, ...rest]
    : undefined;
}

export function shareCopies(sharing: Sharing, placements: readonly Placement[]): Placement[] {
  const inOwnFolders = absorb(placements, (host, copy) => canReadAlong(sharing, host, copy));
  // Where a link already leads to the shared folder, the copy is there.
  const place = sharing.searchPaths.real(fillPath(SHARED_SKILLS, placements[0]?.copies[0]?.note.id ?? ""));
  if (placements.some(({ document }) => sharing.searchPaths.real(document.path) === place)) return inOwnFolders;
  const shared = throughSharedFolder(sharing, placements);
  return shared && shared.length <= inOwnFolders.length ? shared : inOwnFolders;
}
