import { ownRegions, textAround, withLineEndings } from "@ws/repo";
import { mergeFile } from "../engine/merge.js";

/** What people wrote: the text without ws's regions, and without the blank line that a publish puts above each. */
function withoutRegions(text: string): string {
  const pieces = textAround(text, ownRegions(text));
  const withoutGap = (piece: string, index: number): string =>
    piece.endsWith("\n\n") || (index > 0 && piece === "\n") ? piece.slice(0, -1) : piece;
  return pieces.slice(0, -1).map(withoutGap).join("") + (pieces.at(-1) ?? "");
}

export function hasRegions(content: Buffer): boolean {
  return content.includes(":BEGIN ") && ownRegions(content.toString("latin1")).length > 0;
}

/**
 * Merges what people wrote, and keeps our regions as they are. The template's rules arrive as notes, and the next
 * publish brings the regions up to date; it would take a change made here for a hand edit.
 */
export function mergeAroundRegions(path: string, ours: Buffer, base: Buffer, theirs: Buffer): Buffer | undefined {
  const toText = (side: Buffer): string => withLineEndings(side, false).toString("latin1");
  const [mine, old, next] = [ours, base, theirs].map((side) => Buffer.from(withoutRegions(toText(side)), "latin1")) as [
    Buffer,
    Buffer,
    Buffer,
  ];
  if (old.equals(next)) return ours;
  const merged = mine.equals(old) ? next : mergeFile(path, mine, old, next);
  if (!merged) return undefined;
  const local = toText(ours);
  const regions = ownRegions(local).map(({ start, end }) => local.slice(start, end).replace(/\n?$/, "\n"));
  const text = merged.toString("latin1");
  if (regions.length === 0) return merged;
  const above = text === "" ? [] : [text.replace(/\n?$/, "\n")];
  return Buffer.from([...above, ...regions].join("\n"), "latin1");
}

/** Such a file is for the next publish to keep or remove. */
export function holdsOnlyRegions(content: Buffer): boolean {
  return hasRegions(content) && withoutRegions(content.toString("latin1")).trim() === "";
}
