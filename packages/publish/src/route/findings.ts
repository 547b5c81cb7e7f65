import type { Target } from "@ws/harnesses";
import type { Note } from "@ws/overrides-render";
import { findings, keyOf, type Rendering } from "@ws/overrides-render/internal";
import { diagnostic, type Diagnostic, type Place, type Severity } from "@ws/repo";

export function crossRead(
  note: Note,
  reader: Target,
  message: string,
  severity: Severity = "warning",
  place?: Place,
): Diagnostic {
  return diagnostic(severity, "cross-read", message, { file: note.path, ...place, target: reader.id });
}

/** Says that `reader` gets a note through another target's copy in `where`, although it was not to have it. */
export function leak(note: Note, reader: Target, where: string, own?: Rendering): Diagnostic {
  const targetsKey = keyOf("targets", note.stem);
  if (!own?.withheld) {
    const message = `${reader.label} also reads ${where}, so it gets this ${note.kind} although "${targetsKey}" leaves it out.`;
    return crossRead(note, reader, message);
  }
  const { reason, place, canBeAccepted } = own.withheld;
  const accept = canBeAccepted ? `, or accept it with "${keyOf("allow-widening", note.stem)}"` : "";
  const message = `${reader.label} loads the copy in ${where} anyway, although ${reason}. Leave that copy out with "${targetsKey}"${accept}.`;
  return crossRead(note, reader, message, "warning", place);
}

/** What the renderings found. Where a leak was reported, that stands in for the `withheld` warning. */
export function findingsOfAll(renderings: readonly Rendering[], leakedTo: readonly Target[] = []): Diagnostic[] {
  return renderings.flatMap((rendering) => {
    const isReplaced = rendering.withheld !== undefined && leakedTo.includes(rendering.target);
    return findings(rendering).filter(({ severity }) => !isReplaced || severity === "error");
  });
}
