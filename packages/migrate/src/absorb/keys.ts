import type { FieldName, NoteFields, Target } from "@ws/harnesses";
import type { Note, NoteChange, RenderOptions } from "@ws/overrides-render";
import { asList, fieldOfKey, keyOf, overrideBlockPath, render, renderedKeys } from "@ws/overrides-render/internal";
import { READERS } from "@ws/readers";
import { getAt, isMap, listOf, own, pick, sameData, unique, type Fields } from "@ws/repo";
import type { HandEdit } from "./edits.js";

type KeyEdit = Extract<HandEdit, { target: Target }>;

function changedKeys(before: Fields, after: Fields): string[] {
  return unique([...Object.keys(before), ...Object.keys(after)]).filter(
    (key) => !sameData(own(before, key), own(after, key)),
  );
}

/** A harness may lack some of a note's tools, so a list takes what was added and removed, not the harness's whole list. */
function withDifference(inNote: unknown, before: unknown, after: unknown): unknown {
  if (Array.isArray(inNote) && Array.isArray(before) && Array.isArray(after) && !sameData(inNote, before))
    return [
      ...listOf(inNote).filter((item) => after.includes(item) || !before.includes(item)),
      ...listOf(after).filter((item) => !before.includes(item) && !inNote.includes(item)),
    ];
  if (!isMap(inNote) || !isMap(before) || !isMap(after)) return after;
  const changed = changedKeys(before, after);
  return {
    ...pick(inNote, (key) => !changed.includes(key) || key in after),
    ...pick(after, (key) => changed.includes(key)),
  };
}

/** The changes to a note's canonical fields. A key that an override sets is left to that override. */
export function fieldChanges(note: Note, { target, base, edited }: KeyEdit): NoteChange[] {
  const overridden = Object.keys(own(note.overrides, target.id) ?? {}).map((key) => key.split(".")[0]);
  const keys = {
    ...pick(edited.keys, (key) => !overridden.includes(key)),
    ...pick(base.keys, (key) => overridden.includes(key)),
  };
  const [before, after] = [base.keys, keys].map((version) => ({
    ...READERS[note.kind].fieldsIn(target, version),
  })) as [Fields, Fields];
  return changedKeys(before, after).map((field) => {
    const written = Object.keys(note.frontmatter).find((key) => fieldOfKey(key, note.stem)?.name === field);
    return {
      path: [written ?? keyOf(field as FieldName, note.stem)],
      value: withDifference(getAt(note.fields, [field]), before[field], after[field]),
    };
  });
}

/** The overrides for the edited keys that the canonical fields do not give this harness. */
export function overrideChanges(
  note: Note,
  { target, base, edited, note: { assets } }: KeyEdit,
  options: RenderOptions,
): NoteChange[] {
  const rendering = render(note, target, options, assets.length > 0);
  const rendered = renderedKeys(rendering);
  const limit = rendering.document?.spec.toolLimit?.key;
  const fieldsOf = (keys: Fields): NoteFields => READERS[note.kind].fieldsIn(target, keys);
  const isCarried = (key: string): boolean => {
    const [mine, theirs] = [own(rendered, key), own(edited.keys, key)];
    if (key === limit && !isMap(theirs)) return sameData(asList(mine).sort(), asList(theirs).sort());
    // ws may spell the value in its own way, as with a command that stands aside for another harness.
    const isField = !sameData(fieldsOf(edited.keys), fieldsOf({ ...edited.keys, [key]: own(base.keys, key) }));
    return (
      sameData(mine, theirs) ||
      (key !== limit && isField && sameData(fieldsOf(edited.keys), fieldsOf({ ...edited.keys, [key]: mine })))
    );
  };
  const block = overrideBlockPath({ note, target, options });
  return changedKeys(base.keys, edited.keys)
    .filter((key) => !isCarried(key))
    .map((key) => {
      const bare = renderedKeys(render({ ...note, overrides: {} }, target, options, assets.length > 0));
      const value = own(edited.keys, key);
      if (sameData(own(bare, key), value)) return { path: [...block, key], value: undefined };
      return { path: [...block, key], value: overrideFor(own(bare, key), value) };
    });
}

/** Maps merge, so an override holds just what differs, and `null` for what is to go. */
function overrideFor(rendered: unknown, wanted: unknown): unknown {
  if (!isMap(rendered) || !isMap(wanted)) return wanted ?? null;
  return Object.fromEntries(
    changedKeys(rendered, wanted).map((key) => [key, overrideFor(own(rendered, key), own(wanted, key))]),
  );
}
