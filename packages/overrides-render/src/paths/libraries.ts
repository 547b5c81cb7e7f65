import ignore from "ignore";
import picomatch from "picomatch";

// The one way to these libraries. The CLI's build swaps this file for one that loads each on first use.

export const ignoreLibrary = (): typeof ignore => ignore;
export const globLibrary = (): typeof picomatch => picomatch;
