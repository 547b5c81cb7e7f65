import { PACKED_MARKER } from "@ws/repo";
import type { PluginFacts } from "./plugin-facts.js";

/** Claude Code's layout of a plugin, which Codex reads too. */
export const USUAL_PLUGIN_PARTS: PluginFacts["parts"] = {
  skills: { at: ["skills"], inProject: ".claude/skills" },
  agents: { at: ["agents"], inProject: ".claude/agents" },
  commands: { at: ["commands"], inProject: ".claude/commands" },
  hooks: { at: ["hooks/hooks.json"], inProject: ".claude/settings.json" },
  mcpServers: { at: [".mcp.json"], inProject: ".mcp.json" },
};

/** By the manifest's key: the usual place of each part that only a plugin can have. */
export const PLUGIN_ONLY_PARTS: Readonly<Record<string, string>> = {
  lspServers: ".lsp.json",
  outputStyles: "output-styles",
  workflows: "workflows",
  monitors: "monitors",
  settings: "settings.json",
};

/** In a folder that ws has packed: its record, and the notes that `ws add` takes back, laid out as a vault. */
export const PACKED_NOTES = {
  folder: PACKED_MARKER,
  manifest: `${PACKED_MARKER}/plugin.json`,
  vault: `${PACKED_MARKER}/notes`,
  /** In those notes, it stands for `folder`. */
  root: "${WS_PLUGIN_ROOT}",
  /** Theirs, whatever the workspace's is. */
  stem: "ap",
  version: 1,
} as const;
