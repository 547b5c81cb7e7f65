import type { Harness } from "../model/harness.js";

export const amp: Harness = {
  id: "amp",
  roots: { patterns: ["AGENTS.md", ".agents/{skills,checks}/**", ".amp/settings.{json,jsonc}", ".amp/plugins/**"] },
};
