import type { Note } from "@ws/overrides-render";
import { KIND_DEFINITIONS } from "@ws/overrides-render/internal";
import { diagnostic, foldCase, groupBy, uniqueBy, type Diagnostic } from "@ws/repo";

function reachOneTarget(a: Note, b: Note): boolean {
  return !a.targets || !b.targets || a.targets.some((id) => b.targets?.includes(id));
}

function clashesBy(notes: readonly Note[], nameOf: (note: Note) => string): { pair: string; found: Diagnostic }[] {
  const groups = [...groupBy(notes, (note) => `${note.kind} ${foldCase(nameOf(note))}`).values()];
  return groups.flatMap(([first, ...others]) =>
    others
      .filter((other) => foldCase(first.id) === foldCase(other.id) || reachOneTarget(first, other))
      .map((other) => {
        const message = `${first.path} and ${other.path} are both the ${first.kind} "${nameOf(first)}". Rename one.`;
        return {
          pair: `${first.path} ${other.path}`,
          found: diagnostic("error", "duplicate-name", message, { file: other.path }),
        };
      }),
  );
}

/** Two notes with one name would overwrite or hide each other, on some file system or in some harness. */
export function findDuplicates(notes: readonly Note[]): Diagnostic[] {
  const named = notes.filter(({ kind }) => KIND_DEFINITIONS[kind].isKnownByName);
  const clashes = [...clashesBy(notes, ({ id }) => id), ...clashesBy(named, ({ name }) => name)];
  return uniqueBy(clashes, ({ pair }) => pair).map(({ found }) => found);
}
