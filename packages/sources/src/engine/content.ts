import { hasCrlf, hashContent, sha256 } from "@ws/repo";

const MAX_TEXT_BYTES = 16 * 1024 * 1024;

/** Whether content is merged by lines. UTF-16 holds NUL bytes, so it is compared whole, as git does. */
export function isText(content: Buffer): boolean {
  return content.length <= MAX_TEXT_BYTES && !content.includes(0);
}

export function isCrlfText(content: Buffer): boolean {
  return isText(content) && hasCrlf(content);
}

/** The hash in a template's record. Line ends count only in what is too large to merge. */
export function hashFile(content: Buffer): string {
  return isText(content) ? hashContent(content) : sha256(content);
}
