import type { Options } from "tsup";

const escaped = (char: string): string => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;

/** esbuild leaves regular expressions as they are, and one other character makes V8 hold all of a file in UTF-16. */
export const asciiOnly: NonNullable<Options["plugins"]>[number] = {
  name: "ascii-only",
  renderChunk: (code) => ({ code: code.replace(/[^\0-\x7f]/g, escaped) }),
};
