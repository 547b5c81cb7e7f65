import type { Harness } from "../model/harness.js";
import { gooseFormats } from "./formats.js";
import { isRecipe, mayBeRecipe, namedByRecipe } from "./recipes.js";

export const goose: Harness = {
  id: "goose",
  target: {
    label: "Goose",
    version: "2026 source and documentation",
    verified: false,
    aliases: ["goose-cli", "block-goose"],
    markers: [".goose", ".goosehints"],
    kinds: gooseFormats,
  },
  roots: {
    patterns: [
      "{AGENTS.md,.goosehints}",
      "{.agents,.goose,.claude}/{skills,agents}/**",
      "{.goose,.agents}/recipes/**",
      ".agents/plugins/**",
      ".config/goose/{settings,settings.local}.json",
    ],
    importing: [/\.goosehints/],
    running: [/recipes\/[^/]+\.yaml/],
    naming: [{ file: /recipes\/[^/]+\.(?:yaml|json)/, read: namedByRecipe }],
    byContent: { mayBe: mayBeRecipe, is: isRecipe },
  },
  loading: {
    skill: { order: ["portable", "goose", "claude"], usesName: true },
    command: { shows: [] },
    agent: { usesName: true },
  },
  statusHook: {
    protocol: {
      output: "none",
      maxBytes: 0,
      projectHooks: ".agents/plugins/ws/hooks/hooks.json",
      userHooks: { folder: ".agents", file: "plugins/ws-status/hooks/hooks.json" },
    },
  },
};
