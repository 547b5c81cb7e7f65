import type { NamingFile } from "./harness.js";
import { keyIn, namedPaths, resolveFrom, stringsIn, valuesOf, type Reference } from "./references.js";

// Several harnesses read plugins in this one layout.

const PLUGIN_PARTS = ["skills", "commands", "agents", "hooks", "output-styles", "workflows", ".mcp.json", ".lsp.json"];

const PLUGIN_KEYS = [
  "skills",
  "commands",
  "agents",
  "hooks",
  "mcpServers",
  "lspServers",
  "outputStyles",
  "workflows",
  "apps",
];

export function pluginManifest(file: RegExp): NamingFile {
  return {
    file,
    read: (config, _folder, plugin) =>
      namedPaths("tree", plugin, [PLUGIN_PARTS, PLUGIN_KEYS.map((key) => config[key])]),
  };
}

export function marketplace(file: RegExp): NamingFile {
  const partsOf = (plugin: unknown, project: string): Reference[] =>
    stringsIn([keyIn(plugin, "source"), keyIn(keyIn(plugin, "source"), "path")]).flatMap((source) =>
      namedPaths("tree", resolveFrom(project, source), [PLUGIN_PARTS, PLUGIN_KEYS.map((key) => keyIn(plugin, key))]),
    );
  return {
    file,
    read: (config, _folder, project) => valuesOf(config.plugins).flatMap((plugin) => partsOf(plugin, project)),
  };
}
