import { diagnostic, type Diagnostic, type Place, type Severity } from "../diagnostics.js";
import { keyOf, type FieldName } from "../note/fields.js";
import { placeOfField } from "../note/locate.js";
import type { Note, ParseOptions } from "../note/types.js";
import type { ExtraKeys, Target } from "../targets/types.js";

export interface RenderOptions extends ParseOptions {
  /** Keys to accept in overrides besides those in the matrix. Their values are not checked. */
  extraKeys?: ExtraKeys;
}

/** Why a target does not get a note. */
export interface Withholding {
  reason: string;
  fix: string;
  place: Place;
  code: "withheld" | "dropped-field";
}

/** The rendering of one note for one target, with what it has found so far. */
export interface Job {
  note: Note;
  target: Target;
  options: RenderOptions;
  diagnostics: Diagnostic[];
  withheld?: Withholding;
}

export function startJob(note: Note, target: Target, options: RenderOptions): Job {
  return { note, target, options, diagnostics: [] };
}

export function report(job: Job, severity: Severity, code: string, message: string, place?: Place): void {
  job.diagnostics.push(diagnostic(severity, code, message, { file: job.note.path, ...place, target: job.target.id }));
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

export function reportDropped(job: Job, field: FieldName): void {
  const message = `"${keyOf(field, job.note.stem)}" is left out: this harness has no use for it in a ${job.note.kind}.`;
  report(
    job,
    DESCRIPTIVE.includes(field) ? "info" : "warning",
    "dropped-field",
    message,
    placeOfField(job.note, field),
  );
}

export function withhold(job: Job, reason: string, fix: string, place: Place = {}): void {
  job.withheld ??= { code: "withheld", reason, fix, place };
}

/** The target has nowhere to put the note. */
export function decline(job: Job, reason: string, place: Place = {}): void {
  job.withheld ??= {
    code: "dropped-field",
    reason,
    fix: `"${keyOf("targets", job.note.stem)}" can leave this target out.`,
    place,
  };
}

export function mayWiden({ note, target }: Job): boolean {
  return note.fields["allow-widening"]?.includes(target.id) === true;
}

/** Withholds the note unless its author has accepted the risk for this target. */
export function withholdUnlessAllowed(job: Job, reason: string, place: Place): void {
  const fix = `To publish it there anyway, list the target under "${keyOf("allow-widening", job.note.stem)}".`;
  if (!mayWiden(job)) withhold(job, reason, fix, place);
}

/** What to tell people. A note that is withheld has no fields to drop, so only its errors remain. */
export function findings({ note, target, diagnostics, withheld }: Job): Diagnostic[] {
  if (!withheld) return diagnostics;
  const place = { file: note.path, ...withheld.place, target: target.id };
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  return [...errors, diagnostic("warning", withheld.code, `Not published: ${withheld.reason}. ${withheld.fix}`, place)];
}
