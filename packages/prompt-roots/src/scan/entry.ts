import { hashData, sha256 } from "@ws/repo";
import { hashChunks, hashParts, isChunked, normalise, type Parts } from "./fingerprint.js";

/** What a baseline records of one root. */
export interface Entry {
  /** SHA-256 of the normalised content, or one of `NO_CONTENT`. */
  hash: string;
  /** For a symlink: SHA-256 of `symlink:` and its target. `hash` is then that of the content behind it. */
  link?: string;
  parts?: Parts;
  /** For a file with fences: a hash of the lines outside them, without the blank ones that come and go with regions. */
  prose?: string;
  /** For settings, and for an output of several notes: a hash of each stretch that a note can change by itself. */
  chunks?: string[];
  /** It was read from the committed baseline, which has such a file's pieces and not its hash. `hash` is made from those. */
  byPieces?: true;
  /** For a link to a folder in the project: that folder. */
  to?: string;
  /** Publish has since rewritten some regions, so `parts` is newer than `hash`. */
  partial?: true;
  /** Accepted in the knowledge that a team's build log says otherwise, so that log no longer reports it. */
  overrulesLog?: true;
  /** Seal only: git ignores the file, or it lies outside the project. */
  local?: true;
  /** Seal only: the publisher's hash of the file without its own entries, when it was last clean. */
  foreign?: string;
  /** Seal only: the same for the data and comments alone, which a formatter does not change. */
  foreignData?: string;
  /** Seal only: the publisher wrote this very content, and owns the whole file. */
  owned?: true;
}

export const NO_CONTENT = {
  folder: "folder",
  dangling: "dangling",
  special: "special",
  unreadable: "unreadable",
  tooLarge: "too-many-files",
} as const;

/** `known` spares the hashing of parts when nothing changed. */
export function entryOf(path: string, bytes: Buffer, known?: Entry): Entry {
  const normalised = normalise(path, bytes);
  const hash = sha256(normalised);
  if (known?.hash === hash && known.parts && !known.partial && !hasFences(known) && !isChunked(path, normalised))
    return { hash, parts: known.parts };
  return { hash, ...hashParts(normalised), ...hashChunks(path, normalised) };
}

/** The parts as the committed baseline has them for a file with fences. */
export function looseParts({ parts, prose, byPieces }: Entry): Parts | undefined {
  if (byPieces) return parts;
  return parts && prose !== undefined ? { ...parts, text: prose } : undefined;
}

/** Stands for a file whose pieces alone are on record. Undefined for any other. */
export function hashOfPieces(entry: Entry): string | undefined {
  const pieces = entry.chunks ?? looseParts(entry);
  return pieces && hashData(pieces);
}

export function sameHash(a: Entry | undefined, b: Entry | undefined): boolean {
  if (!a || !b || a.hash === b.hash) return a?.hash === b?.hash;
  return (a.byPieces === true && a.hash === hashOfPieces(b)) || (b.byPieces === true && b.hash === hashOfPieces(a));
}

export function sameContent(a: Entry | undefined, b: Entry | undefined): boolean {
  return sameHash(a, b) && a?.link === b?.link;
}

export function hashLinkText(target: string): string {
  return sha256(`symlink:${target}`);
}

export function hasFences(entry: Entry): boolean {
  return Object.keys(entry.parts ?? {}).some((part) => part.startsWith("#"));
}

/** An entry without what it says of its path. */
export function contentOf({ hash, parts, prose, chunks, byPieces, partial }: Entry): Entry {
  return { hash, parts, prose, chunks, byPieces, partial };
}
