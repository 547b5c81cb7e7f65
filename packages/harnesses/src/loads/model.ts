import { folderOf, unique } from "@ws/repo";
import { KINDS, type Kind } from "../canon/kinds.js";
import { keyedSpec } from "../model/define.js";
import { SHARED_INSTRUCTIONS, templateFolder } from "../model/locations.js";
import type { Target } from "../model/target.js";
import { loadDocuments } from "./documents.js";
import { loadInstructions } from "./instructions.js";
import { withListing } from "./listing.js";
import { loadingOf } from "./loading.js";
import { loadPlugin } from "./plugins.js";
import { loadHooks, loadServers } from "./settings.js";
import type { Loaded, View } from "./types.js";
import { joinLoaded } from "./view.js";

/** The instruction files and rules alone, which is far less work. */
export function instructionsLoaded(target: Target, view: View): Loaded {
  return loadInstructions(target, view, loadingOf(target));
}

/** What a worktree has from the main checkout around it. */
function loadFromMainCheckout(target: Target, view: View): Loaded {
  const { way, view: main } = view.around?.mainCheckout ?? {};
  const lacks = (kind: Kind): boolean => !view.tree.kindOf(templateFolder(keyedSpec(target, kind)?.path ?? "."));
  const kinds = loadingOf(target).readsMainCheckout?.filter(lacks) ?? [];
  const loads = (main && kinds.length > 0 ? loadDocuments(target, main).loads : []).filter(({ kind }) =>
    kinds.includes(kind),
  );
  return {
    loads: loads.map((load) => ({ ...load, path: `${way}/${load.path}`, reason: "found in the main checkout" })),
    misses: [],
  };
}

/** All that a harness takes from a project, and what it passes over. It reads nothing but `view`. */
export function whatLoads(target: Target, view: View): Loaded {
  const { hook, mcp, takesSkillsAsPlugins } = loadingOf(target);
  const documents = loadDocuments(target, view);
  const skills = documents.loads.filter(({ kind }) => takesSkillsAsPlugins && kind === "skill");
  const all = joinLoaded([
    instructionsLoaded(target, view),
    documents,
    loadFromMainCheckout(target, view),
    ...skills.map(({ path }) => loadPlugin(target, view, folderOf(path))),
    loadHooks(target, view, hook),
    loadServers(target, view, mcp),
  ]);
  return withListing(target, view, all);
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
