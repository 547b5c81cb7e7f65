import { library } from "../../tsup.base.js";

// src/lazy.ts loads dependencies with `require`, which an ES module has to make for itself.
const defineRequire = 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);';

export default library(
  { index: "src/index.ts" },
  { banner: ({ format }) => (format === "esm" ? { js: defineRequire } : {}) },
);
