/** The encodings that can be told apart without guessing. UTF-16 always has a byte order mark. */
export type TextEncoding = "utf8" | "utf8-bom" | "utf16le" | "utf16be";

/** A file's text, without its byte order mark, and how it was stored. */
export interface DecodedText {
  text: string;
  encoding: TextEncoding;
}

const BOM = "\uFEFF";

/** Decodes without loss, or returns `undefined`: for invalid UTF-8 or UTF-16, and for anything that holds a NUL. */
export function decodeText(bytes: Uint8Array): DecodedText | undefined {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const encoding = detectEncoding(buffer);
  const text = encoding.startsWith("utf8") ? decodeUtf8(buffer) : decodeUtf16(buffer, encoding);
  if (text === undefined || text.includes("\0")) return undefined;
  return { text: encoding === "utf8" ? text : text.slice(BOM.length), encoding };
}

/** The inverse of `decodeText`: gives back the very bytes that were decoded. */
export function encodeText(text: string, encoding: TextEncoding): Buffer {
  switch (encoding) {
    case "utf8":
      return Buffer.from(text);
    case "utf8-bom":
      return Buffer.from(BOM + text);
    case "utf16le":
      return Buffer.from(BOM + text, "utf16le");
    case "utf16be":
      return Buffer.from(BOM + text, "utf16le").swap16();
    default:
      throw new TypeError(`Expected utf8, utf8-bom, utf16le or utf16be, got ${String(encoding)}.`);
  }
}

function detectEncoding(bytes: Buffer): TextEncoding {
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return "utf8-bom";
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf16be";
  return "utf8";
}

function decodeUtf8(bytes: Buffer): string | undefined {
  return process.getBuiltinModule("node:buffer").isUtf8(bytes) ? bytes.toString() : undefined;
}

function decodeUtf16(bytes: Buffer, encoding: TextEncoding): string | undefined {
  if (bytes.length % 2 !== 0) return undefined;
  const text = (encoding === "utf16be" ? Buffer.from(bytes).swap16() : bytes).toString("utf16le");
  return /\p{Surrogate}/u.test(text) ? undefined : text;
}
