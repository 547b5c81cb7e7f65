import type { Harness } from "../model/harness.js";

export const cline: Harness = {
  id: "cline",
  roots: { patterns: ["AGENTS.md", ".clinerules/**", ".cline/{rules,skills,agents,hooks,plugins,workflows}/**"] },
};
