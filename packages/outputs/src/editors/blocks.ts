import { lineEndOf, splice, withLineEnd } from "@ws/repo";
import type { Scaffold } from "../record/types.js";

/** Appends whole lines, set off by one blank line. */
export function appendBlock(text: string, block: string, scaffold: Scaffold): string {
  if (text === "") return block;
  const unterminated = !text.endsWith("\n");
  if (unterminated) scaffold.noFinalNewline = true;
  return text + withLineEnd(`${unterminated ? "\n\n" : "\n"}${block}`, lineEndOf(text));
}

/** The inverse of `appendBlock`, wherever the block has moved since. */
export function removeBlock(text: string, start: number, end: number): string {
  const above = /(?:^|\n)(\r?\n)$/.exec(text.slice(Math.max(0, start - 3), start))?.[1] ?? "";
  const below = start === 0 ? (/^\r?\n/.exec(text.slice(end, end + 2))?.[0] ?? "") : "";
  // Text that follows directly must not be joined to the paragraph above.
  const keepGap = end < text.length && !/^\r?\n/.test(text.slice(end, end + 2));
  return splice(text, keepGap ? start : start - above.length, end + below.length);
}
