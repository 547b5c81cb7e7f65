import type { ExtraKeys, FieldName, Target } from "@ws/harnesses";
import { finding, placed, type Diagnostic, type Place } from "@ws/repo";
import { keyOf } from "../note/fields.js";
import { placeOfField } from "../note/locate.js";
import type { Note, ParseOptions } from "../note/types.js";

export interface RenderOptions extends ParseOptions {
  /** Keys to accept in overrides besides those in the matrix. Their values are not checked. */
  extraKeys?: ExtraKeys;
}

/** Why a target does not get a note. */
export interface Withholding {
  reason: string;
  fix: string;
  place: Place;
  code: "withheld" | "dropped-field" | "reserved-name";
  /** Listing the target under `allow-widening` would let it through. */
  canBeAccepted?: boolean;
}

/** The rendering of one note for one target, with what it has found so far. */
export interface Draft {
  note: Note;
  target: Target;
  options: RenderOptions;
  diagnostics: Diagnostic[];
  withheld?: Withholding;
}

export function startDraft(note: Note, target: Target, options: RenderOptions): Draft {
  return { note, target, options, diagnostics: [] };
}

export function report(draft: Draft, found: Diagnostic, place?: Place): void {
  draft.diagnostics.push(placed(found, { file: draft.note.path, ...place, target: draft.target.id }));
}

/** Losing these changes how a note is described, not what it does. */
const DESCRIPTIVE: readonly FieldName[] = [
  "name",
  "description",
  "license",
  "compatibility",
  "metadata",
  "argument-hint",
];

export function reportDropped(draft: Draft, field: FieldName): void {
  report(
    draft,
    finding(
      "dropped-field.key",
      { key: keyOf(field, draft.note.stem), kind: draft.note.kind },
      { severity: DESCRIPTIVE.includes(field) ? "info" : "warning" },
    ),
    placeOfField(draft.note, field),
  );
}

export function withhold(draft: Draft, reason: string, fix: string, place: Place = {}): void {
  draft.withheld ??= { code: "withheld", reason, fix, place };
}

/** The target has nowhere to put the note. */
export function decline(draft: Draft, reason: string, place: Place = {}): void {
  draft.withheld ??= {
    code: "dropped-field",
    reason,
    fix: `"${keyOf("targets", draft.note.stem)}" can leave this target out.`,
    place,
  };
}

export function mayWiden({ note, target }: Draft): boolean {
  return note.fields["allow-widening"]?.includes(target.id) === true;
}

/** Withholds the note unless its author has accepted the risk for this target. */
export function withholdUnlessAllowed(draft: Draft, reason: string, place: Place, advice?: string): void {
  const fix = `${advice ? `${advice} ` : ""}To publish it there anyway, list the target under "${keyOf("allow-widening", draft.note.stem)}".`;
  if (!mayWiden(draft)) draft.withheld ??= { code: "withheld", reason, fix, place, canBeAccepted: true };
}

/** What to tell people. A note that is withheld has no fields to drop, so only its errors remain. */
export function findings({ note, target, diagnostics, withheld }: Draft): Diagnostic[] {
  if (!withheld) return diagnostics;
  const place = { file: note.path, ...withheld.place, target: target.id };
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const { code, reason, fix } = withheld;
  return [...errors, finding(`${code}.note`, { reason, fix }, place)];
}
