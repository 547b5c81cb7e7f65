import type { Dialect } from "@ws/hook-runner";
import type { Fields } from "@ws/repo";
import type { Kind } from "../canon/kinds.js";

/** How it lays out a plugin. Paths count from the plugin's folder. */
export interface PluginFacts {
  /** The files that show a folder to be one. */
  manifests: string[];
  /** Other harnesses' manifests, which it takes where it finds none of its own. */
  otherManifests?: string[];
  /** The files that list a repository's plugins. */
  marketplaces?: string[];
  /** The variables that stand for the plugin's folder. */
  rootVariables: string[];
  /** By the manifest's key: where that part lies unless the key says otherwise, and where a project has the same. */
  parts: Record<string, { at: string[]; inProject: string }>;
  /** The keys whose paths add to the usual place. Those of the others replace it. */
  addsPaths?: string[];
  /** The kinds that it does not take from a plugin as they are. */
  lacks?: Kind[];
  /** Of another harness's plugin, the parts that it can use as they lie there. */
  takesAsIs?: string[];
  /** Absent: ws reads such plugins, and builds none. */
  packing?: Packing;
}

/** What a plugin says of itself. */
export interface PluginInfo {
  name: string;
  version?: string;
  description?: string;
  author?: { name: string; email?: string; url?: string };
  homepage?: string;
  repository?: string;
  license?: string;
  keywords?: string[];
}

/** A skill, agent, command or rule in a plugin. */
export interface PackedDocument {
  kind: Kind;
  /** From the plugin's folder. */
  path: string;
  fields: Fields;
  body: string;
}

/** What one harness's plugin holds, in that harness's own keys. */
export interface PluginContents {
  info: PluginInfo;
  documents: PackedDocument[];
  /** The text of its hooks file, if it has hooks. */
  hooks: string | undefined;
  servers: Record<string, Fields>;
}

/** What stands for the plugin's folder. Absent: the harness replaces nothing in a body of that kind. */
export interface PluginRoots {
  /** In a hook's command, between double quotes. */
  hook: string;
  mcp: string;
  skill?: string;
  agent?: string;
  command?: string;
}

/** How ws builds a plugin for a harness. */
export interface Packing {
  /** Where the plugin lies in the packed folder, whose top is `.`. */
  folder: string;
  /** Where each kind that takes a file per note goes, from the plugin's folder. Absent: it has no such place. */
  paths: Partial<Record<"skill" | "agent" | "command" | "rule", string>>;
  /** The path of an agent, a command or a rule, where that depends on the format that the servers allow. */
  relocate?: (path: string, servers: PluginContents["servers"]) => string;
  /** The kinds that get no file after all, because the manifest holds them. */
  inManifest?: Kind[];
  roots: (plugin: string) => PluginRoots;
  /**
   * How rules travel.
   * - `native`: as the harness's own rule files, with their scope.
   * - `always`: as files that always apply, with these keys.
   * - `hook`: hooks on these events print them, each at most `maxBytes`.
   */
  rules:
    | { via: "native" }
    | { via: "always"; keys?: (description: string) => Fields }
    | { via: "hook"; events: string[]; maxBytes: number };
  /** It starts a plugin's hook in the plugin's folder, and not in the project. */
  startsHooksInPlugin?: boolean;
  /** What a person has to do before its hooks run, as a sentence. */
  hookAdvice?: string;
  /** How the hook runner speaks to a harness that needs no runner outside a plugin. */
  dialect?: Dialect;
  /** The kinds whose names it puts behind the plugin's name and a colon. */
  prefixes?: Kind[];
  /** A person types a skill behind that prefix, although the model knows it without. */
  prefixesTypedNames?: boolean;
  /** Its name for a plugin's MCP server, where that is not the server's own. */
  serverName?: (plugin: string, server: string) => string;
  /** What its model calls an MCP tool, with `{server}` and `{tool}`. */
  toolName?: string;
  /** The keys that it ignores in a plugin, by kind. */
  ignoredKeys?: Partial<Record<Kind, string[]>>;
  /** What a server does differently in a plugin, as a sentence. */
  serverCaveat?: (server: Fields) => string | undefined;
  /** The manifest, and the files for hooks and servers, by their path from the plugin's folder. Data becomes JSON. */
  manifests: (contents: PluginContents) => Record<string, Fields | string>;
  /** The data of the first of its `marketplaces`. `source` leads to the plugin's folder. */
  marketplace?: (info: PluginInfo, source: string) => Fields;
  /** The names that it refuses for a marketplace. */
  reservedNames?: RegExp;
  /** The commands that install it. `place` gives a path in the packed folder, ready for a shell. */
  install: (plugin: string, place: (path: string) => string) => string[];
}
