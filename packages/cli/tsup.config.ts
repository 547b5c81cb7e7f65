import { defineConfig } from "tsup";

export default defineConfig({
  entry: ["src/bin.ts", "src/main.ts", "src/hook.ts"],
  // CommonJS starts faster than ESM on Node 20.
  format: "cjs",
  target: "node20",
  removeNodeProtocol: false,
  noExternal: [/^(?!\.\/(?:main|hook)\.js$)/],
  external: ["./main.js", "./hook.js"],
  esbuildOptions(options) {
    // jsonc-parser's UMD build cannot be bundled.
    options.mainFields = ["module", "main"];
    options.supported = { "dynamic-import": false };
  },
});
