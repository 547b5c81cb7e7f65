import * as yaml from "yaml";

/** The one way to the YAML library. The CLI's build swaps this file for one that loads it on first use. */
export const yamlLibrary = (): typeof yaml => yaml;
