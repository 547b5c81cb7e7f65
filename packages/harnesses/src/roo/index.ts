import type { Harness } from "../model/harness.js";

export const roo: Harness = {
  id: "roo",
  roots: {
    patterns: [
      "{AGENTS.md,AGENT.md,AGENTS.local.md,.roorules,.roorules-*,.roomodes}",
      ".roo/{rules,rules-*,commands,skills,tools}/**",
      ".agents/skills-*/**",
      ".roo/mcp.json",
    ],
  },
};
