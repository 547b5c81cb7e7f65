import { isMap, type Fields } from "@ws/repo";
import type { Harness } from "../model/harness.js";
import { namedPaths, type Reference } from "../model/references.js";
import { copilotFormats, copilotTools } from "./formats.js";
import { COPILOT_LOADING } from "./loading.js";
import { COPILOT_PLUGIN } from "./packaging.js";
import { COPILOT_POLICY } from "./policy.js";
import { COPILOT_SETTINGS } from "./settings.js";
import { COPILOT_USER } from "./user.js";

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
    running: [/\.(?:github|copilot)\/(?:hooks\/[^/]+|lsp|mcp-config)\.json/],
    secret: [/\.(?:github|copilot)\/(?:hooks\/[^/]+|lsp)\.json/],
    naming: [{ file: /\.vscode\/settings\.json/, read: namedByEditorSettings }],
  },
  loading: COPILOT_LOADING,
  plugin: COPILOT_PLUGIN,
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
  policy: COPILOT_POLICY,
  settingsFiles: COPILOT_SETTINGS,
  misplaced: [
    {
      path: ".github/instructions/{path}.md",
      except: /(?:\.instructions|README)\.md$/,
      reads: "only the files here that end in .instructions.md",
    },
  ],
  user: COPILOT_USER,
  localFiles: {
    hook: { path: ".github/hooks/ws-personal.json" },
    permission: { settings: [".github/copilot/settings.local.json"] },
  },
};
