import type { FieldName } from "@ws/harnesses";
import { escapeRegExp, positionAt, type Place } from "@ws/repo";
import { findKeyOffset } from "../yaml/document.js";
import { keyOf } from "./fields.js";
import { findFrontmatter } from "./split.js";
import type { Note } from "./types.js";

type NoteText = Pick<Note, "path" | "text">;

/** Looks for each key in turn, further indented than the last. Far cheaper than a parse, and right for block maps. */
function scanForKey(yaml: string, path: readonly (string | number)[]): number | undefined {
  let rest = yaml;
  let offset = 0;
  let indent = "";
  for (const key of path) {
    const match = new RegExp(`^(${indent})${escapeRegExp(String(key))}:`, "im").exec(rest);
    if (!match) return undefined;
    const spaces = match[1]?.length ?? 0;
    offset += match.index + spaces;
    rest = rest.slice(match.index + spaces).split(new RegExp(`\\n {0,${spaces}}[^\\s#]`), 1)[0] ?? "";
    indent = " +";
  }
  return offset;
}

/** Where a frontmatter key stands, or its nearest parent. Worked out on demand: most notes never need it. */
export function placeOfKey({ path: file, text }: NoteText, path: readonly (string | number)[]): Place {
  const range = findFrontmatter(text);
  if (!range) return { file };
  const yaml = text.slice(range.start, range.end);
  const offset =
    scanForKey(yaml, path) ?? (path.length > 1 || /^[{"' ]/m.test(yaml) ? findKeyOffset(yaml, path) : undefined);
  return offset === undefined ? { file } : { file, ...positionAt(text, range.start + offset) };
}

export function placeOfField(note: Note, field: FieldName): Place {
  return placeOfKey(note, [keyOf(field, note.stem)]);
}

export function placeInBody(note: Note, offset: number): Place {
  const linesAbove = positionAt(note.text, findFrontmatter(note.text)?.bodyStart ?? 0).line - 1;
  const { line, column } = positionAt(note.body, offset);
  return { file: note.path, line: line + linesAbove, column };
}
