import type { RenderedDocument } from "@ws/overrides-render/internal";
import type { Copy } from "./copy.js";
import { allKeys, mergeDocuments } from "./merge.js";
import { kindOfCopy } from "./search-paths.js";

/** One file, and the copies that it stands for. The first of them is the lead. */
export interface Placement {
  document: RenderedDocument;
  copies: Copy[];
}

/** The placement with one more copy. Its text stays as it is unless the newcomer has keys to add. */
export function joined({ document, copies }: Placement, newcomer: Copy): Placement {
  const keys = allKeys(document);
  const addsKeys = Object.keys(allKeys(newcomer.document)).some((key) => !(key in keys));
  return {
    document: addsKeys ? mergeDocuments(newcomer.note, document, [newcomer.document]) : document,
    copies: [...copies, newcomer],
  };
}

/** The placement as a copy of its lead's, for asking who reads it. */
export function asCopy({ document, copies: [lead] }: Placement): Copy {
  return { ...(lead as Copy), document };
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

export function isSkill(placement: Placement): boolean {
  return kindOfCopy(asCopy(placement)) === "skill";
}
