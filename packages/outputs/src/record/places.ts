// A record proves that ws wrote some bytes at one real place. People move folders and put links in, so each record is
// held against where its path leads today.
import {
  finding,
  folderOf,
  isInside,
  isSafePath,
  mapValues,
  once,
  remembered,
  unlessFaulty,
  type Diagnostic,
  type Disk,
} from "@ws/repo";
import { FORMAT_VERSION } from "./manifest.js";
import type { FileRecord, Manifest, PartRecord, Records } from "./types.js";

/** Where the outputs lie, and what is known of the files around them. */
export interface Surroundings {
  disk: Disk;
  /** Whether notes are read from this real path, as it lies in the vault or is mirrored. */
  isInput: (real: string) => boolean;
  /** An earlier version of a file that passes `isWanted`, if one can still be had. */
  findEarlier: (real: string, isWanted: (bytes: Buffer) => boolean) => Buffer | undefined;
}

/** Whether ws wrote the output at `real`, to which `path` leads now. */
export function wasWrittenAt(path: string, real: string, record: Pick<FileRecord, "real">): boolean {
  return (record.real ?? path) === real;
}

/** The record's `real`, which is left out where no link was on the way. */
export function realOnRecord(path: string, real: string): string | undefined {
  return real === path ? undefined : real;
}

export function released(file: string, why: string, severity: "info" | "warning" = "info"): Diagnostic {
  return finding("released-output", { why }, { file, severity });
}

const fileOfNote = (note: string): string => note.replace(/#.*/, "");

/** The records that are still about ws's own files. One that now leads to a person's notes must never be acted on. */
export function withoutDisplaced(
  records: Records,
  { disk, isInput }: Surroundings,
): { records: Records; diagnostics: Diagnostic[] } {
  const diagnostics: Diagnostic[] = [];
  // A link that ws does not follow is reported by the comparison.
  const realOf = remembered((path) => (isSafePath(path) ? unlessFaulty(() => disk.resolve(path)) : undefined) ?? path);

  const written = once(
    () => new Set([...records.files].flatMap(([path, known]) => known.map(({ real = path }) => real))),
  );

  function isOwnNote(real: string, { note }: FileRecord): boolean {
    const place = realOf(fileOfNote(note));
    return isInside(place, real) || (/\/SKILL\.md$/i.test(place) && isInside(real, folderOf(place)));
  }
  function keeps(path: string, real: string, known: readonly FileRecord[], isNote: boolean): boolean {
    const isOwn = known.some((record) => wasWrittenAt(path, real, record)) || written().has(real);
    if (!isNote && (isOwn || !isInput(real))) return true;
    diagnostics.push(released(path, "Through a link, this is now a file of your own"));
    return false;
  }
  const whole = (all: Records["files"], placeOf: (path: string) => string): Records["files"] =>
    new Map(
      [...all].filter(([path, known]) => {
        const real = placeOf(path);
        return keeps(
          path,
          real,
          known,
          known.some((record) => isOwnNote(real, record)),
        );
      }),
    );
  function keepsPart(record: PartRecord): boolean {
    const [real, source] = [realOf(record.file), fileOfNote(record.note)];
    // Entries may well go into the file that their note was read from, but not because a link has joined the two.
    const isJoined = (record.real ?? record.file) !== source && record.file !== source && realOf(source) === real;
    return record.type === "region" || keeps(record.file, real, [record], isJoined);
  }

  const files = whole(records.files, realOf);
  const links = whole(records.links, (path) => unlessFaulty(() => disk.resolveFolderOf(path)) ?? path);
  return { records: { ...records, files, links, parts: records.parts.filter(keepsPart) }, diagnostics };
}

/** Before version 4 a record did not say where a link led, so it is taken to have led where it does now. */
export function withPlaces(manifest: Manifest, disk: Disk): Manifest {
  if ((manifest.version ?? FORMAT_VERSION) >= FORMAT_VERSION) return manifest;
  const placed = <T extends FileRecord>(path: string, record: T): T => {
    const resolve = record.link === undefined ? disk.resolve : disk.resolveFolderOf;
    return { ...record, real: realOnRecord(path, (isSafePath(path) && unlessFaulty(() => resolve(path))) || path) };
  };
  return {
    ...manifest,
    files: mapValues(manifest.files, (record, path) => placed(path, record)),
    parts: mapValues(manifest.parts, (record) => placed(record.file, record)),
  };
}
