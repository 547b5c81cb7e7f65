import type { Fields } from "@ws/repo";

const LINE = /^( *)(?:([A-Za-z][\w-]*)|"([\w ./-]*\*[\w ./*-]*)"):(?: +(.*))?$/;
const ITEM = /^( *)- (.*)$/;
const UNUSUAL = /[\0-\x09\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]/;
const RESERVED = /^(?:true|false|null)$/i;
const WORD = /^[A-Za-z][\w./*-]*$/;
/** With only those escapes that YAML and JSON read alike. */
const QUOTED = /^"[^"\\]*(?:\\["\\nt][^"\\]*)*"$/;

function readValue(source: string): unknown {
  if (source === "true" || source === "false") return source === "true";
  if (/^[A-Za-z]/.test(source)) return RESERVED.test(source) || /: | #|[: ]$/.test(source) ? undefined : source;
  if (QUOTED.test(source)) return JSON.parse(source);
  if (/^'[^']*(?:''[^']*)*'$/.test(source)) return source.slice(1, -1).replaceAll("''", "'");
  if (source === "[]") return [];
  if (!source.startsWith("[") || !source.endsWith("]")) return undefined;
  const words = source.slice(1, -1).split(", ");
  return words.every((word) => WORD.test(word) && !RESERVED.test(word)) ? words : undefined;
}

/**
 * Reads the plainest YAML (nested maps of words, sentences and lists of them) without loading the full parser, which
 * costs more than the rest of a start-up hook. Gives undefined for everything else, errors included.
 */
export function readPlainYaml(text: string): Fields | undefined {
  if (UNUSUAL.test(text)) return undefined;
  const root: Fields = {};
  const open: { indent: number; map: Fields }[] = [{ indent: 0, map: root }];
  /** The last key, if its value is to follow on lines of its own. */
  let pending: { indent: number; map: Fields; key: string } | undefined;
  let list: { indent: number; items: unknown[] } | undefined;

  function addItem(indent: number, source: string): boolean {
    if (pending && indent >= pending.indent) {
      list = { indent, items: [] };
      pending.map[pending.key] = list.items;
      pending = undefined;
    }
    const value = readValue(source);
    if (list?.indent !== indent || value === undefined) return false;
    list.items.push(value);
    return true;
  }

  function addKey(indent: number, key: string, source: string | undefined): boolean {
    if (key.length > 200 || RESERVED.test(key)) return false;
    if (pending) {
      if (indent <= pending.indent || open.length > 8) return false;
      open.push({ indent, map: pending.map[pending.key] as Fields });
    }
    while (indent < (open.at(-1)?.indent ?? 0)) open.pop();
    const level = open.at(-1);
    if (level?.indent !== indent || Object.hasOwn(level.map, key)) return false;
    list = undefined;
    pending = source ? undefined : { indent, map: level.map, key };
    level.map[key] = source ? readValue(source) : {};
    return level.map[key] !== undefined;
  }

  function addLine(line: string): boolean {
    const entry = LINE.exec(line);
    if (entry) return addKey(entry[1]?.length ?? 0, entry[2] ?? entry[3] ?? "", entry[4]);
    const item = ITEM.exec(line);
    return item ? addItem(item[1]?.length ?? 0, item[2] ?? "") : /^ *(?:#|$)/.test(line);
  }

  return text.split("\n").every(addLine) && !pending ? root : undefined;
}
