import type { Fields } from "@ws/repo";
import type { Harness } from "../model/harness.js";
import { marketplace, pluginManifest } from "../model/plugins.js";
import { claudeFormats } from "./formats.js";
import { CLAUDE_LOADING } from "./loading.js";
import { CLAUDE_PLUGIN } from "./packaging.js";
import { CLAUDE_POLICY } from "./policy.js";
import { CLAUDE_SERVERS, CLAUDE_SETTINGS } from "./settings.js";
import { STARTER } from "./starter.js";
import { CLAUDE_USER, STATE_FILE } from "./user.js";

/** Copilot and Cursor run the hooks in Claude Code's settings too. */
function findCaller(input: Fields, env: Readonly<Record<string, string | undefined>>): string | undefined {
  if ("cursor_version" in input) return "cursor";
  if (env.COPILOT_CLI && !env.CLAUDECODE) return "copilot";
  // Variables are inherited when one harness is started from another's shell, so then only the input can tell.
  return "timestamp" in input && !("transcript_path" in input) ? "copilot" : undefined;
}

const SERVERS = 'a project\'s servers only from "mcpServers" in the .mcp.json at the top';
const HOOKS = 'a project\'s hooks only from "hooks" in .claude/settings.json';

export const claude: Harness = {
  id: "claude",
  target: {
    label: "Claude Code",
    version: "2.1.358",
    verified: true,
    aliases: ["claude-code", "claude-cli"],
    markers: [
      ".claude/skills",
      ".claude/agents",
      ".claude/commands",
      ".claude/rules",
      ".claude/settings.json",
      ".claude/CLAUDE.md",
      "CLAUDE.md",
      ".mcp.json",
    ],
    kinds: claudeFormats,
  },
  roots: {
    patterns: [
      "{CLAUDE,CLAUDE.local,AGENTS}.md",
      ".mcp.json",
      ".claude/{rules,skills,commands,agents,hooks,output-styles,workflows}/**",
      ".claude/{settings,settings.local,scheduled_tasks,launch}.json",
      ".claude/loop.md",
      ".claude-plugin/**",
    ],
    optIn: [".claude/{agent-memory,agent-memory-local}/**"],
    // It has scoped rules of its own, and reads AGENTS.md only as a fallback.
    needsNoPointers: true,
    copyFolders: [".claude/worktrees", ".claude/agent-memory", ".claude/agent-memory-local"],
    importing: [/(?:CLAUDE|CLAUDE\.local|AGENTS)\.md/, /\.claude\/rules\/.*\.mdc?/],
    attaching: [/\.claude\/commands?\/.*/],
    running: [/\.(?:mcp|claude)\.json/],
    housekeeping: [STATE_FILE],
    secret: [/(?:launch|scheduled_tasks|\.lsp|\.claude)\.jsonc?/],
    naming: [pluginManifest(/\.claude-plugin\/plugin\.json/), marketplace(/\.claude-plugin\/marketplace\.json/)],
  },
  loading: CLAUDE_LOADING,
  statusHook: {
    protocol: {
      output: "nested",
      maxBytes: 9000,
      projectHooks: ".claude/settings.json",
      userHooks: { folder: ".claude", file: "settings.json", variable: "CLAUDE_CONFIG_DIR" },
    },
    findCaller,
  },
  policy: CLAUDE_POLICY,
  settingsFiles: [CLAUDE_SETTINGS, CLAUDE_SERVERS],
  misplaced: [
    ...CLAUDE_SETTINGS.paths.map((path) => ({ path, at: ["mcpServers"], reads: SERVERS })),
    { path: ".claude/.mcp.json", reads: SERVERS },
    { path: ".claude/mcp.json", reads: SERVERS },
    { path: ".mcp.json", at: ["servers"], reads: SERVERS },
    { path: ".claude/hooks.json", reads: HOOKS },
    { path: ".claude/hooks/hooks.json", reads: HOOKS },
    { path: ".claude/rules/{path}.mdc", reads: "rules only from files that end in .md" },
  ],
  starter: STARTER,
  plugin: CLAUDE_PLUGIN,
  user: CLAUDE_USER,
  localFiles: {
    hook: { path: ".claude/settings.local.json" },
    permission: { settings: [".claude/settings.local.json"] },
  },
};
