import { posix } from "node:path";
import { qualifiedName } from "@ws/overrides-render/internal";
import type { MirroredNote } from "@ws/readers";
import { didYouMean, finding, foldCase, refusal, type Disk, type Result } from "@ws/repo";
import { SKILL_FILE, listNotes, type NoteFiles } from "@ws/workspace";

export type FoundNote = { path: string; files: NoteFiles } | { path: string; mirrored: MirroredNote };

/** Finds a note by its path from the root, by its kind's folder and name, or by its name alone. */
export function findNote(
  disk: Disk,
  vault: string,
  mirrored: readonly MirroredNote[],
  query: string,
): Result<{ found: FoundNote }> {
  const shorten = (path: string): string => foldCase(path.replace(SKILL_FILE, "").replace(/\.md$|\/$/i, ""));
  const wanted = shorten(query.replaceAll("\\", "/"));
  // Faults elsewhere in the vault are for a publish to report.
  const notes = [
    ...listNotes(disk, vault).notes.map((files) => ({ path: files.path, files, names: [files.path] })),
    ...mirrored.map((one) => ({
      path: one.note.path ?? "",
      mirrored: one,
      names: [qualifiedName(one.note), ...one.originals.map(({ path }) => path)],
    })),
  ];
  const exact = notes.filter(({ path }) => path === query);
  const [found, ...others] =
    exact.length > 0
      ? exact
      : notes.filter(({ names }) => names.some((name) => `/${shorten(name)}`.endsWith(`/${wanted}`)));
  if (found && others.length === 0) return { ok: true, found, diagnostics: [] };
  if (found) return refusal(finding("ambiguous-note", { query, names: [found, ...others].map(({ path }) => path) }));
  const hint = didYouMean(
    posix.basename(wanted),
    notes.map(({ names: [name = ""] }) => posix.basename(shorten(name))),
  );
  return refusal(finding("no-such-note.query", { query, vault, hasMirrored: mirrored.length > 0, hint }));
}
