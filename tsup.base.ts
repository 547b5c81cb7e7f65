import { copyFile } from "node:fs/promises";
import type { Options } from "tsup";
import { escapeChar } from "./packages/repo/src/data/text.js";

/** esbuild leaves regular expressions as they are, and one other character makes V8 hold all of a file in UTF-16. */
export const asciiOnly: NonNullable<Options["plugins"]>[number] = {
  name: "ascii-only",
  renderChunk: (code) => ({ code: code.replace(/[^\0-\x7f]/g, escapeChar) }),
};

/** Build settings shared by the libraries. Siblings are bundled: no `@ws` name can be installed from a registry. */
export function library(entry: Record<string, string>, extra: Options = {}): Options {
  return {
    entry,
    format: ["esm", "cjs"],
    target: "node20",
    clean: true,
    removeNodeProtocol: false,
    plugins: [asciiOnly],
    // The entries share their code, so that `instanceof` works across them. In CommonJS that is not the default.
    splitting: Object.keys(entry).length > 1,
    // Loaded late with `require`. A bundle would hold them even where nothing calls for them.
    external: [/^@secretlint\//, "write-file-atomic"],
    // These two have no CommonJS build.
    noExternal: [/^@ws\//, "node-diff3", "unbash"],
    // Types take most of a build's time, and only packing needs them.
    // Without `baseUrl`, tsup resolves the shared `paths` from the package's folder and misses the siblings.
    dts: process.env.WS_SKIP_TYPES ? false : { compilerOptions: { ignoreDeprecations: "6.0", baseUrl: "../.." } },
    ...extra,
  };
}

/** For a library that loads a dependency late, with `require`, which an ES module has to make for itself. */
export const withRequire: Options = {
  banner: ({ format }) =>
    format === "esm"
      ? { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' }
      : {},
};

const LICENCES = { "node-diff3": "LICENSE.md", unbash: "LICENSE" };

/** For a library that bundles these. A name with "license" in it would stop pnpm from packing our own LICENSE. */
export function withNotices(...bundled: (keyof typeof LICENCES)[]): Options {
  const copy = (name: keyof typeof LICENCES): Promise<void> =>
    copyFile(`node_modules/${name}/${LICENCES[name]}`, `dist/${name}-notice.txt`);
  return { onSuccess: async () => void (await Promise.all(bundled.map(copy))) };
}
