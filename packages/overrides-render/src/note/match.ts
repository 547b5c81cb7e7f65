import { globTest } from "../paths/globs.js";
import { namesOf } from "./identity.js";
import type { Note } from "./types.js";

/** Whether a glob over kind folder and name, such as `skills/python-*`, covers a note. */
export function matchesNote(glob: string, note: Pick<Note, "kind" | "id" | "name">): boolean {
  return namesOf(note).some(globTest([glob]));
}
