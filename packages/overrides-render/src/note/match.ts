import { globTest } from "../paths/globs.js";
import { qualifiedName } from "./identity.js";
import type { Note } from "./types.js";

/** Whether a glob over kind folder and name, such as `skills/python-*`, covers a note. */
export function matchesNote(glob: string, note: Pick<Note, "kind" | "id" | "name">): boolean {
  return [qualifiedName(note), qualifiedName({ ...note, id: note.name })].some(globTest([glob]));
}
