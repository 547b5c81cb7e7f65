import { sha256 } from "@ws/repo";
import { hashParts, normalise, type Parts } from "./fingerprint.js";

/** What a baseline records of one root. */
export interface Entry {
  /** SHA-256 of the normalised content, or one of `NO_CONTENT`. */
  hash: string;
  /** For a symlink: SHA-256 of `symlink:` and its target. `hash` is then that of the content behind it. */
  link?: string;
  parts?: Parts;
  /** Publish has since rewritten some regions, so `parts` is newer than `hash`. */
  partial?: true;
  /** Accepted in the knowledge that a team's build log says otherwise, so that log no longer reports it. */
  overrulesLog?: true;
  /** Seal only: git ignores the file, or it lies outside the project. */
  local?: true;
  /** Seal only: the publisher's hash of the file without its own entries, when it was last clean. */
  foreign?: string;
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
  const parts = known?.hash === hash && !known.partial ? known.parts : hashParts(normalised);
  return parts ? { hash, parts } : { hash };
}

export function sameContent(a: Entry | undefined, b: Entry | undefined): boolean {
  return a?.hash === b?.hash && a?.link === b?.link;
}

export function hashLinkText(target: string): string {
  return sha256(`symlink:${target}`);
}
