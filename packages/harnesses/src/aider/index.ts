import type { Harness } from "../model/harness.js";
import { namedPaths } from "../model/references.js";

export const aider: Harness = {
  id: "aider",
  roots: {
    patterns: [".aider.conf.yml", "/CONVENTIONS.md"],
    secret: [/\.aider\.conf\.yml/],
    naming: [{ file: /\.aider\.conf\.yml/, read: (config, folder) => namedPaths("tree", folder, config.read) }],
  },
};
