import { mapValues, type Fields } from "@ws/repo";
import type { Packing, PluginContents, PluginFacts } from "../model/plugin-facts.js";
import {
  agentPlugin,
  fitsAgentPlugins,
  hooksFile,
  marketplaceOf,
  PLUGIN_ROOT,
  serversFile,
  SKILL_PATH,
} from "../model/plugin-formats.js";

const OWN_FOLDER = "com.github.copilot";

const allFit = (servers: PluginContents["servers"]): boolean =>
  Object.values(servers).every((server) => fitsAgentPlugins(server));

/** Without a working folder, a plugin's server would start in the plugin. */
const inProject = (server: Fields): Fields =>
  server.url === undefined ? { ...server, cwd: server.cwd ?? "." } : server;

const PACKING: Packing = {
  folder: "plugins/copilot",
  paths: { skill: SKILL_PATH, agent: "agents/{name}.agent.md", rule: "rules/{name}.mdc" },
  relocate: (path, servers) => (allFit(servers) ? `${OWN_FOLDER}/${path}` : path),
  roots: () => ({ hook: PLUGIN_ROOT, mcp: PLUGIN_ROOT }),
  rules: { via: "always", keys: (description) => ({ description, alwaysApply: true }) },
  startsHooksInPlugin: true,
  prefixes: ["agent"],
  prefixesTypedNames: true,
  toolName: "{server}-{tool}",
  manifests: ({ info, hooks, servers }) =>
    allFit(servers)
      ? { ...agentPlugin(info, servers), ...hooksFile(`${OWN_FOLDER}/hooks/hooks.json`, hooks) }
      : {
          "plugin.json": { ...info },
          ...serversFile(".mcp.json", mapValues(servers, inProject)),
          ...hooksFile("hooks.json", hooks),
        },
  marketplace: marketplaceOf,
  install: (plugin, place) => [
    `copilot plugin marketplace add ${place(".")}`,
    `copilot plugin install ${plugin}@${plugin}`,
  ],
};

// It also takes the Agent Plugins format, in which its own parts have a folder.
export const COPILOT_PLUGIN: PluginFacts = {
  manifests: [".plugin/plugin.json", ".github/plugin/plugin.json", "plugin.json"],
  otherManifests: [".claude-plugin/plugin.json"],
  marketplaces: [".github/plugin/marketplace.json", "marketplace.json"],
  rootVariables: ["PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"],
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
  takesAsIs: ["skills", "commands", "agents", "hooks", "mcpServers"],
  packing: PACKING,
};
