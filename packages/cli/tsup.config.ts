import { basename } from "node:path";
import { defineConfig } from "tsup";
import { thirdPartyNotices } from "./build/notices.js";
import { loadOnDemand, vendorEntries, type Plugin } from "./build/on-demand.js";

/** Only for the bin: other folders have a `./hook.js` of their own. */
const keepEntriesApart: Plugin = {
  name: "keep-entries-apart",
  setup: (build) =>
    build.onResolve({ filter: /^\.\/(?:main|hook)\.js$/ }, ({ path, importer }) =>
      basename(importer) === "bin.ts" ? { path, external: true } : undefined,
    ),
};

export default defineConfig({
  entry: { bin: "src/bin.ts", main: "src/main.ts", hook: "src/hook.ts", ...vendorEntries },
  // CommonJS starts faster than ESM on Node 20.
  format: "cjs",
  target: "node20",
  removeNodeProtocol: false,
  noExternal: [/./],
  esbuildPlugins: [keepEntriesApart, loadOnDemand, thirdPartyNotices],
  esbuildOptions(options) {
    // jsonc-parser's UMD build cannot be bundled.
    options.mainFields = ["module", "main"];
    options.supported = { "dynamic-import": false };
  },
});
