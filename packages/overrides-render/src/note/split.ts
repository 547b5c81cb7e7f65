import {
  LIMITS,
  RenderError,
  finding,
  positionAt,
  toDiagnostic,
  toLf,
  tooLarge,
  type Fields,
  type Result,
} from "@ws/repo";
import { readYaml, type ReadYamlOptions } from "../yaml/read.js";

/** Offsets into a Markdown file: the YAML between the two `---` lines, and where the body starts. */
export interface FrontmatterRange {
  start: number;
  end: number;
  bodyStart: number;
}

/** Undefined when the text has no frontmatter. Throws when it is never closed. */
export function findFrontmatter(text: string): FrontmatterRange | undefined {
  const opening = /^\s*---[ \t]*\r?\n/.exec(text);
  if (!opening) return undefined;
  const start = opening[0].length;
  const closing = /\n---[ \t]*(?:\r?\n|\r?$)/g;
  closing.lastIndex = start - 1;
  const closed = closing.exec(text);
  if (!closed) {
    throw new RenderError(finding("invalid-frontmatter.unclosed", {}, positionAt(text, start - 1)));
  }
  return { start, end: closed.index + 1, bodyStart: closing.lastIndex };
}

function exceeds(text: string, bytes: number): boolean {
  return text.length > bytes / 3 && new TextEncoder().encode(text).length > bytes;
}

export interface Markdown {
  data: Fields;
  /** The frontmatter's source; undefined when there is none. */
  yaml: string | undefined;
  body: string;
}

/** Reads any Markdown file with optional frontmatter: a note, or a harness's file. */
export function readMarkdown(source: string, options: ReadYamlOptions = {}): Result<Markdown> {
  try {
    if (exceeds(source, LIMITS.noteBytes)) throw tooLarge("This note", LIMITS.noteBytes);
    const text = source.includes("\n") ? toLf(source) : source.replaceAll("\r", "\n");
    const range = findFrontmatter(text);
    if (!range) return { ok: true, data: {}, yaml: undefined, body: text.replace(/^\ufeff/, ""), diagnostics: [] };
    const yaml = text.slice(range.start, range.end);
    if (exceeds(yaml, LIMITS.frontmatterBytes)) throw tooLarge("This frontmatter", LIMITS.frontmatterBytes);
    const parsed = readYaml(yaml, { ...options, linesAbove: positionAt(text, range.start).line - 1 });
    return parsed.ok ? { ...parsed, yaml, body: text.slice(range.bodyStart) } : parsed;
  } catch (error) {
    return { ok: false, diagnostics: [toDiagnostic(error, options.file)] };
  }
}
