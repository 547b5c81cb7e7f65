/* eslint-disable @typescript-eslint/no-require-imports -- many runs need neither */
export const ignoreLibrary = (): unknown => require("ignore");
export const globLibrary = (): unknown => require("picomatch");
