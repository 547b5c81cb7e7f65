/** The encodings that can be told apart without guessing. UTF-16 always has a byte order mark. */
export type TextEncoding = "utf8" | "utf8-bom" | "utf16le" | "utf16be";

/** A file's text, without its byte order mark, and how it was stored. */
export interface DecodedText {
  text: string;
  encoding: TextEncoding;
}

const BOM = "\uFEFF";
const LABELS = { utf8: "utf-8", "utf8-bom": "utf-8", utf16le: "utf-16le", utf16be: "utf-16be" };

/** Decodes without loss, or returns `undefined`: for invalid UTF-8 or UTF-16, and for anything that holds a NUL. */
export function decodeText(bytes: Uint8Array): DecodedText | undefined {
  const encoding = encodingOf(bytes);
  try {
    const text = new TextDecoder(LABELS[encoding], { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : { text, encoding };
  } catch {
    return undefined;
  }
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

function encodingOf(bytes: Uint8Array): TextEncoding {
  if (bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf) return "utf8-bom";
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf16be";
  return "utf8";
}
