/** Content with a NUL byte, UTF-16 included, is not text to git either, and keeps its bytes. */
export function hasCrlf(content: Buffer): boolean {
  return content.includes(0x0d) && content.includes("\r\n") && !content.includes(0);
}

export function withLineEndings(content: Buffer, crlf: boolean): Buffer {
  if (crlf ? content.includes(0) : !hasCrlf(content)) return content;
  // Latin-1 maps bytes to characters one to one, whatever the real encoding.
  return Buffer.from(content.toString("latin1").replace(/(?<!\r)\r*\n/g, crlf ? "\r\n" : "\n"), "latin1");
}
