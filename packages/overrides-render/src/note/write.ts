import {
  RenderError,
  finding,
  getAt,
  isEmpty,
  isMap,
  lineEndOf,
  own,
  pick,
  sameData,
  splice,
  unique,
  type Fields,
} from "@ws/repo";
import { editYaml } from "../yaml/edit.js";
import { findFrontmatter, readMarkdown } from "./split.js";
import type { Note } from "./types.js";

export interface NoteChange {
  /** Frontmatter keys, outermost first. */
  path: readonly string[];
  /** Undefined removes the key. */
  value: unknown;
}

/** Either form: `{ "ap-overrides.claude.model": "opus" }` (dots nest), or a list, for keys that hold dots. */
export type NoteChanges = Readonly<Record<string, unknown>> | readonly NoteChange[];

function readFrontmatter(text: string): Fields {
  const markdown = readMarkdown(text);
  if (markdown.ok) return markdown.data;
  throw new RenderError(finding("cannot-edit.frontmatter", { reason: markdown.diagnostics[0]?.message }));
}

function withChange(data: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value;
  const map = isMap(data) ? data : {};
  const child = withChange(own(map, key), rest, value);
  const emptied = value === undefined && (child === undefined || isEmpty(child as Fields));
  return emptied ? pick(map, (name) => name !== key) : { ...map, [key]: child };
}

function applyChange(text: string, { path, value }: NoteChange): string {
  const before = readFrontmatter(text);
  const old = getAt(before, path);
  if (sameData(old, value)) return text;
  if (isMap(old) && isMap(value) && !isEmpty(value)) {
    const keys = new Set([...Object.keys(value), ...Object.keys(old)]);
    return [...keys].reduce(
      (edited, key) => applyChange(edited, { path: [...path, key], value: own(value, key) }),
      text,
    );
  }
  const lineEnd = lineEndOf(text);
  const range = findFrontmatter(text);
  const top = text.startsWith("\ufeff") ? 1 : 0;
  const edited = range
    ? splice(text, range.start, range.end, editYaml(text.slice(range.start, range.end), path, value, lineEnd))
    : splice(text, top, top, `---${lineEnd}${editYaml("", path, value, lineEnd)}---${lineEnd}`);
  if (sameData(readFrontmatter(edited), withChange(before, path, value))) return edited;
  throw new RenderError(finding("cannot-edit.other-keys", { key: path.join(".") }));
}

/**
 * The note's text with `changes` made. Only the bytes of the edited keys differ: comments, quoting, line ends and a
 * byte-order mark stay. Throws `cannot-edit` rather than change anything else, as an edit to a YAML anchor would.
 */
export function writeNote(note: Note | string, changes: NoteChanges = []): string {
  const list: readonly NoteChange[] = Array.isArray(changes)
    ? changes
    : Object.entries(changes).map(([key, value]) => ({ path: key.split("."), value }));
  return list.reduce(applyChange, typeof note === "string" ? note : note.text);
}

/** Adds comment lines at the end of the frontmatter, but for those that the note has. */
export function addComments(text: string, comments: readonly string[]): string {
  const lines = unique(comments)
    .filter((comment) => !text.includes(comment))
    .map((comment) => `${comment}\n`)
    .join("");
  if (lines === "") return text;
  const end = findFrontmatter(text)?.end;
  return end === undefined ? `---\n${lines}---\n${text}` : splice(text, end, end, lines);
}
