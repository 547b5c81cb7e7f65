import type { Target } from "@ws/harnesses";
import { getAt, isMap, type Fields } from "@ws/repo";
import type { Note } from "../../note/types.js";
import { findNeededKey } from "./needs.js";

// A harness's editor may keep its servers in a file, and in a dialect, of its own.

/** Under a target's block of native keys, it holds those that are for the editor's file alone. */
export const EDITOR_KEY = "editor";

const editors = new WeakMap<Target, Target>();

/** The target as its editor has it. */
export function editorOf(target: Target): Target | undefined {
  const mcp = target.kinds.mcp?.editorFile;
  if (mcp && !editors.has(target))
    editors.set(target, { ...target, label: `${target.label} in the editor`, kinds: { mcp } });
  return editors.get(target);
}

function editorKeys(note: Note, { id }: Target): Fields {
  const keys = getAt(note.fields.native, [id, EDITOR_KEY]);
  return isMap(keys) ? keys : {};
}

/** The note with the editor's keys in the place of the harness's overrides. */
export function forEditor(note: Note, target: Target): Note {
  return { ...note, overrides: {}, fields: { ...note.fields, native: { [target.id]: editorKeys(note, target) } } };
}

/** A key that the server needs, and that only the editor's file has. */
export function findEditorNeed(note: Note, target: Target): string | undefined {
  const spec = target.kinds.mcp?.editorFile;
  return spec && findNeededKey(spec, editorKeys(note, target));
}
