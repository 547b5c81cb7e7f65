import { readlinkSync } from "node:fs";
import { absoluteOf, mountOf, type Rooted } from "../files/mounts.js";
import { foldersAbove } from "../files/paths.js";
import { lstatOrNothing } from "../files/probe.js";
import { readContent } from "../files/read.js";
import { finding } from "../findings/diagnostics.js";
import { RenderError } from "../findings/errors.js";

/** A file's bytes, or a symbolic link. */
export type Content = Buffer | { link: string };

export function isLinkContent(content: Content | undefined): content is { link: string } {
  return content !== undefined && "link" in content;
}

/** What stands at a place. A link there is not followed, and a folder is no content. */
export function contentAt(where: Rooted, real: string): Content | undefined {
  const absolute = absoluteOf(where, real);
  const stats = lstatOrNothing(absolute);
  if (stats?.isSymbolicLink()) {
    const link = readlinkSync(absolute);
    return { link: process.platform === "win32" ? link.replaceAll("\\", "/") : link };
  }
  const content = stats?.isFile() ? readContent(absolute, Infinity) : undefined;
  return content && "bytes" in content ? content.bytes : undefined;
}

function holds(where: Rooted, real: string, expected: Content | undefined): boolean {
  if (!expected) return !lstatOrNothing(absoluteOf(where, real));
  const found = contentAt(where, real);
  if (!isLinkContent(expected)) return Buffer.isBuffer(found) && found.equals(expected);
  // Where git cannot make links, it checks one out as a file that holds the link's text.
  return (isLinkContent(found) ? found.link : found?.toString()) === expected.link;
}

/** Whether a link lies on the way to `path`, so that a write would land somewhere else. */
export function isBehindLink(where: Rooted, path: string): boolean {
  const mount = mountOf(where, path)?.path ?? "";
  return foldersAbove(path).some(
    (folder) => folder.length >= mount.length && lstatOrNothing(absoluteOf(where, folder))?.isSymbolicLink(),
  );
}

/** Throws unless `real` is still a real path, and holds `expected`. The lock keeps out other ws processes, but no editor. */
export function prove(where: Rooted, real: string, expected: Content | undefined): void {
  if (!isBehindLink(where, real) && holds(where, real, expected)) return;
  throw new RenderError(finding("changed-meanwhile", {}, { file: real }));
}
