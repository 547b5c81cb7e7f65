import { hashContent } from "@ws/repo";
import type { Part } from "./editors/editor.js";
import type { Origin } from "./record/manifest.js";

/** A file that ws is to own whole. */
export interface FileOutput extends Origin {
  path: string;
  bytes: Buffer;
  hash: string;
  /** Set for a copied file, whose bytes and run bits are kept exactly. */
  mode?: number;
}

/** A region or entry that ws is to own in a file that it shares with people. */
export interface PartOutput extends Origin, Part {
  file: string;
}

export interface Wanted {
  files: FileOutput[];
  parts: PartOutput[];
}

export function textFile(path: string, text: string, from: Origin): FileOutput {
  // Encoding `text` itself would flatten it, and each of several outputs would then keep its own copy of one body.
  const bytes = Buffer.from(` ${text}`).subarray(1);
  return { path, bytes, hash: hashContent(bytes), ...from };
}
