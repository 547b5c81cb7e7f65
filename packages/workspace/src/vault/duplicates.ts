import type { Note } from "@ws/overrides-render";
import { KIND_DEFINITIONS } from "@ws/overrides-render/internal";
import { finding, foldCase, groupBy, uniqueBy, type Diagnostic } from "@ws/repo";

function reachOneTarget(a: Note, b: Note): boolean {
  return !a.targets || !b.targets || a.targets.some((id) => b.targets?.includes(id));
}

function clashesBy(notes: readonly Note[], nameOf: (note: Note) => string): { pair: string; found: Diagnostic }[] {
  const groups = [...groupBy(notes, (note) => `${note.kind} ${foldCase(nameOf(note))}`).values()];
  return groups.flatMap(([first, ...others]) =>
    others
      .filter((other) => foldCase(first.id) === foldCase(other.id) || reachOneTarget(first, other))
      .map((other) => {
        return {
          pair: `${first.path} ${other.path}`,
          found: finding(
            "duplicate-name.notes",
            { path: first.path, otherPath: other.path, kind: first.kind, name: nameOf(first) },
            { file: other.path },
          ),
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
