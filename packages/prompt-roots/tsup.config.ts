import type { Options } from "tsup";
import { library } from "../../tsup.base.js";

// src/lazy.ts loads dependencies with `require`, which an ES module has to make for itself.
const defineRequire =
  'import { createRequire as makeRequire } from "node:module"; const require = makeRequire(import.meta.url);';

export default {
  ...library({ index: "src/index.ts" }),
  banner: ({ format }) => (format === "esm" ? { js: defineRequire } : {}),
} satisfies Options;
