import { hash } from "node:crypto";
import { stableJson } from "../values.js";

export function sha256(content: string | Uint8Array): string {
  return hash("sha256", content);
}

/** Text hashes the same with either line end, so that a CRLF checkout is not drift. */
export function hashContent(bytes: Buffer): string {
  if (!bytes.includes(0x0d) || bytes.includes(0)) return sha256(bytes);
  return sha256(Buffer.from(bytes.toString("latin1").replace(/(?<!\r)\r+\n/g, "\n"), "latin1"));
}

export function hashData(value: unknown): string {
  return sha256(stableJson(value));
}
