import type { Packing, PluginFacts } from "../model/plugin-facts.js";
import { hooksFile, marketplaceOf, serversFile, SKILL_PATH } from "../model/plugin-formats.js";
import { USUAL_PLUGIN_PARTS } from "../model/plugin-parts.js";

const ROOT = "${CLAUDE_PLUGIN_ROOT}";

const PACKING: Packing = {
  folder: "plugins/claude",
  paths: { skill: SKILL_PATH, agent: "agents/{name}.md", command: "commands/{path}.md" },
  roots: () => ({ hook: ROOT, mcp: ROOT, skill: ROOT, agent: ROOT, command: ROOT }),
  // A subagent reads a project's instructions, but not what a hook said at the start of the session.
  rules: { via: "hook", events: ["SessionStart", "SubagentStart"], maxBytes: 9000 },
  dialect: { canAsk: true },
  prefixes: ["skill", "agent", "command"],
  serverName: (plugin, server) => `plugin_${plugin}_${server.replace(/[^\w-]/g, "_")}`,
  toolName: "mcp__{server}__{tool}",
  ignoredKeys: { agent: ["permissionMode", "hooks", "mcpServers"] },
  manifests: ({ info, hooks, servers }) => ({
    // Its strict validation wants an author.
    ".claude-plugin/plugin.json": { ...info, author: info.author ?? { name: info.name } },
    ...hooksFile("hooks/hooks.json", hooks),
    ...serversFile(".mcp.json", servers),
  }),
  marketplace: marketplaceOf,
  reservedNames:
    /^(?:agent-skills|anthropic-agent-skills|claude-code-(?:marketplace|plugins)|claude-community|claude-for-(?:legal|financial-services)|financial-services-plugins|first-party-plugins|healthcare|knowledge-work-plugins|life-sciences|inline|builtin|skills-dir|claude-tag-plugins)$|official-(?:anthropic|claude)|(?:anthropic|claude)-official|^(?:anthropic|claude)-(?:marketplace|plugins|director(?:y|ies))/,
  install: (plugin, place) => [
    `claude plugin marketplace add ${place(".")}`,
    `claude plugin install ${plugin}@${plugin}`,
  ],
};

export const CLAUDE_PLUGIN: PluginFacts = {
  manifests: [".claude-plugin/plugin.json"],
  marketplaces: [".claude-plugin/marketplace.json"],
  rootVariables: ["CLAUDE_PLUGIN_ROOT"],
  parts: USUAL_PLUGIN_PARTS,
  addsPaths: ["skills", "hooks", "mcpServers"],
  takesAsIs: ["skills", "commands", "agents"],
  packing: PACKING,
};
