import text from "./text.json";

/**
 * The text of `ws-hooks.js`, with what it imports, which `npm run docs` puts into `text.json` so that any bundler can carry it. Every
 * export of a plugin must be a function, and it may import nothing that would need installing.
 */
export const OPENCODE_PLUGIN: string = text;
