import type { Harness } from "../model/harness.js";

export const amazonQ: Harness = {
  id: "amazon-q",
  roots: {
    patterns: ["{AGENTS,AmazonQ}.md", ".amazonq/{rules,prompts,cli-agents}/**", ".amazonq/mcp.json"],
    optIn: ["/README.md"],
    secret: [/cli-agents\/[^/]+/],
  },
};
