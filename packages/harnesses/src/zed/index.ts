import type { Harness } from "../model/harness.js";

export const zed: Harness = {
  id: "zed",
  roots: {
    patterns: [
      "/{.rules,.cursorrules,.windsurfrules,.clinerules,AGENT.md,AGENTS.md,CLAUDE.md,GEMINI.md}",
      "/.github/copilot-instructions.md",
      ".agents/skills/**",
      ".zed/settings.json",
    ],
  },
};
