import { decodeText, type TextEncoding } from "@ws/appdata";
import { RenderError } from "../findings/errors.js";

export function decode(bytes: Uint8Array): { text: string; encoding: TextEncoding } {
  const decoded = decodeText(bytes);
  if (decoded) return decoded;
  throw new RenderError(
    "invalid-encoding",
    "This is not UTF-8 text, nor UTF-16 with a byte-order mark. Save it as UTF-8.",
  );
}

/** Most frontmatter ends within so many bytes, and then the rest of a file need not be decoded. */
export const USUAL_HEAD_BYTES = 1024;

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
