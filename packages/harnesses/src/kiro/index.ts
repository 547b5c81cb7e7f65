import type { Harness } from "../model/harness.js";

export const kiro: Harness = {
  id: "kiro",
  roots: {
    patterns: [
      "{AGENTS,AmazonQ}.md",
      ".kiro/{steering,prompts,skills,agents,hooks}/**",
      ".kiro/settings/mcp.json",
      ".amazonq/{rules,prompts,cli-agents}/**",
      ".amazonq/mcp.json",
    ],
    optIn: ["/README.md"],
    secret: [/\.kiro\/hooks\/.+/, /\.kiro\/agents\/[^/]+\.json/],
  },
};
