import { placesWanted, type FileOutput, type PartOutput, type Wanted } from "@ws/outputs";
import type { MirroredNote } from "@ws/readers";
import { childPath, finding, folderOf, groupBy, hashContent, isAmong, trimLines, type Diagnostic } from "@ws/repo";
import { SKILL_FILE, type Session } from "@ws/workspace";

/** A test for the paths that are mirrored files, or lie in a mirrored skill. Not even `force` writes to one. */
export function mirroredPlaceTest(
  { base, mirror }: Session,
  notes: readonly MirroredNote[],
): (path: string) => boolean {
  if (!mirror) return () => false;
  const places = new Set(
    notes.flatMap(({ note, originals }) =>
      originals.map(({ path }) => (note.kind === "skill" && SKILL_FILE.test(path) ? folderOf(path) : path)),
    ),
  );
  return (path) => {
    const real = base().real(path) ?? path;
    return isAmong(places, real) || (base().kindOf(path) === "file" && mirror.has(path));
  };
}

/** Entries in a settings file are all that ws adds to a mirrored one. */
export function findMirrorClashes(
  { files, links, parts }: Wanted,
  isMirrored: (path: string) => boolean,
): Diagnostic[] {
  return placesWanted({ files, links, parts: parts.filter(({ type }) => type === "region") })
    .filter(({ path }) => isMirrored(path))
    .map(({ path, note }) => {
      return finding("output-collision.mirrored", { path }, { file: note });
    });
}

/** The hashes of the mirrored files that these outputs are copies of. An edit to any other needs no publish. */
export function hashCopiedOriginals(
  notes: readonly MirroredNote[],
  { files, parts }: Pick<Wanted, "files" | "parts">,
): Record<string, string> {
  const outputs = notes.length > 0 ? [...files, ...parts] : [];
  const byNote = groupBy(
    outputs.flatMap((output) => (output.notes ?? [output.note]).map((note) => ({ note, output }))),
    ({ note }) => note,
  );
  const hashes = notes.flatMap(({ note, assets, originals: [original] }) => {
    const own = (byNote.get(note.path ?? "") ?? []).map(({ output }) => output);
    const holdsText = (output: FileOutput | PartOutput): boolean =>
      note.kind === "rule"
        ? String("bytes" in output ? output.bytes : output.value).includes(trimLines(note.body))
        : "bytes" in output;
    if (!original || original.entryHash !== undefined || !own.some(holdsText)) return [];
    const copied = assets.filter(({ hash }) => own.some((output) => "hash" in output && output.hash === hash));
    return [
      [original.path, hashContent(original.bytes)],
      ...copied.map(({ name, hash }) => [childPath(folderOf(original.path), name), hash]),
    ];
  });
  return Object.fromEntries(hashes) as Record<string, string>;
}
