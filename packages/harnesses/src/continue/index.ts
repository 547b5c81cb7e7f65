import type { Harness } from "../model/harness.js";

export const continueDev: Harness = {
  id: "continue",
  roots: {
    patterns: [".continuerules", ".continue/{rules,agents,mcpServers,prompts,assistants}/**"],
    secret: [/mcpServers\/[^/]+/],
  },
};
