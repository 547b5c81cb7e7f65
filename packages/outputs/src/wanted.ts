import { posix } from "node:path";
import { folderOf, hashContent, type Tree } from "@ws/repo";
import type { Part } from "./editors/editor.js";
import type { Origin } from "./record/types.js";

/** A file that ws is to own whole. */
export interface FileOutput extends Origin {
  path: string;
  bytes: Buffer;
  hash: string;
  /** Set for a copied file, whose bytes and run bits are kept exactly. */
  mode?: number;
  /** The file beside a skill that it is made from. */
  source?: string;
}

/** A region or entry that ws is to own in a file that it shares with people. */
export interface PartOutput extends Origin, Part {
  file: string;
  /** For an imported entry that keeps its own spelling: the hash of what its note gives. */
  standsFor?: string;
}

/** A symbolic link that ws is to own. */
export interface LinkOutput extends Origin {
  path: string;
  /** What it points to, from its own folder. */
  link: string;
}

export interface Wanted {
  files: FileOutput[];
  parts: PartOutput[];
  links: LinkOutput[];
}

export function textFile(path: string, text: string, from: Origin): FileOutput {
  // Encoding `text` itself would flatten it, and each of several outputs would then keep its own copy of one body.
  const bytes = Buffer.from(` ${text}`).subarray(1);
  return { path, bytes, hash: hashContent(bytes), ...from };
}

/** A relative link from `path` to `target`, which holds wherever the links above the two lead. */
export function linkTo(tree: Tree, path: string, target: string, from: Origin): LinkOutput {
  const [folder, real] = [tree.real(folderOf(path)) ?? folderOf(path), tree.real(target) ?? target];
  return { path, link: posix.relative(`/${folder}`, `/${real}`), ...from };
}

/** The path of every output, with where it comes from. */
export function placesWanted({ files, parts, links }: Wanted): (Origin & { path: string })[] {
  return [...files, ...links, ...parts.map((part) => ({ ...part, path: part.file }))];
}
