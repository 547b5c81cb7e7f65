import { createRequire } from "node:module";
import { resolve } from "node:path";
import type { Options } from "tsup";

export type Plugin = NonNullable<Options["esbuildPlugins"]>[number];

/** Libraries that the source loads with `require` on first use, each with a sibling that depends on it. */
const LATE_LIBRARIES = {
  diff: "prompt-roots",
  "fast-glob": "prompt-roots",
  ignore: "prompt-roots",
  picomatch: "prompt-roots",
  "smol-toml": "prompt-roots",
  "write-file-atomic": "appdata",
  yaml: "prompt-roots",
};

/** Source files that import such libraries at once, each with the file that takes its place. */
const LATE_STAND_INS = new Map([
  [resolve("../overrides-render/src/yaml/library.js"), resolve("build/late-yaml.ts")],
  [resolve("../overrides-render/src/paths/libraries.js"), resolve("build/late-paths.ts")],
]);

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
    build.onResolve({ filter: /\/librar(?:y|ies)\.js$/ }, ({ path, resolveDir }) => {
      const late = LATE_STAND_INS.get(resolve(resolveDir, path));
      return late === undefined ? undefined : { path: late };
    });
    build.onResolve(
      { filter: new RegExp(`^(?:${Object.keys(LATE_LIBRARIES).join("|")})$`) },
      ({ path, importer, kind }) => {
        const isSameLibrary =
          [...LATE_STAND_INS.values()].includes(importer) ||
          createRequire(importer).resolve(path) === vendorEntries[`vendor/${path}`];
        return kind === "require-call" && isSameLibrary ? { path: `./vendor/${path}.js`, external: true } : undefined;
      },
    );
  },
};
