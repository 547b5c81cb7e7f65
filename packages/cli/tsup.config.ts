import { rmSync } from "node:fs";
import { defineConfig, type Options } from "tsup";
import { asciiOnly } from "../../tsup.base.js";
import { thirdPartyNotices } from "./build/notices.js";
import { separateFiles, vendorEntries } from "./build/separate-files.js";

// The two builds run side by side, so neither may clean.
rmSync("dist", { recursive: true, force: true });

const common: Options = {
  // CommonJS starts faster than ESM on Node 20.
  format: "cjs",
  target: "node20",
  removeNodeProtocol: false,
  noExternal: [/./],
  // Naming each function again would cost every start. With WS_DEBUG set, the build keeps the names instead.
  minify: !process.env.WS_DEBUG,
  esbuildPlugins: [separateFiles, thirdPartyNotices],
  plugins: [asciiOnly],
  esbuildOptions(options) {
    // jsonc-parser's UMD build cannot be bundled.
    options.mainFields = ["module", "main"];
    options.supported = { "dynamic-import": false };
  },
};

export default defineConfig([
  // A command loads only the chunks that it uses. Without `treeshake`, tsup turns minified chunks into broken CommonJS.
  { ...common, entry: { main: "src/main.ts" }, splitting: true, treeshake: true },
  {
    ...common,
    entry: { bin: "src/bin.ts", hook: "src/hook.ts", ...vendorEntries },
    // Minified acorn has no other sign of CommonJS, and publint takes its list of keywords for an ES module.
    footer: { js: "module.exports;" },
  },
]);
