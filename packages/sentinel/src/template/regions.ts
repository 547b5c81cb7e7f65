import { withLineEndings } from "./content.js";
import { mergeFile } from "./merge.js";

/** A region that `ws publish` keeps, with the blank line that it puts above one. */
const REGION = /(?:(?<=\n)\n)?^<!-- WS:BEGIN (\w+) v=\d+ -->\n[^]*?^<!-- WS:END \1 -->\n/gm;

export function hasRegions(content: Buffer): boolean {
  return content.includes("<!-- WS:BEGIN ");
}

/**
 * Merges what people wrote, and keeps our regions as they are. The template's rules arrive as notes, and the next
 * publish brings the regions up to date; it would take a change made here for a hand edit.
 */
export function mergeAroundRegions(path: string, ours: Buffer, base: Buffer, theirs: Buffer): Buffer | undefined {
  const toText = (side: Buffer): string => withLineEndings(side, false).toString("latin1");
  const [mine, old, next] = [ours, base, theirs].map((side) =>
    Buffer.from(toText(side).replace(REGION, ""), "latin1"),
  ) as [Buffer, Buffer, Buffer];
  if (old.equals(next)) return ours;
  const merged = mine.equals(old) ? next : mergeFile(path, mine, old, next);
  if (!merged) return undefined;
  const regions = (toText(ours).match(REGION) ?? []).map((region) => region.replace(/^\n/, ""));
  const text = merged.toString("latin1");
  const above = text === "" ? [] : [regions.length > 0 ? text.replace(/\n?$/, "\n") : text];
  return Buffer.from([...above, ...regions].join("\n"), "latin1");
}
