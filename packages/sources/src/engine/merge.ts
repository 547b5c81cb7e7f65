import { isUtf8 } from "node:buffer";
import { withLineEndings } from "@ws/repo";
import { diff3Merge } from "node-diff3";
import { isText } from "./content.js";
import { isPlainJson, mergeJson, mergeSets } from "./merge-json.js";

const BOM = "\xef\xbb\xbf";

/** Both sides' edits in one file with LF line endings, or undefined when they overlap. */
export function mergeFile(path: string, ours: Buffer, base: Buffer, theirs: Buffer): Buffer | undefined {
  const sides = [ours, base, theirs];
  if (!sides.every(isText)) return undefined;
  const texts = sides.map((side) => withLineEndings(side, false).toString("latin1"));
  const [mine = "", old = "", next = ""] = texts.map((text) => (text.startsWith(BOM) ? text.slice(BOM.length) : text));

  let merged = mergeLines(mine, old, next);
  if (path.endsWith(".json") && sides.every((side) => isUtf8(side)) && [mine, next].every(parses)) {
    // Lines can merge cleanly into a stray comma or a repeated key, and a harness then drops the whole file.
    const broken = merged === undefined || !parses(merged) || ([mine, next].every(isPlainJson) && !isPlainJson(merged));
    if (broken) merged = mergeJson(mine, old, next);
  } else if (merged === undefined && /(^|\/)\.gitignore$/.test(path)) {
    merged = mergeIgnoreLines(mine, old, next);
  }
  return merged === undefined ? undefined : Buffer.from((texts[0]?.startsWith(BOM) ? BOM : "") + merged, "latin1");
}

function mergeLines(ours: string, base: string, theirs: string): string | undefined {
  const regions = diff3Merge(ours.split("\n"), base.split("\n"), theirs.split("\n"));
  return regions.some(({ conflict }) => conflict) ? undefined : regions.flatMap(({ ok }) => ok ?? []).join("\n");
}

/** Everyone appends to an ignore file. Order matters only around a `!` line. */
function mergeIgnoreLines(ours: string, base: string, theirs: string): string | undefined {
  const lines = (text: string): string[] => text.replace(/\n$/, "").split("\n");
  const merged = /^!/m.test(`${ours}\n${theirs}`) ? undefined : mergeSets(lines(ours), lines(base), lines(theirs));
  return merged && `${merged.join("\n")}\n`;
}

function parses(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}
