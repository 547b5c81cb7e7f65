import { isMap, type Fields } from "@ws/repo";
import type { Harness } from "../model/harness.js";
import { namedPaths, type Reference } from "../model/references.js";
import { copilotFormats, copilotTools } from "./formats.js";
import { COPILOT_LOADING } from "./loading.js";

function namedByEditorSettings(config: Fields, _folder: string, project: string): Reference[] {
  return Object.entries(config).flatMap(([key, value]) => {
    if (!/^chat\..*Locations$/.test(key)) return [];
    const folders = isMap(value) ? Object.keys(value).filter((folder) => value[folder]) : value;
    return namedPaths("glob", project, folders);
  });
}

export const copilot: Harness = {
  id: "copilot",
  target: {
    label: "Copilot",
    version: "1.0.102",
    verified: true,
    aliases: ["github-copilot", "copilot-cli", "github-copilot-cli"],
    markers: [
      ".github/agents",
      ".github/skills",
      ".github/instructions",
      ".github/prompts",
      ".github/hooks",
      ".github/copilot-instructions.md",
      ".github/mcp.json",
      ".vscode/mcp.json",
    ],
    tools: copilotTools,
    kinds: copilotFormats,
  },
  roots: {
    patterns: [
      "{AGENTS,CLAUDE,GEMINI}.md",
      ".mcp.json",
      ".github/{copilot-instructions.md,mcp.json,lsp.json}",
      ".github/{instructions,prompts,agents,skills,hooks,extensions}/**",
      ".github/copilot/{settings,settings.local}.json",
      ".claude/{rules,agents,skills,commands}/**",
      ".claude/{settings,settings.local}.json",
      ".agents/skills/**",
      ".agents/ws/**",
      ".vscode/{mcp,settings}.json",
    ],
    importing: [/copilot-instructions\.md/],
    linking: [/\.github\/copilot-instructions\.md/, /\.github\/(?:instructions|prompts)\/.*/],
    running: [/\.github\/(?:hooks\/[^/]+|lsp)\.json/],
    secret: [/\.github\/(?:hooks\/[^/]+|lsp)\.json/],
    naming: [{ file: /\.vscode\/settings\.json/, read: namedByEditorSettings }],
  },
  loading: COPILOT_LOADING,
  // It also takes the Agent Plugins format, in which its own parts have a folder.
  plugin: {
    manifests: [".plugin/plugin.json", ".github/plugin/plugin.json", "plugin.json"],
    marketplaces: [".github/plugin/marketplace.json", "marketplace.json"],
    rootVariables: ["PLUGIN_ROOT"],
    parts: {
      skills: { at: ["skills"], inProject: ".github/skills" },
      agents: { at: ["agents", "com.github.copilot/agents"], inProject: ".github/agents" },
      commands: { at: ["commands", "com.github.copilot/commands"], inProject: ".claude/commands" },
      rules: { at: ["rules", "com.github.copilot/rules"], inProject: ".cursor/rules" },
      hooks: {
        at: ["hooks.json", "hooks/hooks.json", "com.github.copilot/hooks/hooks.json"],
        inProject: ".github/hooks/plugin.json",
      },
      mcpServers: { at: [".mcp.json", "mcp.json"], inProject: ".mcp.json" },
    },
  },
  statusHook: {
    protocol: {
      output: "progress",
      maxBytes: 9000,
      projectHooks: ".github/hooks/",
      userHooks: { folder: ".copilot", file: "hooks/ws-status.json", variable: "COPILOT_HOME" },
    },
    // VS Code runs these hooks in Claude Code's shape.
    findCaller: (input, env) =>
      "transcript_path" in input && "timestamp" in input && !env.COPILOT_CLI ? "claude" : undefined,
  },
  fragileFiles: [{ paths: [".github/hooks/"], effect: "Copilot ignores", allowsComments: true }],
};
