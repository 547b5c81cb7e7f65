import type { Harness } from "../model/harness.js";

export const roo: Harness = {
  id: "roo",
  roots: {
    patterns: [
      "{AGENTS.md,.roorules,.roorules-*,.roomodes}",
      ".roo/{rules,rules-*,commands,skills}/**",
      ".roo/mcp.json",
    ],
  },
};
