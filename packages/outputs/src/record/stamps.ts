import { sha256, splitAtSources, toLf } from "@ws/repo";
import type { FileRecord } from "./types.js";

// How ws knows its own text again: exactly by its hash, and after a formatter by its gist.

export type Stamp = Pick<FileRecord, "hash" | "gist" | "pieces">;

/** White space, and the punctuation that formatters add, drop or exchange. */
const STYLE_BYTES = new Uint8Array(256);
for (const byte of Buffer.from(" \t\r\n*_-+\\|:'\"`,;()[]{}<>#=~")) STYLE_BYTES[byte] = 1;

const SHORT = 16;
const NUMBER_AT_END = /\d(?<!\d\d)\d*\.(?![^\0- ])/g;

/** Appends the bytes between two offsets to the `length` that are `kept`, less those of style. Gives the new length. */
function copyWords(bytes: Buffer, from: number, to: number, kept: Buffer, length: number): number {
  let end = length;
  for (let at = from; at < to; at++) {
    const byte = bytes[at] as number;
    // A branch here would be guessed wrongly at every word.
    kept[end] = byte;
    end += 1 - (STYLE_BYTES[byte] as number);
  }
  return end;
}

function startsLine(bytes: Buffer, at: number): boolean {
  return /^[\s>*+-]*$/.test(bytes.toString("latin1", bytes.lastIndexOf(0x0a, at) + 1, at));
}

/**
 * A hash of the words, followed by one of the numbers that end a sentence. Texts with one gist may still differ in
 * meaning, so it only says where parsing is worth it. Records before version 4 have the first half alone.
 */
export function gistOf(bytes: Buffer): string {
  const kept = Buffer.allocUnsafe(bytes.length);
  let [length, from, numbers] = [0, 0, ""];
  for (const { 0: number, index } of bytes.toString("latin1").matchAll(NUMBER_AT_END)) {
    length = copyWords(bytes, from, index, kept, length);
    from = index + number.length - 1;
    // The number of a list's item is style.
    if (!startsLine(bytes, index)) numbers += number;
  }
  length = copyWords(bytes, from, bytes.length, kept, length);
  return sha256(kept.subarray(0, length)).slice(0, SHORT) + sha256(numbers).slice(0, SHORT / 2);
}

export function hasSameWords(a: Buffer, b: Buffer): boolean {
  return gistOf(a).startsWith(gistOf(b).slice(0, SHORT));
}

export function isWholeGist(gist: string | undefined): boolean {
  return gist !== undefined && gist.length > SHORT;
}

function piecesOf(bytes: Buffer): string[] {
  return splitAtSources(toLf(bytes.toString())).map(
    (piece) => `${sha256(piece).slice(0, 2 * SHORT)} ${gistOf(Buffer.from(piece))}`,
  );
}

export function stampFromPieces(pieces: string[]): Stamp {
  const column = (index: number): string => sha256(pieces.map((piece) => piece.split(" ")[index]).join());
  return { hash: column(0), gist: column(1), pieces };
}

/** An output of several notes is stamped piece by piece, so that edits to two of them change different lines of the record. */
export function stampInPieces(bytes: Buffer): Stamp {
  return stampFromPieces(piecesOf(bytes));
}

/** A text, with its hash worked out as a record of either sort needs it. */
export interface Sample {
  bytes: Buffer;
  hash: string;
}

function stampLike({ pieces }: Stamp, { bytes, hash }: Sample): Stamp {
  return pieces ? stampInPieces(bytes) : { hash };
}

export function isStampOf(stamp: Stamp, sample: Sample): boolean {
  return stamp.hash === stampLike(stamp, sample).hash;
}

export function hasGistOf({ gist, pieces }: Stamp, { bytes }: Sample): boolean {
  if (!pieces) return gist !== undefined && gistOf(bytes).startsWith(gist);
  const [known, found] = [pieces, piecesOf(bytes)].map((all) => all.map((piece) => piece.split(" ")[1] ?? ""));
  return known?.length === found?.length && (known ?? []).every((one, index) => found?.[index]?.startsWith(one));
}
