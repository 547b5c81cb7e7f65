import type { Dirent, Stats } from "node:fs";
import { decodeText } from "@ws/appdata";

// An `import` of node:fs makes Node load its stream and promise halves too, which every start would pay for.
export const fs = process.getBuiltinModule("node:fs");

const MAX_SETTINGS_BYTES = 64 * 1024 * 1024;

export function attempt<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export function stat(path: string): Stats | undefined {
  return attempt(() => fs.statSync(path, { throwIfNoEntry: false }));
}

export function listFolder(path: string): Dirent[] {
  return attempt(() => fs.readdirSync(path, { withFileTypes: true })) ?? [];
}

/** Up to `limit` bytes of a regular file. A FIFO or a device, which could block a start, reads as absent. */
export function readStart(path: string, limit = MAX_SETTINGS_BYTES): Buffer | undefined {
  const stats = stat(path);
  if (!stats?.isFile()) return undefined;
  return attempt(() => {
    const descriptor = fs.openSync(path, fs.constants.O_RDONLY | fs.constants.O_NONBLOCK);
    try {
      const buffer = Buffer.allocUnsafe(Math.min(stats.size, limit));
      return buffer.subarray(0, fs.readSync(descriptor, buffer));
    } finally {
      fs.closeSync(descriptor);
    }
  });
}

/** Lenient, since nothing read here is written back: a stray byte, or a character cut by the limit, loses no more. */
export function readText(path: string, limit?: number): string | undefined {
  const bytes = readStart(path, limit);
  return bytes && (decodeText(bytes)?.text ?? bytes.toString().replace(/^\uFEFF/, ""));
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function parseObject(text: string | undefined): Record<string, unknown> | undefined {
  const value: unknown = text === undefined ? undefined : attempt(() => JSON.parse(text));
  return isObject(value) ? value : undefined;
}

/** Blanks out comments, keeping every position. */
export function withoutComments(json: string): string {
  return json.replace(/"(?:[^"\\\n]|\\.)*"?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g, (token) =>
    token.startsWith('"') ? token : token.replace(/[^\n]/g, " "),
  );
}
