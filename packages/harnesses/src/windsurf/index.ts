import type { Harness } from "../model/harness.js";

export const windsurf: Harness = {
  id: "windsurf",
  roots: { patterns: ["{AGENTS.md,.windsurfrules}", "{.windsurf,.devin}/**"] },
};
