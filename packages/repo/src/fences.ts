import { markdownSourceLine, withoutSourceLines } from "./data/provenance.js";
import { trimLines } from "./data/text.js";

/** A fenced region: whole lines from its BEGIN marker to its END marker, line ends included. */
export interface Region {
  family: "WS" | "AGENTTEAMS";
  id: string;
  /** String offset of the start of the BEGIN line. */
  start: number;
  /** String offset just past the END line's line end. */
  end: number;
}

/** The regions of a text, or why its fences cannot be trusted. `line` counts from 1. */
export type ParsedRegions = { ok: true; regions: Region[] } | { ok: false; reason: string; line: number };

export const FENCE_MARKER = /<!-- (?:WS|AGENTTEAMS):(?:BEGIN|END) /;

const MARKER = /<!-- (WS|AGENTTEAMS):(?:BEGIN ([a-z][a-z0-9_]*) v=\d+|END ([a-z][a-z0-9_]*)) -->/g;

/**
 * Finds the `WS:` and `AGENTTEAMS:` fences of a text. An END outside any region is ignored;
 * an unclosed, nested, mismatched or duplicate fence is a failure.
 */
export function parseRegions(text: string): ParsedRegions {
  const regions: Region[] = [];
  const seen = new Set<string>();
  const fail = (reason: string, offset: number): ParsedRegions => ({ ok: false, reason, line: lineAt(text, offset) });
  let open: Omit<Region, "end"> | undefined;
  let handledUpTo = 0;

  for (const match of text.matchAll(MARKER)) {
    const [, name, beginId, endId] = match;
    // A line holds one marker: its first, not counting a stray END.
    if (match.index < handledUpTo) continue;
    const family = name as Region["family"];
    if (beginId !== undefined) {
      if (open) return fail(`region '${beginId}' begins inside region '${open.id}'`, match.index);
      if (seen.has(beginId)) return fail(`region '${beginId}' appears twice`, match.index);
      seen.add(beginId);
      open = { family, id: beginId, start: lineStart(text, match.index) };
      handledUpTo = lineEnd(text, match.index);
    } else if (open) {
      if (endId !== open.id || family !== open.family) {
        return fail(`region '${open.id}' is closed by '${family}:END ${endId}'`, match.index);
      }
      handledUpTo = lineEnd(text, match.index);
      regions.push({ ...open, end: handledUpTo });
      open = undefined;
    }
  }
  return open ? fail(`region '${open.id}' is never closed`, open.start) : { ok: true, regions };
}

function lineStart(text: string, offset: number): number {
  let start = offset;
  while (start > 0 && text[start - 1] !== "\n" && text[start - 1] !== "\r") start--;
  return start;
}

function lineEnd(text: string, offset: number): number {
  const ending = /\r\n?|\n/g;
  ending.lastIndex = offset;
  return ending.test(text) ? ending.lastIndex : text.length;
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split(/\r\n?|\n/).length;
}

/**
 * The whole region, marker lines included: text that someone appends to a marker line is then an edit too. The blank
 * lines are those that a formatter would put there.
 */
export function fence(id: string, text: string, note?: string): string {
  const source = note === undefined ? "" : `${markdownSourceLine(note)}\n`;
  return `<!-- WS:BEGIN ${id} v=1 -->\n${source}\n${text}\n\n<!-- WS:END ${id} -->`;
}

/** The inverse: a region's text without its markers. */
export function unfence(region: string): string {
  return trimLines(
    withoutSourceLines(region)
      .replace(/^.*\n/, "")
      .replace(/.*\n?$/, ""),
  );
}

/** The regions that ws keeps in a text. A text whose fences are broken has none. */
export function ownRegions(text: string): Region[] {
  const parsed = parseRegions(text);
  return parsed.ok ? parsed.regions.filter(({ family }) => family === "WS") : [];
}

/** The pieces of `text` before, between and after `regions`. */
export function textAround(text: string, regions: readonly Region[]): string[] {
  return [0, ...regions.map(({ end }) => end)].map((start, index) => text.slice(start, regions[index]?.start));
}
