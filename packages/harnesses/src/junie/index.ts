import type { Harness } from "../model/harness.js";

export const junie: Harness = {
  id: "junie",
  roots: {
    patterns: [
      "AGENTS.md",
      ".junie/guidelines.md",
      ".junie/{guidelines,rules,commands,skills,agents}/**",
      ".junie/mcp/mcp.json",
    ],
  },
};
