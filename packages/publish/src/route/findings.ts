import type { Target } from "@ws/harnesses";
import type { Note } from "@ws/overrides-render";
import { findings, keyOf, type Rendering } from "@ws/overrides-render/internal";
import { finding, type Diagnostic } from "@ws/repo";

/** Says that `reader` gets a note through another target's copy in `where`, although it was not to have it. */
export function leak(note: Note, reader: Target, where: string, own?: Rendering): Diagnostic {
  const targetsKey = keyOf("targets", note.stem);
  if (!own?.withheld) {
    return finding(
      "cross-read.left-out",
      { harness: reader.label, where, kind: note.kind, targetsKey },
      { file: note.path, target: reader.id },
    );
  }
  const { reason, place, canBeAccepted } = own.withheld;
  return finding(
    "cross-read.withheld",
    {
      harness: reader.label,
      where,
      reason,
      targetsKey,
      canBeAccepted: canBeAccepted === true,
      allowKey: keyOf("allow-widening", note.stem),
    },
    { file: note.path, ...place, target: reader.id },
  );
}

/** What the renderings found. Where a leak was reported, that stands in for the `withheld` warning. */
export function findingsOfAll(renderings: readonly Rendering[], leakedTo: readonly Target[] = []): Diagnostic[] {
  return renderings.flatMap((rendering) => {
    const isReplaced = rendering.withheld !== undefined && leakedTo.includes(rendering.target);
    return findings(rendering).filter(({ severity }) => !isReplaced || severity === "error");
  });
}
