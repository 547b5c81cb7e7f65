import { sha256, splitAtSources, toLf } from "@ws/repo";
import type { FileRecord } from "./manifest.js";

// How ws knows its own text again: exactly by its hash, and after a formatter by its gist.

export type Stamp = Pick<FileRecord, "hash" | "gist" | "pieces">;

/** White space, and the punctuation that formatters add, drop or exchange. */
const STYLE_BYTES = new Uint8Array(256);
for (const byte of Buffer.from(" \t\r\n*_-+\\|:'\"`,;()[]{}<>#=~")) STYLE_BYTES[byte] = 1;

const SHORT = 16;
const [SPACE, DOT] = [0x20, 0x2e];
const isDigit = (byte = 0): boolean => byte >= 0x30 && byte <= 0x39;

/** A hash of the words alone. Texts with one gist may still differ in meaning, so it never stands in for a comparison. */
export function gistOf(bytes: Buffer): string {
  const kept = Buffer.allocUnsafe(bytes.length);
  let length = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at] as number;
    if (STYLE_BYTES[byte]) continue;
    // The number of a list's item is style too. It is known by the dot and the space after it, as lines can be rewrapped.
    if (byte === DOT && (bytes[at + 1] ?? 0) <= SPACE) for (let back = at - 1; isDigit(bytes[back]); back--) length--;
    kept[length++] = byte;
  }
  return sha256(kept.subarray(0, length)).slice(0, SHORT);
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

export function hasGistOf(stamp: Stamp, sample: Sample): boolean {
  return stamp.gist !== undefined && stamp.gist === (stampLike(stamp, sample).gist ?? gistOf(sample.bytes));
}
