import type { Harness } from "../model/harness.js";
import { marketplace, pluginManifest } from "../model/plugins.js";
import { fileNames, keyIn, namedPaths, valuesOf } from "../model/references.js";
import { codexFormats } from "./formats.js";
import { isApproved } from "./hooks-file.js";
import { CODEX_LOADING } from "./loading.js";
import { CODEX_PLUGIN } from "./packaging.js";
import { CODEX_POLICY } from "./policy.js";
import { CODEX_SETTINGS } from "./settings.js";
import { CODEX_USER } from "./user.js";

export const codex: Harness = {
  id: "codex",
  target: {
    label: "Codex",
    version: "0.177.3",
    verified: true,
    aliases: ["codex-cli", "openai-codex"],
    markers: [".codex"],
    kinds: codexFormats,
  },
  roots: {
    patterns: [
      "{AGENTS,AGENTS.override}.md",
      ".codex/{config.toml,hooks.json}",
      ".codex/{rules,ws-rules,agents,skills,hooks}/**",
      ".agents/skills/**",
      ".agents/ws/**",
      ".agents/plugins/marketplace.json",
      "{.codex-plugin,.claude-plugin,.cursor-plugin}/**",
    ],
    running: [/\.codex\/config\.toml/],
    naming: [
      {
        file: /\.codex\/config\.toml/,
        read: (config, folder) => [
          ...namedPaths("file", folder, config.model_instructions_file),
          ...namedPaths(
            "file",
            folder,
            valuesOf(config.agents).map((agent) => keyIn(agent, "config_file")),
          ),
          ...fileNames(config.project_doc_fallback_filenames),
        ],
      },
      pluginManifest(/\.codex-plugin\/plugin\.json/),
      marketplace(/\.agents\/plugins\/marketplace\.json/),
    ],
  },
  loading: CODEX_LOADING,
  plugin: CODEX_PLUGIN,
  statusHook: {
    protocol: {
      output: "nested",
      maxBytes: 9000,
      projectHooks: ".codex/hooks.json",
      userHooks: { folder: ".codex", file: "hooks.json", variable: "CODEX_HOME" },
    },
    approval: { advice: "Codex skips the hook until you approve it with /hooks.", isGiven: isApproved },
  },
  policy: CODEX_POLICY,
  settingsFiles: CODEX_SETTINGS,
  misplaced: [
    { path: ".codex/config.toml", at: ["mcp", "servers"], reads: "servers only from tables named [mcp_servers.NAME]" },
    { path: ".codex/config.toml", at: ["mcpServers"], reads: "servers only from tables named [mcp_servers.NAME]" },
  ],
  user: CODEX_USER,
};
