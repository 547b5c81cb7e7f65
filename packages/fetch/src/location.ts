import { isAbsolute } from "node:path";

/** A URL, or git's `host:path`. One letter before the colon is a Windows drive. */
export function isRemote(source: string): boolean {
  return /^[^/\\:]{2,}:/.test(source);
}

/** Whether a resolved source is a path on this machine. */
export function isLocal(source: string): boolean {
  return isAbsolute(source);
}
