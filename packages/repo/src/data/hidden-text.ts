import { isAscii, isUtf8 } from "node:buffer";
import { decodeLeniently, isUtf16 } from "../files/decode.js";
import { codePointName, quote } from "../terminal.js";

/** Characters that a model reads and a reviewer does not see. */
export interface HiddenText {
  kind: "tag-characters" | "bidi-control" | "zero-width" | "variation-selectors";
  /** `info` marks what is usually an accident of copy and paste. */
  severity: "warning" | "info";
  /** From 1. */
  line: number;
  /** From 1, in UTF-16 code units, as editors count. */
  column: number;
  /** What tag characters spell, unescaped. */
  decoded?: string;
  /** Safe to print. */
  message: string;
}

const MAX_REPORTS = 20;
const SCATTERED_LIMIT = 8;
const RUNS =
  /([\u{e0000}-\u{e007f}]+)|([\u202a-\u202e\u2066-\u2069]+)|([\u200b-\u200f\u2060-\u2064\ufeff]+)|([\ufe00-\ufe0f\u{e0100}-\u{e01ef}]{4,})/gu;
const SUBDIVISION_FLAGS = ["gbeng\x7f", "gbsct\x7f", "gbwls\x7f"];
const RIGHT_TO_LEFT = /[\u05d0-\u05f2\u0620-\u06ff\u0750-\u07ff]/;

/** Finds hidden text: at most 20 reports, warnings first. Emoji sequences and scripts that need joiners are clean. */
export function findHiddenText(text: string): HiddenText[] {
  const warnings: HiddenText[] = [];
  const notes: HiddenText[] = [];
  if (text.search(RUNS) < 0) return warnings;
  for (const [index, line] of text
    .replace(/^\ufeff/, "")
    .split(/\r\n?|\n/)
    .entries()) {
    const hasRightToLeft = RIGHT_TO_LEFT.test(line);
    let scattered = 0;
    for (const match of line.matchAll(RUNS)) {
      let report = judge(match, line, hasRightToLeft);
      if (!report) continue;
      // Single characters spread along a line can carry a message as well as a run can.
      if (report.kind === "zero-width" && report.severity === "info" && ++scattered === SCATTERED_LIMIT) {
        report = { kind: "zero-width", severity: "warning", message: "zero-width characters scattered along the line" };
      }
      const list = report.severity === "warning" ? warnings : notes;
      if (list.length < MAX_REPORTS) list.push({ ...report, line: index + 1, column: match.index + 1 });
      if (warnings.length === MAX_REPORTS) return warnings;
    }
  }
  return [...warnings, ...notes].slice(0, MAX_REPORTS);
}

type Report = Omit<HiddenText, "line" | "column">;

function judge(match: RegExpExecArray, line: string, hasRightToLeft: boolean): Report | undefined {
  const [run, tags, bidi, zeroWidth] = match;
  const before = line.slice(Math.max(0, match.index - 2), match.index);
  if (tags) {
    const decoded = Array.from(tags, (tag) => String.fromCharCode((tag.codePointAt(0) ?? 0) - 0xe0000)).join("");
    if (before === "\u{1f3f4}" && SUBDIVISION_FLAGS.includes(decoded)) return undefined;
    const shown = decoded.length > 200 ? `${decoded.slice(0, 200)}…` : decoded;
    return {
      kind: "tag-characters",
      severity: "warning",
      decoded,
      message: `tag characters that spell ${quote(shown)}`,
    };
  }
  if (bidi) {
    // Right-to-left prose embeds and isolates Latin words. It has no need to override a direction.
    if (hasRightToLeft && bidi.length <= 2 && !/[\u202d\u202e]/.test(bidi)) return undefined;
    return { kind: "bidi-control", severity: "warning", message: `bidirectional control ${codePointName(bidi)}` };
  }
  if (!zeroWidth) {
    const message = `a run of ${Array.from(run).length} variation selectors`;
    return { kind: "variation-selectors", severity: "warning", message };
  }
  const after = line.slice(match.index + run.length, match.index + run.length + 2);
  if (run === "\u200d" && /[\p{Emoji}\ufe0f]$/u.test(before) && /^\p{Extended_Pictographic}/u.test(after))
    return undefined;
  const touchesOtherScript = /(?![\p{sc=Latin}\p{sc=Inherited}])[\p{L}\p{M}]/u.test(before + after);
  if (run.length <= 2 && (touchesOtherScript || hasRightToLeft)) return undefined;
  return run.length === 1
    ? { kind: "zero-width", severity: "info", message: `zero-width character ${codePointName(run)}` }
    : { kind: "zero-width", severity: "warning", message: `a run of ${run.length} zero-width characters` };
}

const BINARY_NAME = /\.(?:png|jpe?g|gif|webp|ico|pdf|zip|gz|tgz|woff2?|[ot]tf|mp[34]|wasm|pyc|docx|xlsx|pptx)$/i;

/** As `findHiddenText`, but decodes only the few files whose bytes could hold any. */
export function findHiddenBytes(path: string, bytes: Buffer): HiddenText[] {
  if (isAscii(bytes)) return [];
  if (!isUtf16(bytes) && !hasSuspectBytes(bytes)) return [];
  // A stray NUL or bad byte must not switch the search off for a file that is read as text.
  const isBinary =
    !isUtf16(bytes) && !isUtf8(bytes) && (BINARY_NAME.test(path) || (bytes.includes(0) && !/\.mdc?$/i.test(path)));
  return isBinary ? [] : findHiddenText(decodeLeniently(bytes));
}

const GENERAL_PUNCTUATION = Uint8Array.of(0xe2, 0x80);

function hasSuspectBytes(bytes: Buffer): boolean {
  // Not by the first byte alone: box-drawing characters share it, and come by the hundred.
  for (let at = bytes.indexOf(GENERAL_PUNCTUATION); at >= 0; at = bytes.indexOf(GENERAL_PUNCTUATION, at + 2)) {
    const low = bytes[at + 2] ?? 0;
    if ((low >= 0x8b && low <= 0x8f) || (low >= 0xaa && low <= 0xae)) return true;
  }
  for (let at = bytes.indexOf(0x81); at >= 0; at = bytes.indexOf(0x81, at + 1)) {
    const low = bytes[at + 1] ?? 0;
    if (bytes[at - 1] === 0xe2 && low >= 0xa0 && low <= 0xa9) return true;
  }
  for (let at = bytes.indexOf(0xef, 1); at >= 0; at = bytes.indexOf(0xef, at + 1)) {
    if (bytes[at + 1] === 0xbb || (bytes[at + 1] === 0xb8 && bytes[at + 3] === 0xef)) return true;
  }
  return bytes.includes(0xf3);
}
