import { isDelivered, type RenderedDocument, type Rendering } from "@ws/overrides-render/internal";

/** One target's file for a note. */
export type Copy = Rendering & { document: RenderedDocument };

export function isCopy(rendering: Rendering): rendering is Copy {
  return isDelivered(rendering) && rendering.document !== undefined;
}
