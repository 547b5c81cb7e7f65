import { escapeChar } from "./data/text.js";

/** Control, direction and tag characters: what a terminal would act on, but for tabs and line ends. */
const ACTIVE = /[\0-\x08\x0b-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\u{e0000}-\u{e007f}]/gu;
/** Those, and all else that takes no room on the screen. */
const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;
const SHORT_ESCAPES: Readonly<Record<string, string>> = { "\n": "\\n", "\r": "\\r", "\t": "\\t" };

function asEscape(character: string): string {
  return `\\u{${(character.codePointAt(0) ?? 0).toString(16)}}`;
}

/** `U+200B`. */
export function codePointName(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}

/** Keeps a file's text from driving the terminal. Emoji and scripts that need joiners stay readable. */
export function escapeBlock(text: string): string {
  return text.replace(ACTIVE, asEscape);
}

/** The same, for text that must stay on one line. */
export function escapeText(text: string): string {
  return escapeBlock(text).replaceAll("\n", "\\n");
}

/** For text under review: one line in which nothing can hide. */
export function revealText(text: string, spell?: (character: string) => string): string {
  return text.replace(INVISIBLE, spell ?? ((character) => SHORT_ESCAPES[character] ?? asEscape(character)));
}

/** A path or id in single quotes, which nothing inside it can close. */
export function quote(text: string): string {
  return `'${revealText(text.replace(/['\\]/g, "\\$&"))}'`;
}

/** JSON leaves these characters raw. The result is still the same JSON. */
export function escapeJson(json: string): string {
  return json.replace(/[\x7f-\x9f\u2028-\u202e\u2066-\u2069]/g, escapeChar);
}
