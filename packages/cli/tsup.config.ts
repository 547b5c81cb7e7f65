import { defineConfig } from "tsup";
import { asciiOnly } from "./build/ascii-only.js";
import { thirdPartyNotices } from "./build/notices.js";
import { separateFiles, vendorEntries } from "./build/separate-files.js";

export default defineConfig({
  entry: {
    bin: "src/bin.ts",
    main: "src/main.ts",

    hook: "src/hook.ts",

    ...vendorEntries,
  },
  // CommonJS starts faster than ESM on Node 20.
  format: "cjs",
  target: "node20",
  clean: true,
  removeNodeProtocol: false,
  noExternal: [/./],
  // Naming each function again would cost every start. With WS_DEBUG set, the build keeps the names instead.
  minify: !process.env.WS_DEBUG,
  // Minified acorn has no other sign of CommonJS, and publint takes its list of keywords for an ES module.
  footer: { js: "module.exports;" },
  esbuildPlugins: [separateFiles, thirdPartyNotices],
  plugins: [asciiOnly],
  esbuildOptions(options) {
    // jsonc-parser's UMD build cannot be bundled.
    options.mainFields = ["module", "main"];
    options.supported = { "dynamic-import": false };
  },
});
