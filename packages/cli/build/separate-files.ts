import { createRequire } from "node:module";
import { resolve } from "node:path";
import type { Options } from "tsup";

export type Plugin = NonNullable<Options["esbuildPlugins"]>[number];

/** Libraries that the source loads on first use, each with a sibling that depends on it. */
const LATE_LIBRARIES = {
  "@secretlint/secretlint-rule-preset-recommend": "repo",
  acorn: "publish",
  diff: "prompt-roots",
  "markdown-it": "publish",
  picomatch: "prompt-roots",
  "smol-toml": "prompt-roots",
  unbash: "prompt-roots",
  undici: "fetch",
  yaml: "prompt-roots",
};

export const vendorEntries: Record<string, string> = Object.fromEntries(
  Object.entries(LATE_LIBRARIES).map(([name, sibling]) => [
    `vendor/${name}`,
    createRequire(resolve("..", sibling, "package.json")).resolve(name),
  ]),
);

/** Keeps what a run may never need in files of its own, because V8 scans all of a bundle at every start. */
export const separateFiles: Plugin = {
  name: "separate-files",
  setup(build) {
    build.onResolve({ filter: /^\.\/(?:hook|main)\.js$/ }, ({ path, importer }) =>
      importer === resolve("src/bin.ts") ? { path, external: true } : undefined,
    );

    build.onResolve({ filter: /^\.\/library\.js$/ }, ({ resolveDir }) =>
      resolveDir === resolve("../overrides-render/src/yaml") ? { path: resolve("build/late-yaml.ts") } : undefined,
    );
    build.onResolve(
      { filter: new RegExp(`^(?:${Object.keys(LATE_LIBRARIES).join("|")})$`) },
      ({ path, importer, kind }) => {
        const isSameLibrary =
          importer === resolve("build/late-yaml.ts") ||
          createRequire(importer).resolve(path) === vendorEntries[`vendor/${path}`];
        return kind !== "import-statement" && isSameLibrary
          ? { path: `./vendor/${path}.js`, external: true }
          : undefined;
      },
    );
  },
};
