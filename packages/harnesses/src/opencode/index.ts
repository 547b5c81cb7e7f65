import type { Harness } from "../model/harness.js";
import { CONFIG_NAME, HOUSEKEEPING, namedByConfig } from "./config.js";
import { OPENCODE_CONFIGS, opencodeFormats, opencodeTools, PERSONAL_PLUGIN } from "./formats.js";
import { grantsPluginAt } from "./grants.js";
import { OPENCODE_LOADING } from "./loading.js";
import { OPENCODE_PACKAGE } from "./packaging.js";
import { OPENCODE_POLICY } from "./policy.js";
import { OPENCODE_SETTINGS } from "./settings.js";
import { OPENCODE_USER } from "./user.js";

export const opencode: Harness = {
  id: "opencode",
  target: {
    label: "OpenCode",
    version: "1.19.5",
    verified: true,
    aliases: ["opencode-ai"],
    markers: [".opencode", "opencode.json", "opencode.jsonc"],
    tools: opencodeTools,
    kinds: opencodeFormats,
  },
  roots: {
    patterns: [
      "{AGENTS,CLAUDE,CONTEXT}.md",
      "opencode.{json,jsonc}",
      ".opencode/{agent,command,skill,mode,plugin,tool}{,s}/**",
      ".opencode/package.json",
      "tui.{json,jsonc}",
      "{.claude,.agents}/skills/**",
      ".agents/ws/**",
    ],
    attaching: [/\.opencode\/commands?\/.*/],
    running: [CONFIG_NAME],
    secret: [CONFIG_NAME, /plugins?\/ws-[\w-]+\.js/],
    naming: [CONFIG_NAME, /tui\.jsonc?/].map((file) => ({ file, read: namedByConfig })),
    housekeeping: HOUSEKEEPING,
  },
  loading: OPENCODE_LOADING,
  plugin: OPENCODE_PACKAGE,
  statusHook: {
    protocol: {
      output: "nested",
      maxBytes: 9000,
      projectHooks: ".opencode/plugins/",
      userHooks: { folder: ".config", file: "opencode/plugins/ws-status.js", variable: "XDG_CONFIG_HOME" },
    },
  },
  policy: OPENCODE_POLICY,
  settingsFiles: OPENCODE_SETTINGS,
  misplaced: OPENCODE_CONFIGS.map((path) => ({
    path,
    at: ["mcpServers"],
    reads: 'servers only from "mcp", in a shape of its own',
  })),
  user: OPENCODE_USER,
  localFiles: {
    hook: { path: PERSONAL_PLUGIN },
    agent: { grantsPlugin: grantsPluginAt(".opencode/plugins/ws-personal-agents.js") },
  },
};
