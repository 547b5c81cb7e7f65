import type { Options } from "tsup";
import { library } from "../../tsup.base.js";

// src/lazy.ts loads dependencies with `require`, which an ES module has to make for itself.
const defineRequire = 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);';

const base = library({ index: "src/index.ts" });

export default {
  ...base,
  // tsup would resolve the shared `paths` from this folder, and so miss the source of @ws/appdata.
  dts: base.dts && { compilerOptions: { ignoreDeprecations: "6.0", baseUrl: "../.." } },
  banner: ({ format }) => (format === "esm" ? { js: defineRequire } : {}),
} satisfies Options;
