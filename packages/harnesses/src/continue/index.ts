import type { Harness } from "../model/harness.js";

export const continueDev: Harness = {
  id: "continue",
  roots: {
    patterns: [".continue/{rules,agents,mcpServers}/**"],
    secret: [/mcpServers\/[^/]+/],
  },
};
