import { stableJson } from "../data/values.js";
import { withLineEndings } from "./line-ends.js";

let crypto: typeof import("node:crypto") | undefined;

export function sha256(content: string | Uint8Array): string {
  // Loaded on first use: the small entries that a start-up hook imports seldom hash anything.
  crypto ??= process.getBuiltinModule("node:crypto");
  return crypto.hash("sha256", content);
}

export function isSha256(value: unknown): value is string {
  return typeof value === "string" && /^[0-9a-f]{64}$/.test(value);
}

/** Text hashes the same with either line end, so that a CRLF checkout is no change. */
export function hashContent(bytes: Buffer): string {
  return sha256(withLineEndings(bytes, false));
}

export function hashData(value: unknown): string {
  return sha256(stableJson(value));
}
