import { accepts, templateFolder, type Target } from "@ws/harnesses";
import { isProgram } from "@ws/harnesses/targets";
import { mayWiden, splitSidecars } from "@ws/overrides-render/internal";
import { finding, groupBy, saysAll, trimLines, type Diagnostic } from "@ws/repo";
import type { RouteContext } from "@ws/workspace";
import type { Copy } from "./copy.js";
import { allKeys, keysAtOdds, mergeDocuments } from "./merge.js";
import { absorb, asCopy, joined, type Placement } from "./placement.js";
import { shareCopies, type Sharing } from "./share.js";
import { kindOfCopy, type SearchPaths } from "./search-paths.js";

/** Copies whose paths lead to one file. Formats that cannot be joined stay apart, and are reported as a collision. */
function joinLinked(searchPaths: SearchPaths, copies: readonly Copy[]): Placement[] {
  const groups = groupBy(copies, ({ document }) => `${searchPaths.real(document.path)} ${document.spec.format}`);
  return [...groups.values()].map((same) => {
    // A body that needed no translation is the one that its author wrote.
    const [lead = same[0], ...others] = same.toSorted(
      (a, b) => Number(b.document.body === b.note.body) - Number(a.document.body === a.note.body),
    );
    return others.reduce(joined, { document: lead.document, copies: [lead] });
  });
}

/** A link shows the harness a second copy that its own cannot hide, so its own would only double it or lose to it. */
function isOutranked(searchPaths: SearchPaths, host: Placement, copy: Copy): boolean {
  const seen = kindOfCopy(copy) === kindOfCopy(asCopy(host)) ? searchPaths.find(copy.target, asCopy(host)) : undefined;
  if (!seen?.isLinked || seen.spec !== copy.document.spec) return false;
  return seen.spec.listsEveryCopy === true || seen.rank < (searchPaths.find(copy.target, copy)?.rank ?? 0);
}

/** Keeps a manual skill from the model of a harness that only reads along, where a key in the copy can do that. */
function withManualKeys(searchPaths: SearchPaths, targets: readonly Target[], placement: Placement): Placement {
  const copy = asCopy(placement);
  const { note, document } = copy;
  if (!note.fields.manual && note.kind !== "command") return placement;
  const additions = targets.flatMap((reader) => {
    const { spec, isLinked } = (kindOfCopy(copy) === "skill" && searchPaths.find(reader, copy)) || {};
    const isOpen =
      spec?.manual &&
      (isLinked || !spec.ownCopyWins) &&
      !saysAll(allKeys(document), spec.manual) &&
      !mayWiden({ ...copy, target: reader });
    return isOpen ? { path: document.path, ...splitSidecars(spec, document.path, spec.manual ?? {}) } : [];
  });
  return additions.length > 0 ? { ...placement, document: mergeDocuments(note, document, additions) } : placement;
}

/** The files for one note's copies: one each, but for those that links or the shared layout make into one. */
export function placeCopies(sharing: Sharing, copies: readonly Copy[]): Placement[] {
  const { searchPaths, context } = sharing;
  const apart = absorb(joinLinked(searchPaths, copies), (host, copy) => isOutranked(searchPaths, host, copy));
  const placed = context.layout === "shared" ? shareCopies(sharing, apart) : apart;
  return placed.map((placement) => withManualKeys(searchPaths, context.targets, placement));
}

/** Says where a person has put a link in the place of a file, and the harness follows none. */
export function checkLinkedFile(
  { project, records }: RouteContext,
  searchPaths: SearchPaths,
  placement: Placement,
): Diagnostic[] {
  return placement.copies.flatMap(({ note, target }) => {
    const { search, path } = searchPaths.find(target, asCopy(placement)) ?? {};
    if (!search?.skipsLinkedFiles || path === undefined || !project.tree.isLink(path) || records.links.has(path))
      return [];
    return finding("not-loaded.link", { harness: target.label, path: note.path }, { file: path, target: target.id });
  });
}

/** Says what a harness loses by sharing a file. An agent's limits must hold for each reader, so there it is an error. */
export function checkSharing({ document, copies }: Placement): Diagnostic[] {
  return copies.length < 2
    ? []
    : copies.flatMap((copy) => {
        const { note, target } = copy;
        const keys = keysAtOdds(copy, document).filter(
          (key) => key in allKeys(copy.document) || !accepts(copy.document.spec, key, allKeys(document)[key]),
        );
        const lost = [
          ...(isProgram(target) ? keys.map((key) => `"${key}"`) : []),
          ...(trimLines(copy.document.body) === trimLines(document.body) ? [] : ["placeholders"]),
        ];
        if (lost.length === 0) return [];
        const args = { harness: target.label, folder: templateFolder(document.spec.path), lost };
        const isLimited = note.fields.tools !== undefined || note.fields["deny-tools"] !== undefined;
        const id = isLimited && keys.length > 0 ? "output-collision.linked-folder" : "cross-read.linked-folder";
        return finding(id, args, { file: note.path, target: target.id });
      });
}
