import { decodeText, encodeText, type TextEncoding } from "@ws/appdata";
import { finding } from "../findings/diagnostics.js";
import { RenderError } from "../findings/errors.js";

export function decode(bytes: Uint8Array): { text: string; encoding: TextEncoding } {
  const decoded = decodeText(bytes);
  if (decoded) return decoded;
  throw new RenderError(finding("invalid-encoding.text"));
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
  const utf16 = bytes[0] === 0xfe ? "utf-16be" : "utf-16le";
  return new TextDecoder(isUtf16(bytes) ? utf16 : "utf-8").decode(bytes);
}

/** `text` in the encoding of the file that it replaces. */
export function encodeLike(text: string, original: Uint8Array | undefined): Buffer {
  return original ? encodeText(text, decode(original).encoding) : Buffer.from(text);
}
