/* eslint-disable @typescript-eslint/no-require-imports, @typescript-eslint/no-unsafe-return */
// Most runs need none of these, and a start-up hook cannot afford to load them. `import()` would make the API async.

export const loadDiff = (): typeof import("diff") => require("diff");
export const loadFastGlob = (): typeof import("fast-glob") => require("fast-glob");
export const loadIgnore = (): typeof import("ignore") => require("ignore");
export const loadPicomatch = (): typeof import("picomatch") => require("picomatch");
export const loadToml = (): typeof import("smol-toml") => require("smol-toml");
export const loadYaml = (): typeof import("yaml") => require("yaml");

export const loadShellParser = (): typeof import("unbash") => require("unbash");
