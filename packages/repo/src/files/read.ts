import { closeSync, constants, fstatSync, openSync, readSync, statSync } from "node:fs";
import { sha256 } from "./hash.js";

/** Larger files are hashed as a stream of raw bytes, and not searched, split into parts or sealed. */
export const MAX_CONTENT_BYTES = 16 * 1024 * 1024;

const SMALL_FILE_BYTES = 256 * 1024;
const OPEN_FLAGS = constants.O_RDONLY | (constants.O_NONBLOCK ?? 0);

/** `isBorrowed`: the next read overwrites the bytes. `isGiven`: they are the caller's own. */
export type FileContent = { bytes: Buffer; isBorrowed?: true; isGiven?: true } | { hash: string };

/**
 * Reads a path that the caller has seen to be a regular file, or throws. Should it have become a FIFO since,
 * the open does not wait and nothing is read.
 */
export function readContent(path: string | Buffer, limit: number = MAX_CONTENT_BYTES): FileContent {
  const descriptor = openSync(path, OPEN_FLAGS);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error("not a regular file");
    if (stats.size <= limit) return { bytes: fill(descriptor, Buffer.allocUnsafe(stats.size)) };
    const digest = process.getBuiltinModule("node:crypto").createHash("sha256");
    const chunk = Buffer.allocUnsafe(1024 * 1024);
    for (let left = stats.size; left > 0; left -= chunk.length) digest.update(fill(descriptor, chunk));
    return { hash: digest.digest("hex") };
  } finally {
    closeSync(descriptor);
  }
}

/**
 * A `readContent` for many small files: it allocates nothing and asks for no status, which would cost more than the
 * read. The bytes that it gives last only until its next call. A FIFO fails, since it cannot be read by position.
 * A file of more than `hashedUpTo` bytes is known by its size alone.
 */
export function createReader(): (path: string, hashedUpTo?: number) => FileContent {
  const buffer = Buffer.allocUnsafeSlow(SMALL_FILE_BYTES);
  return (path, hashedUpTo = Infinity) => {
    const descriptor = openSync(path, OPEN_FLAGS);
    try {
      for (let filled = 0, count; filled < SMALL_FILE_BYTES; filled += count) {
        count = readSync(descriptor, buffer, filled, SMALL_FILE_BYTES - filled, filled);
        if (count === 0) return { bytes: buffer.subarray(0, filled), isBorrowed: true };
      }
    } finally {
      closeSync(descriptor);
    }
    const { size } = statSync(path);
    return size > hashedUpTo ? { hash: sha256(`${size} bytes`) } : readContent(path);
  };
}

function fill(descriptor: number, buffer: Buffer): Buffer {
  let filled = 0;
  while (filled < buffer.length) {
    const count = readSync(descriptor, buffer, filled, buffer.length - filled, null);
    if (count === 0) return buffer.subarray(0, filled);
    filled += count;
  }
  return buffer;
}

/** Reads a baseline or a log. Throws when it is missing, no regular file, or over 64 MiB. */
export function readDataFile(path: string): Buffer {
  const limit = 64 * 1024 * 1024;
  const stats = statSync(path);
  if (!stats.isFile()) throw new Error("it is not a regular file");
  const content = stats.size <= limit ? readContent(path, limit) : undefined;
  if (!content || !("bytes" in content)) throw new Error("it is over the limit of 64 MiB");
  return content.bytes;
}
