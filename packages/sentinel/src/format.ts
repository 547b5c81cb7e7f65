import { SentinelError } from "./error.js";

/** A sentinel's keys and values, exactly as written: `"true"` stays a string. */
export type SentinelFields = Record<string, string>;

// Other tools read this file too, and some split lines on more than CR and LF.
const ANY_LINE_BREAK = /[\n\v\f\r\x1c-\x1e\x85\u2028\u2029]/;

/** Reads flat `key: value` lines. Blank lines, `#` lines and lines with no colon are skipped; the last duplicate wins. */
export function parseSentinel(text: string): SentinelFields {
  return Object.fromEntries(splitLines(text).flatMap((line) => parseLine(line)));
}

/** `text` with `fields` set. Every other line, comments included, stays. */
export function updateSentinel(text: string, fields: Readonly<SentinelFields>): string {
  const written = Object.entries(fields).map(([key, value]) => formatLine(key, value));
  const kept = splitLines(text).filter((line) => !parseLine(line).some(([key]) => Object.hasOwn(fields, key)));
  while (kept.at(-1) === "") kept.pop();
  return [...kept, ...written, ""].join("\n");
}

function splitLines(text: string): string[] {
  return text.replace(/^\uFEFF/, "").split(/\r\n?|\n/);
}

function parseLine(line: string): [[key: string, value: string]] | [] {
  const colon = line.indexOf(":");
  if (colon < 0 || line.trimStart().startsWith("#")) return [];
  return [[line.slice(0, colon).trim(), line.slice(colon + 1).trim()]];
}

function formatLine(key: string, value: string): string {
  const shown = JSON.stringify(key);
  if (typeof value !== "string") throw new TypeError(`Sentinel field ${shown} must be a string, not ${typeof value}.`);
  if (ANY_LINE_BREAK.test(key + value)) {
    throw new SentinelError("invalid-field", `Sentinel field ${shown} holds a line break.`);
  }
  if (key === "" || key !== key.trim() || key.includes(":") || key.startsWith("#")) {
    throw new SentinelError("invalid-field", `${shown} would not read back as a key. Use a name like "ws_version".`);
  }
  return `${key}: ${value}`;
}
