import type { Note } from "@ws/overrides-render";
import { namesOf } from "@ws/overrides-render/internal";
import { globTest } from "../paths/globs.js";

/** Whether a glob over kind folder and name, such as `skills/python-*`, covers a note. */
export function matchesNote(glob: string, note: Pick<Note, "kind" | "id" | "name">): boolean {
  return namesOf(note).some(globTest([glob]));
}
