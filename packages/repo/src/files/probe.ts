import type { Dirent, Stats } from "node:fs";
import { orNothing } from "../findings/errors.js";
import { LIMITS } from "../findings/limits.js";
import { decodeLeniently } from "./decode.js";

// An `import` of node:fs makes Node load its stream and promise halves too, which a start-up hook would pay for.
const fs = process.getBuiltinModule("node:fs");

export function statOrNothing(path: string): Stats | undefined {
  return orNothing(() => fs.statSync(path, { throwIfNoEntry: false }));
}

export function lstatOrNothing(path: string): Stats | undefined {
  return orNothing(() => fs.lstatSync(path, { throwIfNoEntry: false }));
}

export function realPathOrNothing(path: string): string | undefined {
  return orNothing(() => fs.realpathSync(path));
}

/** A folder that cannot be listed holds nothing. */
export function listFolder(path: string): Dirent[] {
  return orNothing(() => fs.readdirSync(path, { withFileTypes: true })) ?? [];
}

/** Up to `limit` bytes of a regular file. A FIFO or a device, which could block a start, reads as absent. */
export function readStart(path: string, limit: number = LIMITS.fileBytes): Buffer | undefined {
  const stats = statOrNothing(path);
  if (!stats?.isFile()) return undefined;
  return orNothing(() => {
    const descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    try {
      const buffer = Buffer.allocUnsafe(Math.min(stats.size, limit));
      return buffer.subarray(0, fs.readSync(descriptor, buffer));
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/** Lenient, for text that is never written back: a stray byte, or a character cut by the limit, loses no more. */
export function peekText(path: string, limit?: number): string | undefined {
  const bytes = readStart(path, limit);
  return bytes && decodeLeniently(bytes);
}

/** Whether a name from a listing was not UTF-8, so that nothing can be opened under it. */
export function hasBrokenName(folder: string, name: string): boolean {
  return name.includes("\ufffd") && !lstatOrNothing(`${folder}/${name}`);
}

/** An absolute path with its links resolved, as far as it exists. */
export function realPathSoFar(path: string): string {
  const { basename, dirname, join } = process.getBuiltinModule("node:path");
  // Asking first spares an error, which costs more.
  const real = statOrNothing(path) && realPathOrNothing(path);
  return real ?? (dirname(path) === path ? path : join(realPathSoFar(dirname(path)), basename(path)));
}
