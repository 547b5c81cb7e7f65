import { childPath, folderOf, unique } from "@ws/repo";
import { KINDS } from "../canon/kinds.js";
import { keyedSpec } from "../model/define.js";
import { SHARED_INSTRUCTIONS } from "../model/locations.js";
import type { Target } from "../model/target.js";
import { findHarness } from "../registry.js";
import { loadDocuments } from "./documents.js";
import { loadInstructions } from "./instructions.js";
import { loadingOf } from "./loading.js";
import { loadHooks, loadServers } from "./settings.js";
import type { Load, Loaded, View } from "./types.js";
import { joinLoaded } from "./view.js";

/** The instruction files and rules alone, which is far less work. */
export function instructionsLoaded(target: Target, view: View): Loaded {
  return loadInstructions(target, view, loadingOf(target));
}

/** The hooks and servers of a skill's folder that is a plugin too. */
function loadSkillAsPlugin(target: Target, view: View, { kind, path }: Load): Loaded[] {
  const [{ hook, mcp }, facts] = [target.kinds, findHarness(target.id)?.plugin];
  const inFolder = (name = ""): string => childPath(folderOf(path), name);
  if (kind !== "skill" || !hook || !mcp || !facts?.manifests.some((name) => view.tree.kindOf(inFolder(name))))
    return [];
  const placed = (part: string): { path: string; alsoAt: string[] } => ({
    path: inFolder(facts.parts[part]?.at[0]),
    alsoAt: facts.manifests.map(inFolder),
  });
  const plugin = {
    ...target,
    kinds: { hook: { ...hook, ...placed("hooks") }, mcp: { ...mcp, ...placed("mcpServers") } },
  };
  return [loadHooks(plugin, view, { readsTop: true }), loadServers(plugin, view, { readsTop: true })];
}

/** All that a harness takes from a project, and what it passes over. It reads nothing but `view`. */
export function whatLoads(target: Target, view: View): Loaded {
  const { hook, mcp, takesSkillsAsPlugins } = loadingOf(target);
  const documents = loadDocuments(target, view);
  return joinLoaded([
    instructionsLoaded(target, view),
    documents,
    ...(takesSkillsAsPlugins ? documents.loads : []).flatMap((load) => loadSkillAsPlugin(target, view, load)),
    loadHooks(target, view, hook),
    loadServers(target, view, mcp),
  ]);
}

/** The names that make a subfolder a package: a place where some harness finds files of its own. */
export function packageMarkers(targets: readonly Target[]): Set<string> {
  const paths = targets.flatMap((target) => [
    ...(target.kinds.rule?.reads ?? []),
    ...KINDS.flatMap((kind) => keyedSpec(target, kind)?.path ?? []),
  ]);
  return new Set(paths.map((path) => path.split("/")[0] ?? path));
}

/** The names of the instruction files that a team shares, the one that most harnesses read first. */
export function instructionNames(targets: readonly Target[]): string[] {
  const own = targets.flatMap(
    ({ kinds: { rule } }) => rule?.reads.filter((name) => !rule.personalFiles?.includes(name)) ?? [],
  );
  return unique([SHARED_INSTRUCTIONS, ...own]);
}
