/* eslint-disable @typescript-eslint/no-require-imports, @typescript-eslint/no-unsafe-return */
// Most runs need neither of these. `import()` would make the API async.

export const loadAcorn = (): typeof import("acorn") => require("acorn");
export const loadMarkdownIt = (): typeof import("markdown-it").default => require("markdown-it");
