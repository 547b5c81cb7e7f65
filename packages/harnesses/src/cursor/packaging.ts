import type { Packing, PluginContents, PluginFacts } from "../model/plugin-facts.js";
import {
  agentPlugin,
  fitsAgentPlugins,
  hooksFile,
  marketplaceOf,
  serversFile,
  SKILL_PATH,
} from "../model/plugin-formats.js";

const ROOT = "${CURSOR_PLUGIN_ROOT}";
const FOLDER = "plugins/cursor";

/** Its documentation gives the Agent Plugins format no place for anything of Cursor's own. */
function isNeutral({ documents, hooks, servers }: PluginContents): boolean {
  const neutralKeys = ["name", "description", "metadata"];
  return (
    hooks === undefined &&
    Object.values(servers).every((server) => fitsAgentPlugins(server)) &&
    documents.every(
      ({ kind, fields }) => kind === "skill" && Object.keys(fields).every((key) => neutralKeys.includes(key)),
    )
  );
}

const PACKING: Packing = {
  folder: FOLDER,
  paths: { skill: SKILL_PATH, agent: "agents/{name}.md", command: "commands/{name}.md", rule: "rules/{name}.mdc" },
  roots: () => ({ hook: ROOT, mcp: ROOT }),
  rules: { via: "native" },
  manifests: (contents) =>
    isNeutral(contents)
      ? agentPlugin(contents.info, contents.servers)
      : {
          ".cursor-plugin/plugin.json": { ...contents.info },
          ...hooksFile("hooks/hooks.json", contents.hooks),
          ...serversFile("mcp.json", contents.servers),
        },
  marketplace: marketplaceOf,
  install: (plugin, place) => [
    `mkdir -p ~/.cursor/plugins/local/${plugin}`,
    `cp -R ${place(`${FOLDER}/.`)} ~/.cursor/plugins/local/${plugin}`,
  ],
};

export const CURSOR_PLUGIN: PluginFacts = {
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
  takesAsIs: ["skills", "commands", "agents"],
  packing: PACKING,
};
