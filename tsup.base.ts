import { copyFile } from "node:fs/promises";
import type { Options } from "tsup";

/** Build settings shared by the libraries. Siblings are bundled: no `@ws` name can be installed from a registry. */
export function library(entry: Record<string, string>, extra: Options = {}): Options {
  return {
    entry,
    format: ["esm", "cjs"],
    target: "node20",
    clean: true,
    removeNodeProtocol: false,
    // The entries share their code, so that `instanceof` works across them. In CommonJS that is not the default.
    splitting: Object.keys(entry).length > 1,
    // Loaded late with `require`. A bundle would hold them even where nothing calls for them.
    external: [/^@secretlint\//, "write-file-atomic"],
    // node-diff3 has no CommonJS build.
    noExternal: [/^@ws\//, "node-diff3"],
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

/** For a library that bundles node-diff3. A name with "license" in it would stop pnpm from packing our own LICENSE. */
export const withDiff3Notice: Options = {
  onSuccess: () => copyFile("node_modules/node-diff3/LICENSE.md", "dist/node-diff3-notice.txt"),
};
