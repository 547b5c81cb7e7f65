import { posix } from "node:path";
import { mapTexts, mapValues, type Fields } from "@ws/repo";
import type { Packing, PluginContents, PluginFacts } from "../model/plugin-facts.js";
import {
  agentPlugin,
  fitsAgentPlugins,
  hooksFile,
  PLUGIN_ROOT,
  serversFile,
  SKILL_PATH,
} from "../model/plugin-formats.js";
import { USUAL_PLUGIN_PARTS } from "../model/plugin-parts.js";

const HOOKS = "hooks/hooks.json";

const usesRoot = (server: Fields): boolean => JSON.stringify(server).includes(PLUGIN_ROOT);

/** Its own format fills in no variable, but counts a working folder from the plugin's. */
function withoutRoot(server: Fields): Fields {
  if (!usesRoot(server)) return server.cwd === "." ? { ...server, cwd: undefined } : server;
  const cwd = String(server.cwd).startsWith(PLUGIN_ROOT) ? String(server.cwd).replace(PLUGIN_ROOT, ".") : ".";
  const root = posix.relative(posix.join("/", cwd), "/") || ".";
  return { ...mapTexts(server, (text) => text.replaceAll(PLUGIN_ROOT, root)), cwd };
}

function serverCaveat(server: Fields): string | undefined {
  const cwd = String(server.cwd ?? ".");
  if (cwd.startsWith(PLUGIN_ROOT)) return undefined;
  if (usesRoot(server))
    return "Codex starts a server that has files in the plugin in the plugin's folder, and not in the project.";
  return cwd === "." || cwd.startsWith("/")
    ? undefined
    : "Codex counts this server's working folder from the plugin's, and not from the project's.";
}

function manifests({ info, hooks, servers }: PluginContents): Record<string, Fields | string> {
  const neutral = mapValues(servers, ({ http_headers: headers, ...rest }) => (headers ? { ...rest, headers } : rest));
  const fits = Object.values(neutral).every((server) => fitsAgentPlugins(server, usesRoot(server)));
  return {
    ...(fits
      ? agentPlugin(info, neutral, hooks === undefined ? undefined : { "com.openai": { hooks: `./${HOOKS}` } })
      : { ".codex-plugin/plugin.json": { ...info }, ...serversFile(".mcp.json", mapValues(servers, withoutRoot)) }),
    ...hooksFile(HOOKS, hooks),
  };
}

const PACKING: Packing = {
  folder: "plugins/codex",
  paths: { skill: SKILL_PATH },
  roots: () => ({ hook: PLUGIN_ROOT, mcp: PLUGIN_ROOT }),
  rules: { via: "hook", events: ["SessionStart"], maxBytes: 9000 },
  hookAdvice: "Codex skips its hooks, which also carry the rules, until you approve them with /hooks.",
  prefixes: ["skill", "command"],
  toolName: "mcp__{server}__{tool}",
  serverCaveat,
  manifests,
  marketplace: ({ name }, path) => ({ name, plugins: [{ name, source: { source: "local", path } }] }),
  install: (plugin, place) => [`codex plugin marketplace add ${place(".")}`, `codex plugin add ${plugin}@${plugin}`],
};

export const CODEX_PLUGIN: PluginFacts = {
  manifests: [".codex-plugin/plugin.json"],
  otherManifests: ["plugin.json", ".claude-plugin/plugin.json", ".cursor-plugin/plugin.json"],
  marketplaces: [".agents/plugins/marketplace.json"],
  rootVariables: ["PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"],
  parts: USUAL_PLUGIN_PARTS,
  lacks: ["agent", "command"],
  takesAsIs: ["skills", "commands", "hooks"],
  packing: PACKING,
};
