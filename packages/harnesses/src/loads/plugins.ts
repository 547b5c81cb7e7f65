import { posix } from "node:path";
import { isPlainPath, unique } from "@ws/repo";
import { PACKED_NOTES } from "../model/plugin-parts.js";
import { stringsIn } from "../model/references.js";
import type { Target } from "../model/target.js";
import { findHarness, HARNESSES } from "../registry.js";
import { loadDocumentsIn } from "./documents.js";
import { loadHooks, loadServers } from "./settings.js";
import type { Load, Loaded, Miss, View } from "./types.js";
import { joinLoaded, parseAt } from "./view.js";

/** All that a harness takes from the plugin in `folder`. Nothing if it is none of that harness's. */
export function loadPlugin(target: Target, view: View, folder: string): Loaded {
  const facts = findHarness(target.id)?.plugin;
  const inFolder = (path: string): string => posix.join(folder, path).replace(/\/$/, "");
  const manifest = [...(facts?.manifests ?? []), ...(facts?.otherManifests ?? [])]
    .map(inFolder)
    .find((path) => view.tree.kindOf(path) === "file");
  if (!facts || !manifest) return { loads: [], misses: [] };
  const keys = parseAt(view, manifest)?.fields ?? {};
  const placesFor = (part: string): string[] => {
    const named = stringsIn(keys[part]).map(inFolder).filter(isPlainPath);
    const usual = (facts.parts[part]?.at ?? []).map(inFolder);
    return named.length > 0 && !facts.addsPaths?.includes(part) ? named : unique([...usual, ...named]);
  };
  const { hook, mcp } = target.kinds;
  const placed = (part: string): { path: string; alsoAt: string[]; alsoReads: string[] } => ({
    path: manifest,
    alsoAt: placesFor(part),
    alsoReads: [],
  });
  const inPlugin = {
    ...target,
    kinds: {
      hook: hook && { ...hook, ...placed("hooks") },
      mcp: mcp && { ...mcp, ...placed("mcpServers"), firstFileOnly: false },
    },
  };
  const prefixed = <T extends Load | Miss>(item: T): T =>
    facts.packing?.prefixes?.includes(item.kind) ? { ...item, name: `${String(keys.name)}:${item.name}` } : item;
  const kinds = (["skill", "agent", "command"] as const).filter((kind) => !facts.lacks?.includes(kind));
  const { loads, misses } = joinLoaded([
    ...kinds.map((kind) => loadDocumentsIn(target, view, kind, placesFor(`${kind}s`))),
    loadHooks(inPlugin, view, { readsTop: true }),
    loadServers(inPlugin, view, { readsTop: true }),
  ]);
  return {
    loads: loads.map((load) => ({ ...prefixed(load), plugin: String(keys.name) })),
    misses: misses.map(prefixed),
  };
}

/** In a repository that is a plugin, and that ws has not packed: the manifest that the others follow. */
export function ownManifest(exists: (path: string) => boolean): string | undefined {
  const manifests = HARNESSES.flatMap(({ plugin }) => plugin?.manifests ?? []);
  // Many other programs have a plugin.json.
  return exists(PACKED_NOTES.manifest) ? undefined : manifests.find((path) => path !== "plugin.json" && exists(path));
}
