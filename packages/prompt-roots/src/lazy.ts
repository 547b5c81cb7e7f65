/* eslint-disable @typescript-eslint/no-require-imports, @typescript-eslint/no-unsafe-return */
// Together these take as long to load as Node takes to start, and most starts of a session need none of them.

export const loadDiff = (): typeof import("diff") => require("diff");
export const loadPicomatch = (): typeof import("picomatch") => require("picomatch");
export const loadShellParser = (): typeof import("unbash") => require("unbash");
export const loadToml = (): typeof import("smol-toml") => require("smol-toml");
export const loadYaml = (): typeof import("yaml") => require("yaml");
