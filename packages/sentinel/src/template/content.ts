import { createHash } from "node:crypto";

// Text is handled as latin1 throughout: it maps bytes to characters one to one, whatever the real encoding.

const MAX_TEXT_BYTES = 16 * 1024 * 1024;

/** Whether content is merged by lines. UTF-16 holds NUL bytes, so it is compared whole, as git does. */
export function isText(content: Buffer): boolean {
  return content.length <= MAX_TEXT_BYTES && !content.includes(0);
}

export function hasCrlf(content: Buffer): boolean {
  return isText(content) && content.includes("\r\n");
}

export function withLineEndings(content: Buffer, crlf: boolean): Buffer {
  if (!isText(content) || (!crlf && !content.includes("\r\n"))) return content;
  return Buffer.from(content.toString("latin1").replace(/(?<!\r)\r*\n/g, crlf ? "\r\n" : "\n"), "latin1");
}

/** Ignores line endings, so that a clone made with `core.autocrlf` has no edits. */
export function hashContent(content: Buffer): string {
  return createHash("sha256").update(withLineEndings(content, false)).digest("hex");
}
