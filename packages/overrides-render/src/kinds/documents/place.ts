import { accepts, templateFolder, type Target } from "@ws/harnesses";
import { isProgram } from "@ws/harnesses/targets";
import { diagnostic, groupBy, saysAll, type Diagnostic } from "@ws/repo";
import { mayWiden } from "../../render/draft.js";
import type { RenderedDocument } from "../../render/rendering.js";
import { crossRead } from "../../route/findings.js";
import type { RouteContext } from "../../route/routing.js";
import type { Copy } from "./copy.js";
import { allKeys, keysAtOdds, mergeDocuments } from "./merge.js";
import { splitSidecars } from "./render.js";
import { kindOfCopy, type Shelves } from "./shelves.js";

/** One file, and the copies that it stands for. The first of them is the lead. */
export interface Placement {
  document: RenderedDocument;
  copies: Copy[];
}

function joined({ document, copies }: Placement, newcomer: Copy): Placement {
  return { document: mergeDocuments(document, [newcomer.document]), copies: [...copies, newcomer] };
}

/** The placement as a copy of its lead's, for asking who reads it. */
export function asCopy({ document, copies: [lead] }: Placement): Copy {
  return { ...(lead as Copy), document };
}

/** Copies whose paths lead to one file. Formats that cannot be joined stay apart, and are reported as a collision. */
function joinLinked(shelves: Shelves, copies: readonly Copy[]): Placement[] {
  const groups = groupBy(copies, ({ document }) => `${shelves.real(document.path)} ${document.spec.format}`);
  return [...groups.values()].map((same) => {
    // A body that needed no translation is the one that its author wrote.
    const [lead = same[0], ...others] = same.toSorted(
      (a, b) => Number(b.document.body === b.note.body) - Number(a.document.body === a.note.body),
    );
    return others.reduce(joined, { document: lead.document, copies: [lead] });
  });
}

/** Moves each lone copy into another placement that `accepts` it. */
export function absorb(
  placements: readonly Placement[],
  accepts: (host: Placement, copy: Copy) => boolean,
): Placement[] {
  let result = [...placements];
  for (const lone of placements.toReversed()) {
    const [copy] = lone.copies;
    const host =
      copy &&
      lone.copies.length === 1 &&
      result.includes(lone) &&
      result.find((other) => other !== lone && accepts(other, copy));
    if (host)
      result = result
        .flatMap((other) => (other === lone ? [] : other))
        .map((other) => (other === host ? joined(host, copy) : other));
  }
  return result;
}

/** A link shows the harness a second copy that its own cannot hide, so its own would only double it or lose to it. */
function isOutranked(shelves: Shelves, host: Placement, copy: Copy): boolean {
  const sighting = kindOfCopy(copy) === kindOfCopy(asCopy(host)) ? shelves.find(copy.target, asCopy(host)) : undefined;
  if (!sighting?.isLinked || sighting.spec !== copy.document.spec) return false;
  return sighting.spec.listsEveryCopy === true || sighting.rank < (shelves.find(copy.target, copy)?.rank ?? 0);
}

/** Keeps a manual skill from the model of a harness that only reads along, where a key in the copy can do that. */
function withManualKeys(shelves: Shelves, targets: readonly Target[], placement: Placement): Placement {
  const copy = asCopy(placement);
  const { note, document } = copy;
  if (!note.fields.manual && note.kind !== "command") return placement;
  const additions = targets.flatMap((reader) => {
    const { spec, isLinked } = (kindOfCopy(copy) === "skill" && shelves.find(reader, copy)) || {};
    const isOpen =
      spec?.manual && isLinked && !saysAll(allKeys(document), spec.manual) && !mayWiden({ ...copy, target: reader });
    return isOpen ? { path: document.path, ...splitSidecars(spec, document.path, spec.manual ?? {}) } : [];
  });
  return additions.length > 0 ? { ...placement, document: mergeDocuments(document, additions) } : placement;
}

/** The files for one note's copies: one each, but for those that links make into one. */
export function placeCopies(shelves: Shelves, context: RouteContext, copies: readonly Copy[]): Placement[] {
  const placed = absorb(joinLinked(shelves, copies), (host, copy) => isOutranked(shelves, host, copy));
  return placed.map((placement) => withManualKeys(shelves, context.targets, placement));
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
          ...(copy.document.body === document.body ? [] : ["placeholders"]),
        ];
        if (lost.length === 0) return [];
        const message = `Through a link, ${target.label} shares ${templateFolder(document.spec.path)} with another target, and does not get its own ${lost.join(" and ")}.`;
        const isLimited = note.fields.tools !== undefined || note.fields["deny-tools"] !== undefined;
        if (!isLimited || keys.length === 0) return crossRead(note, target, message);
        return diagnostic("error", "output-collision", `${message} Its limits would not hold. Remove the link.`, {
          file: note.path,
          target: target.id,
        });
      });
}
