import { USUAL_HEAD_BYTES, isRecord, sha256 } from "../data.js";
import { MAX_CONTENT_BYTES } from "../read.js";
import { parseRegions } from "../regions.js";

/** Hashes of a file's parts: `frontmatter`, `text` (all the rest) and `#id` for each region. */
export type Parts = Record<string, string>;

/** A file with more is compared as a whole. */
const MAX_REGIONS = 50_000;
const OPENCODE_CONFIG = /(?:^|\/)opencode\.jsonc?$/;
const OPENCODE_SCHEMA = /^\s*\{(?:\s*"\$schema": ?"https:\/\/opencode\.ai\/config\.json",?)?/;
const OPENCODE_PACKAGE = /(?:^|\/)\.opencode\/package\.json$/;
const FRONTMATTER = /^(?:\xef\xbb\xbf)?---[ \t]*\n(?:[^]*?\n)??---[ \t]*(?:\n|$)/;

/** The bytes that count: without what git's line-end conversion or OpenCode's housekeeping would change. */
export function normalise(path: string, bytes: Buffer): Buffer {
  if (bytes.length > MAX_CONTENT_BYTES) return bytes;
  const convertsLineEnds = bytes.includes(13) && !bytes.includes(0);
  const isOpenCode = ignoresHousekeeping(path);
  if (!convertsLineEnds && !isOpenCode) return bytes;
  if (OPENCODE_PACKAGE.test(path)) {
    const manifest = withoutOpenCodeDependency(bytes);
    if (manifest !== undefined) return Buffer.from(manifest);
  }
  const isConfig = OPENCODE_CONFIG.test(path);
  if (!convertsLineEnds && !isConfig) return bytes;
  // Latin-1 maps bytes to characters one to one, so nothing else is touched.
  let text = bytes.toString("latin1");
  if (convertsLineEnds) text = text.replaceAll("\r\n", "\n");
  if (isConfig) text = text.replace(OPENCODE_SCHEMA, "{");
  return Buffer.from(text, "latin1");
}

/** OpenCode adds its own plugin package, at its own version. Any other source for that name is a real change. */
function withoutOpenCodeDependency(bytes: Buffer): string | undefined {
  try {
    const manifest: unknown = JSON.parse(bytes.toString());
    if (!isRecord(manifest)) return undefined;
    const { dependencies } = manifest;
    if (isRecord(dependencies)) {
      if (/^[\^~]?\d+\.\d+\.\d+(?:-[\w.]+)?$/.test(String(dependencies["@opencode-ai/plugin"]))) {
        delete dependencies["@opencode-ai/plugin"];
      }
      if (Object.keys(dependencies).length === 0) delete manifest.dependencies;
    }
    return JSON.stringify(manifest);
  } catch {
    return undefined;
  }
}

/** Whether more than line ends may be left out of this path's hash. */
export function ignoresHousekeeping(path: string): boolean {
  return path.includes("opencode") && (OPENCODE_CONFIG.test(path) || OPENCODE_PACKAGE.test(path));
}

/** True for a file that holds nothing but what OpenCode creates by itself. */
export function isHousekeeping(path: string, hash: string): boolean {
  return OPENCODE_PACKAGE.test(path) && hash === sha256("{}");
}

export function hashContent(path: string, bytes: Buffer): string {
  return sha256(normalise(path, bytes));
}

/** 128 bits keep the committed lines short, and still rule out a crafted match. */
export function shortHash(hash: string): string {
  return hash.slice(0, 32);
}

/** The start of the file if the frontmatter ends within it, as it nearly always does; else all of it. */
function upToFrontmatterEnd(bytes: Buffer): string {
  const start = bytes.toString("latin1", 0, USUAL_HEAD_BYTES);
  return start.includes("\n---\n") ? start : bytes.toString("latin1");
}

/** `undefined` for a file that is all one part. */
export function hashParts(normalised: Buffer): Parts | undefined {
  if (normalised.length > MAX_CONTENT_BYTES) return undefined;
  const hasFences = normalised.includes(":BEGIN ");
  if (!hasFences && normalised[0] !== 0x2d && normalised[0] !== 0xef) return undefined;
  const text = hasFences ? normalised.toString("latin1") : upToFrontmatterEnd(normalised);
  const parsed = hasFences ? parseRegions(text) : undefined;
  const regions = parsed?.ok && parsed.regions.length <= MAX_REGIONS ? parsed.regions : [];
  let offset = FRONTMATTER.exec(text.slice(0, regions[0]?.start))?.[0].length ?? 0;
  if (offset === 0 && regions.length === 0) return undefined;

  const parts: Parts = offset > 0 ? { frontmatter: shortHash(sha256(normalised.subarray(0, offset))) } : {};
  const outside: Buffer[] = [];
  for (const { id, start, end } of regions) {
    parts[`#${id}`] = shortHash(sha256(normalised.subarray(start, end)));
    outside.push(normalised.subarray(offset, start));
    offset = end;
  }
  const tail = normalised.subarray(offset);
  parts.text = shortHash(sha256(outside.length === 0 ? tail : Buffer.concat([...outside, tail])));
  return parts;
}
