import type { Harness } from "../model/harness.js";
import { pluginManifest } from "../model/plugins.js";
import { cursorFormats } from "./formats.js";

export const cursor: Harness = {
  id: "cursor",
  target: {
    label: "Cursor",
    version: "2026 documentation",
    verified: false,
    aliases: ["cursor-cli", "cursor-agent"],
    markers: [".cursor", ".cursorrules"],
    kinds: cursorFormats,
  },
  roots: {
    patterns: [
      "{AGENTS.md,.cursorrules}",
      "/CLAUDE.md",
      ".cursor/{rules,skills,commands,agents,hooks}/**",
      ".cursor/{hooks,mcp,cli,environment,settings,sandbox}.json",
      ".grok/{skills,agents}/**",
      ".cursor/BUGBOT.md",
      ".cursor-plugin/**",
      "{.claude,.codex}/{skills,agents}/**",
      ".claude/{settings,settings.local}.json",
      ".agents/skills/**",
    ],
    importing: [/\.cursor\/rules\/.*\.mdc?/],
    secret: [/(?:cli|environment)\.jsonc?/],
    naming: [pluginManifest(/\.cursor-plugin\/plugin\.json/)],
  },
  plugin: {
    manifests: [".cursor-plugin/plugin.json"],
    marketplaces: [".cursor-plugin/marketplace.json"],
    rootVariables: ["CURSOR_PLUGIN_ROOT"],
    parts: {
      skills: { at: ["skills"], inProject: ".cursor/skills" },
      agents: { at: ["agents"], inProject: ".cursor/agents" },
      commands: { at: ["commands"], inProject: ".cursor/commands" },
      rules: { at: ["rules"], inProject: ".cursor/rules" },
      hooks: { at: ["hooks/hooks.json"], inProject: ".cursor/hooks.json" },
      mcpServers: { at: ["mcp.json"], inProject: ".cursor/mcp.json" },
    },
  },
  loading: { skill: { usesName: true, isRace: true }, command: { shows: [] }, agent: { usesName: true } },
  statusHook: {
    protocol: {
      output: "context-only",
      maxBytes: 9000,
      projectHooks: ".cursor/hooks.json",
      userHooks: { folder: ".cursor", file: "hooks.json" },
    },
  },
  fragileFiles: [
    { paths: [".cursor/hooks.json"], hasUserCopy: true, effect: "Cursor cannot read", allowsComments: true },
  ],
};
