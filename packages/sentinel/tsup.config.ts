import type { Options } from "tsup";
import { library } from "../../tsup.base.js";

const base = library({ index: "src/index.ts", template: "src/template/index.ts" });

export default {
  ...base,
  // A shared chunk would make the main entry, which hooks load on every start, two files instead of one.
  splitting: false,
  // tsup resolves `paths` from the package folder unless told otherwise.
  dts: base.dts && { compilerOptions: { ignoreDeprecations: "6.0", baseUrl: "../.." } },
} satisfies Options;
