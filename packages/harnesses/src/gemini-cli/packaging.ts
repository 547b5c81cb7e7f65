import { isEmpty } from "@ws/repo";
import type { Packing, PluginFacts } from "../model/plugin-facts.js";
import { hooksFile, SKILL_PATH } from "../model/plugin-formats.js";

const ROOT = "${extensionPath}";

const PACKING: Packing = {
  // It installs a repository only if the manifest is at the top.
  folder: ".",
  // A GEMINI.md here would also be read as the instructions for working on this folder.
  paths: { skill: SKILL_PATH, agent: "agents/{name}.md", command: "commands/{path}.toml", rule: "rules/{name}.md" },
  roots: () => ({ hook: ROOT, mcp: ROOT, skill: ROOT, agent: ROOT }),
  rules: { via: "always" },
  toolName: "mcp_{server}_{tool}",
  ignoredKeys: { mcp: ["trust"] },
  manifests({ info: { name, version = "0.0.0", description }, documents, hooks, servers }) {
    const contextFileName = documents.flatMap(({ kind, path }) => (kind === "rule" ? path : []));
    return {
      "gemini-extension.json": {
        name,
        version,
        description,
        ...(contextFileName.length > 0 && { contextFileName }),
        ...(!isEmpty(servers) && { mcpServers: servers }),
      },
      ...hooksFile("hooks/hooks.json", hooks),
    };
  },
  install: (_plugin, place) => [`gemini extensions install ${place(".")}`],
};

export const GEMINI_PLUGIN: PluginFacts = {
  manifests: ["gemini-extension.json"],
  rootVariables: ["extensionPath"],
  parts: {
    skills: { at: ["skills"], inProject: ".gemini/skills" },
    agents: { at: ["agents"], inProject: ".gemini/agents" },
    commands: { at: ["commands"], inProject: ".gemini/commands" },
    hooks: { at: ["hooks/hooks.json"], inProject: ".gemini/settings.json" },
    mcpServers: { at: [], inProject: ".gemini/settings.json" },
    contextFileName: { at: ["GEMINI.md"], inProject: "AGENTS.md" },
  },
  takesAsIs: ["skills"],
  packing: PACKING,
};
