import type { Fields } from "@ws/repo";

const LINE = /^( *)([A-Za-z][\w-]*):(?: +(.*))?$/;
const UNUSUAL = /[\0-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/;
const RESERVED = /^(?:true|false|null)$/i;
const WORD = /^[A-Za-z][\w./*-]*$/;
/** With only those escapes that YAML and JSON read alike. */
const QUOTED = /^"[^"\\]*(?:\\["\\nt][^"\\]*)*"$/;

function readValue(source: string): unknown {
  if (source === "true" || source === "false") return source === "true";
  if (/^[A-Za-z]/.test(source)) return RESERVED.test(source) || /: | #|[: ]$/.test(source) ? undefined : source;
  if (QUOTED.test(source)) return JSON.parse(source);
  if (source === "[]") return [];
  if (!source.startsWith("[") || !source.endsWith("]")) return undefined;
  const words = source.slice(1, -1).split(", ");
  return words.every((word) => WORD.test(word) && !RESERVED.test(word)) ? words : undefined;
}

/**
 * Reads the plainest YAML (nested maps of words, sentences and word lists) without loading the full parser, which
 * costs more than the rest of a start-up hook. Gives undefined for everything else, errors included.
 */
export function readPlainYaml(text: string): Fields | undefined {
  if (UNUSUAL.test(text)) return undefined;
  const root: Fields = {};
  const open: { indent: number; map: Fields }[] = [{ indent: 0, map: root }];
  let pending: Fields | undefined;
  for (const line of text.split("\n")) {
    if (/^ *(?:#|$)/.test(line)) continue;
    const [, spaces = "", key, source] = LINE.exec(line) ?? [];
    if (key === undefined || key.length > 200 || RESERVED.test(key)) return undefined;
    if (pending) {
      if (spaces.length <= (open.at(-1)?.indent ?? 0) || open.length > 8) return undefined;
      open.push({ indent: spaces.length, map: pending });
    }
    while (spaces.length < (open.at(-1)?.indent ?? 0)) open.pop();
    const level = open.at(-1);
    if (level?.indent !== spaces.length || Object.hasOwn(level.map, key)) return undefined;
    pending = source ? undefined : {};
    const value = source ? readValue(source) : pending;
    if (value === undefined) return undefined;
    level.map[key] = value;
  }
  return pending ? undefined : root;
}
