import { createRequire } from "node:module";
import { resolve } from "node:path";
import type { Options } from "tsup";

export type Plugin = NonNullable<Options["esbuildPlugins"]>[number];

/** Libraries that most runs never call, each with a sibling that depends on it. */
const ON_DEMAND = {
  diff: "prompt-roots",
  "fast-glob": "prompt-roots",
  ignore: "prompt-roots",
  picomatch: "prompt-roots",
  "smol-toml": "overrides-render",
  "write-file-atomic": "appdata",
  yaml: "overrides-render",
  yauzl: "sentinel",
};

/** Each becomes a file of its own in `dist/vendor`, because V8 scans all of a bundle at every start. */
export const vendorEntries: Record<string, string> = Object.fromEntries(
  Object.entries(ON_DEMAND).map(([name, sibling]) => [
    `vendor/${name}`,
    createRequire(resolve("..", sibling, "package.json")).resolve(name),
  ]),
);

/** esbuild copies an imported module's own keys at once, but looks up inherited ones at each use. */
const standIn = (file: string): string => `
let library;
const get = (_, key) => (key === "__esModule" ? undefined : (library ??= require(${JSON.stringify(file)}))[key]);
module.exports = Object.create(new Proxy({}, { get }));`;

/** Points ws's own imports of those libraries at `dist/vendor`, and puts off the loading until the first use. */
export const loadOnDemand: Plugin = {
  name: "load-on-demand",
  setup(build) {
    build.onResolve({ filter: new RegExp(`^(?:${Object.keys(ON_DEMAND).join("|")})$`) }, ({ path, importer, kind }) => {
      if (createRequire(importer).resolve(path) !== vendorEntries[`vendor/${path}`]) return undefined;
      const file = `./vendor/${path}.js`;
      return kind === "import-statement" ? { path: file, namespace: "on-demand" } : { path: file, external: true };
    });
    build.onResolve({ filter: /./, namespace: "on-demand" }, ({ path }) => ({ path, external: true }));
    build.onLoad({ filter: /./, namespace: "on-demand" }, ({ path }) => ({ contents: standIn(path) }));
  },
};
