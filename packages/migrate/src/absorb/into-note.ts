import type { Target } from "@ws/harnesses";
import { parseNote, writeNote, type Note, type NoteChange } from "@ws/overrides-render";
import { addComments, findFrontmatter, render } from "@ws/overrides-render/internal";
import {
  RenderError,
  finding,
  groupBy,
  lineEndOf,
  sameData,
  stableJson,
  trimLines,
  unique,
  withLineEnd,
} from "@ws/repo";
import type { LoadedNote, Session } from "@ws/workspace";
import { mergeTexts, withBodyEdit } from "./body.js";
import type { HandEdit } from "./edits.js";
import { fieldChanges, overrideChanges } from "./keys.js";

/** A note's file, or a file beside it, before and after the edits. */
export interface NoteFileChange {
  path: string;
  before: Buffer;
  after: Buffer;
}

type KeyEdit = Extract<HandEdit, { target: Target }>;

function disagreement(edits: readonly HandEdit[]): RenderError {
  const paths = unique(edits.map(({ path }) => path));
  return new RenderError(finding("absorb-conflict", { paths }));
}

function reparse(note: Note, text: string, { options }: Session, path: string | undefined): Note {
  const parsed = parseNote(text, { ...options, path });
  if (parsed.ok) return parsed.note;
  throw new RenderError(
    finding("cannot-absorb.note-refused-at", {
      reason: parsed.diagnostics.find(({ severity }) => severity === "error")?.message,
      path: note.path,
    }),
  );
}

function mergedBody(session: Session, { note, assets }: LoadedNote, edits: readonly KeyEdit[]): string {
  const versions = edits.flatMap(({ target, base, edited, current }) => {
    if (base.body === undefined || edited.body === undefined || current.body === undefined) return [];
    const rebased = mergeTexts(trimLines(base.body), [trimLines(current.body), trimLines(edited.body)]);
    if (rebased === undefined) throw disagreement(edits.filter((edit) => edit.target === target));
    const syntax =
      note.kind === "rule" ? undefined : render(note, target, session.options, assets.length > 0).document?.spec.syntax;
    return withBodyEdit(note.body, current.body, rebased, syntax);
  });
  const merged = mergeTexts(note.body, versions);
  if (merged === undefined) throw disagreement(edits);
  return merged;
}

function joinChanges(edits: readonly KeyEdit[], changesOf: (edit: KeyEdit) => NoteChange[]): NoteChange[] {
  const all = edits.flatMap((edit) => changesOf(edit).map((change) => ({ edit, change })));
  return [...groupBy(all, ({ change }) => change.path.join(".")).values()].map((same) => {
    if (same.some(({ change }) => !sameData(change.value, same[0].change.value)))
      throw disagreement(same.map(({ edit }) => edit));
    return same[0].change;
  });
}

function withBody({ text, body }: Note, next: string): string {
  const head = text.slice(0, findFrontmatter(text)?.bodyStart ?? Number(text.startsWith("\ufeff")));
  return next === body ? text : head + withLineEnd(next, lineEndOf(text));
}

/** The note's text with these edits in it. `path` gives it its kind and name. Throws where they cannot all hold. */
export function noteWithEdits(
  session: Session,
  loaded: LoadedNote,
  path: string | undefined,
  edits: readonly KeyEdit[],
): string {
  const { note } = loaded;
  const clash = edits.filter(({ base, edited, current }) =>
    Object.keys({ ...base.keys, ...edited.keys }).some(
      (key) => unique([base, edited, current].map(({ keys }) => stableJson(keys[key] ?? null))).length === 3,
    ),
  );
  if (clash.length > 0) throw disagreement(clash);
  const rewritten = writeNote(
    withBody(note, mergedBody(session, loaded, edits)),
    joinChanges(edits, (edit) => fieldChanges(note, edit)),
  );
  const canonical = reparse(note, rewritten, session, path);
  const comments = edits.flatMap(({ base, edited }) =>
    edited.comments.filter((comment) => !base.comments.includes(comment)),
  );
  const text = addComments(
    writeNote(
      canonical,
      joinChanges(edits, (edit) => overrideChanges(canonical, edit, session.options)),
    ),
    comments,
  );
  const result = reparse(note, text, session, path);
  const fault = edits
    .flatMap(({ target }) => render(result, target, session.options, loaded.assets.length > 0).diagnostics)
    .find(({ severity }) => severity === "error");
  if (fault) throw new RenderError(finding("cannot-absorb.note-refused", { reason: fault.message }));
  return text;
}

export function assetWithEdits(before: Buffer, edits: readonly Extract<HandEdit, { asset: string }>[]): Buffer {
  const versions = edits.map(({ base, edited }) => {
    const rebased = base.equals(before)
      ? edited.toString("latin1")
      : mergeTexts(base.toString("latin1"), [before.toString("latin1"), edited.toString("latin1")]);
    if (rebased === undefined) throw disagreement(edits);
    return rebased;
  });
  const merged =
    before.includes(0) && unique(versions).length > 1 ? undefined : mergeTexts(before.toString("latin1"), versions);
  if (merged === undefined) throw disagreement(edits);
  return Buffer.from(merged, "latin1");
}
