import { orNothing } from "../findings/errors.js";
import { toLf } from "./text.js";
import { isMap } from "./values.js";

export function parseObject(text: string | undefined): Record<string, unknown> | undefined {
  const value: unknown = text === undefined ? undefined : orNothing((): unknown => JSON.parse(text));
  return isMap(value) ? value : undefined;
}

/** Blanks out comments, keeping every position. */
export function withoutComments(json: string): string {
  return json.replace(/"(?:[^"\\\n]|\\.)*"?|\/\/.*|\/\*[^]*?(?:\*\/|$)/g, (token) =>
    token.startsWith('"') ? token : token.replace(/[^\n]/g, " "),
  );
}

/** JSON with comments and trailing commas, for the status hook, which cannot afford to load a parser. Throws as `JSON.parse` does. */
export function parseJsonc(text: string): unknown {
  const withoutTrailingCommas = (json: string): string =>
    json.replace(/"(?:[^"\\]|\\.)*"?|,(?=\s*[\]}])/g, (token) => (token === "," ? " " : token));
  return orNothing((): unknown => JSON.parse(text)) ?? JSON.parse(withoutTrailingCommas(withoutComments(text)));
}

/** Whether a stored JSON text says just what `next` does. A formatter may have laid it out differently. */
export function saysTheSame(stored: string | undefined, next: string): boolean {
  if (stored === undefined) return false;
  if (toLf(stored) === next) return true;
  // Unlike `sameData`, this stops at the first difference.
  return process.getBuiltinModule("node:util").isDeepStrictEqual(parseObject(stored), parseObject(next));
}
