import { hash } from "node:crypto";

/** Most frontmatter ends within so many bytes, and then the rest of a file need not be decoded. */
export const USUAL_HEAD_BYTES = 1024;

export function sha256(data: string | Uint8Array): string {
  return hash("sha256", data);
}

export function isSha256(value: unknown): value is string {
  return typeof value === "string" && /^[0-9a-f]{64}$/.test(value);
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Code-unit order: the same on every machine, whatever its locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

export function asBuffer(bytes: Uint8Array): Buffer {
  return Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function isUtf16(bytes: Buffer): boolean {
  return (bytes[0] === 0xff && bytes[1] === 0xfe) || (bytes[0] === 0xfe && bytes[1] === 0xff);
}

/** Never refuses: a file with bad bytes in it still steers an agent. Drops a byte-order mark. */
export function decodeLeniently(bytes: Buffer): string {
  if (!isUtf16(bytes))
    return bytes.toString("utf8", bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? 3 : 0);
  const units = Buffer.from(bytes.subarray(2, bytes.length - (bytes.length % 2)));
  return (bytes[0] === 0xfe ? units.swap16() : units).toString("utf16le");
}

/** True for `folder` itself and anything below it. Both are relative POSIX paths. */
export function isWithin(path: string, folder: string): boolean {
  return path.startsWith(folder) && (path.length === folder.length || path[folder.length] === "/");
}

/** Outermost first. */
export function foldersAbove(path: string): string[] {
  return Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index));
}

/** True for a relative POSIX path that stays inside the folder it starts from. */
export function isPlainPath(path: string): boolean {
  const escapes = process.platform === "win32" ? /[\\:\0]/ : /\0/;
  return !/(?:^|\/)\.{0,2}(?:\/|$)/.test(path) && !escapes.test(path);
}
