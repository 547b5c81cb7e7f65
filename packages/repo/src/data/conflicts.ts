import { finding, positionAt } from "../findings/diagnostics.js";
import { RenderError } from "../findings/errors.js";
import { withoutCodeBlocks } from "./markdown.js";

const CONFLICT = /^<{7}(?: .*)?\r?\n([^]*?)(?:^\|{7}(?: .*)?\r?\n[^]*?)?^={7}\r?\n([^]*?)^>{7}(?: .*)?(?:\r?\n|$)/gm;

/** Where git's first conflict starts in a text, if it has one. */
export function findConflict(text: string): number | undefined {
  const at = text.includes("<<<<<<<") ? text.search(CONFLICT) : -1;
  return at === -1 ? undefined : at;
}

/** The same outside code blocks, where a text about git may show one. */
export function findConflictInProse(text: string): number | undefined {
  if (findConflict(text) === undefined) return undefined;
  const prose = withoutCodeBlocks(text);
  return Array.from(text.matchAll(CONFLICT), ({ index }) => index).find((at) => prose[at] === "<");
}

/** A text as each side of a merge would have it: ours, then theirs. Without conflicts there is one. */
export function conflictSides(text: string): [string, ...string[]] {
  return findConflict(text) === undefined ? [text] : [text.replace(CONFLICT, "$1"), text.replace(CONFLICT, "$2")];
}

/** Taking one side of each conflict in JSON can leave a comma too many, or too few. */
export function mendCommas(json: string): string {
  return json.replace(/,(\s*\n\s*[}\]])/g, "$1").replace(/([}\]"\w])([ \t]*\r?\n\s*["{])/g, "$1,$2");
}

export function conflictError(text: string, at: number, file?: string): RenderError {
  return new RenderError(
    finding("merge-conflict.foreign", {}, { ...(file !== undefined && { file }), ...positionAt(text, at) }),
  );
}
