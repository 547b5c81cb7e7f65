import type { Node, Pair, YAMLMap } from "yaml";
import {
  RenderError,
  finding,
  isMap,
  lineStartAt,
  listOf,
  nest,
  nextLineAt,
  own,
  sameData,
  splice,
  withLineEnd,
  type Fields,
} from "@ws/repo";
import { keyText, parseYamlDocument } from "./document.js";
import { emitInline, emitYaml } from "./emit.js";
import { yamlLibrary } from "./library.js";

const startOf = (pair: Pair): number => (pair.key as Node).range?.[0] ?? 0;

/** Where an entry's own text ends: before any comment, white space or line end that follows it. */
function endOf(text: string, pair: Pair): number {
  const { isMap: isYamlMap } = yamlLibrary();
  const value = pair.value as Node | null;
  const last = isYamlMap(value) && !value.flow ? value.items.at(-1) : undefined;
  if (last) return endOf(text, last);
  const afterKey = (pair.key as Node).range?.[1] ?? 0;
  const [start, end] = value?.range ?? [0, 0];
  if (start === end) return afterKey + (/^[ \t]*:/.exec(text.slice(afterKey))?.[0].length ?? 0);
  return start + text.slice(start, end).replace(/[ \t\r\n]+$/, "").length;
}

function replaceValue(text: string, pair: Pair, value: unknown): string {
  const { isScalar } = yamlLibrary();
  const old = pair.value as Node | null;
  const afterKey = (pair.key as Node).range?.[1] ?? 0;
  const end = endOf(text, pair);
  const start =
    old?.range && old.range[0] < end && !/\n/.test(text.slice(afterKey, old.range[0])) ? old.range[0] : undefined;
  const quote =
    isScalar(old) && typeof value === "string" && !/['"\\]/.test(emitInline(value).replace(/^"|"$/g, ""))
      ? old.type
      : undefined;
  const mark = own({ QUOTE_SINGLE: "'", QUOTE_DOUBLE: '"' }, quote ?? "");
  const written = mark ? mark + String(value) + mark : emitInline(value, true);
  return start === undefined ? splice(text, afterKey, end, `: ${written}`) : splice(text, start, end, written);
}

function addEntry(text: string, map: YAMLMap | undefined, entry: Fields, lineEnd: string): string {
  const last = map?.items.at(-1);
  if (map?.flow) {
    const at = last ? endOf(text, last) : (map.range?.[0] ?? 0) + 1;
    return splice(text, at, at, (last ? ", " : "") + emitInline(entry).slice(2, -2));
  }
  const indent = last ? " ".repeat(startOf(last) - lineStartAt(text, startOf(last))) : "";
  const at = last ? nextLineAt(text, endOf(text, last)) : text.length;
  const lead = at > 0 && text[at - 1] !== "\n" ? "\n" : "";
  return splice(text, at, at, withLineEnd(lead + emitYaml(entry, indent), lineEnd));
}

function removeEntry(text: string, map: YAMLMap, pair: Pair): string {
  const [start, end] = [startOf(pair), endOf(text, pair)];
  if (!map.flow) {
    const lineStart = lineStartAt(text, start);
    const comment = /^[ \t]+(?=#)/.exec(text.slice(end))?.[0];
    return comment ? splice(text, start, end + comment.length) : splice(text, lineStart, nextLineAt(text, end));
  }
  const before = /,\s*$/.exec(text.slice(lineStartAt(text, start), start))?.[0];
  return before
    ? splice(text, start - before.length, end)
    : splice(text, start, end + (/^\s*,[ \t]*/.exec(text.slice(end))?.[0].length ?? 0));
}

/** Whether `value` is a list of one text a line, less some of its lines and with new ones at the end. */
function extendsBlockList({ value: list }: Pair, value: unknown): value is string[] {
  if (!yamlLibrary().isSeq(list) || list.flow || !Array.isArray(value) || value.length === 0) return false;
  const old = listOf(list.toJSON());
  const expected = [
    ...old.filter((item) => value.includes(item)),
    ...listOf(value).filter((item) => !old.includes(item)),
  ];
  return (
    old.includes(value[0]) &&
    [...old, ...expected].every((item) => typeof item === "string") &&
    sameData(expected, value)
  );
}

/**
 * Sets or (with undefined) removes one key by splicing the text, so every other byte stays. A map that loses its
 * last key goes too. The caller checks the result by reading it back.
 */
export function editYaml(text: string, path: readonly string[], value: unknown, lineEnd: string): string {
  const { isMap: isYamlMap, isScalar } = yamlLibrary();
  const contents = parseYamlDocument(text).document.contents;
  let map: YAMLMap | undefined = isYamlMap(contents) ? contents : undefined;
  let removable: [YAMLMap, Pair] | undefined;
  for (const [depth, key] of path.entries()) {
    const pair: Pair | undefined = map?.items.find((item) => keyText(item) === key);
    const rest = path.slice(depth + 1);
    if (!map || !pair)
      return value === undefined ? text : addEntry(text, map, nest(path.slice(depth), value) as Fields, lineEnd);
    const holdsComment = removable && /(?:^|\s)#/.test(text.slice(startOf(removable[1]), startOf(pair)));
    if (!removable || map.items.length > 1) removable = [map, pair];
    else if (holdsComment && value === undefined && rest.length === 0) {
      const [start, end] = [startOf(removable[1]), startOf(pair)];
      const comments = text.slice(start, end).match(/(?<=^|\s)#.*/g) ?? [];
      const at = lineStartAt(text, start);
      if (!removable[0].flow) return splice(removeEntry(text, ...removable), at, at, comments.join(lineEnd) + lineEnd);
    }
    if (path.length === 1 && extendsBlockList(pair, value)) return editYamlList(text, key, value, lineEnd);
    if (rest.length === 0)
      return value === undefined ? removeEntry(text, ...removable) : replaceValue(text, pair, value);
    if (isYamlMap(pair.value)) map = pair.value;
    else if (value === undefined) return text;
    else if (isScalar(pair.value) || pair.value === null || !isMap(pair.value))
      return replaceValue(text, pair, nest(rest, value));
    else break;
  }
  throw new RenderError(finding("cannot-edit.in-list", { key: path.join(".") }));
}

/** A list of texts, one a line. */
function emitList(items: readonly unknown[], indent = "  "): string {
  return items
    .map(
      (item) =>
        `${indent}- ${typeof item === "string" && /^[.\w][\w./-]*[./][\w./-]*[a-z]$/i.test(item) ? item : emitInline(item)}\n`,
    )
    .join("");
}

/** Makes a top-level list hold `items`: those that it has, less some, and then new ones. Comments in it stay. */
export function editYamlList(text: string, key: string, items: readonly unknown[], lineEnd: string): string {
  const { isMap: isYamlMap, isSeq } = yamlLibrary();
  const { contents } = parseYamlDocument(text).document;
  const pair = isYamlMap(contents) ? contents.items.find((item) => keyText(item) === key) : undefined;
  if (!pair && items.length > 0 && !(isYamlMap(contents) && contents.flow))
    return text + withLineEnd(`${/[^\n]$/.test(text) ? "\n" : ""}${key}:\n${emitList(items)}`, lineEnd);
  const list = pair?.value;
  if (!isSeq(list) || list.flow || items.length === 0) return editYaml(text, [key], items, lineEnd);
  const lines = list.items.map((node) => ({
    value: node.toJSON() as unknown,
    start: lineStartAt(text, node.range[0]),
    end: nextLineAt(text, node.range[1] - 1),
  }));
  const { start = 0, end = 0 } = lines.at(-1) ?? {};
  const indent = /^ */.exec(text.slice(start))?.[0];
  const added = emitList(
    items.filter((item) => !lines.some(({ value }) => value === item)),
    indent,
  );
  const longer = splice(text, end, end, withLineEnd((added && text[end - 1] !== "\n" ? "\n" : "") + added, lineEnd));
  return lines
    .filter(({ value }) => !items.includes(value))
    .reduceRight((rest, line) => splice(rest, line.start, line.end), longer);
}
