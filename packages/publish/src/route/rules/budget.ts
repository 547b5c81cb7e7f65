import type { Target } from "@ws/harnesses";
import { decodeLeniently, finding, ownRegions, type Tree } from "@ws/repo";
import type { RouteContext } from "@ws/workspace";
import { origin, type Routed } from "../routing.js";
import { meantFor } from "./requests.js";
import type { RoutedFolder } from "./folder.js";

/** Keeps a harness from cutting its instructions short: by its setting if ws may own that, and else by an error. */
export function keepWhole(
  { project }: RouteContext,
  planned: Tree,
  ruleFolders: readonly RoutedFolder[],
  target: Target,
): Partial<Routed> {
  const { budgetBytes, budgetIn } = target.kinds.rule ?? {};
  const meant = ruleFolders.filter(({ rules }) =>
    rules.some((rule) => meantFor(rule).includes(target) || rule.served.length > 0),
  );
  const rule = meant[0]?.rules[0];
  if (!budgetBytes || !budgetIn || !rule) return {};
  const sizeOf = ({ path }: { path: string }): number => planned.read(path)?.length ?? 0;
  const starts = meant.map(({ folder }) => {
    const { loads, misses } = project.instructionsAt(target, folder, planned);
    const cut = misses.filter(({ cause }) => cause === "cut");
    const whole = loads.filter(({ path, entry }) => !entry && !cut.some((miss) => miss.path === path));
    return { cut, size: [...cut, ...whole].reduce((sum, file) => sum + sizeOf(file), 0) };
  });
  const cut = starts.flatMap((start) => start.cut);
  if (cut.length === 0) return {};
  const { path: file, key } = budgetIn;
  const settings = planned.read(file);
  if (!settings || project.parse(file, settings).fields?.[key] === undefined) {
    // With room to spare, so that an edit seldom needs a publish.
    const value = 2 ** Math.ceil(Math.log2(1.5 * Math.max(...starts.map(({ size }) => size))));
    return { parts: [{ file, type: "key", at: [key], value, ...origin(rule.note, [target]) }] };
  }
  const holdsRules = ({ path }: { path: string }): boolean =>
    ownRegions(decodeLeniently(planned.read(path) ?? Buffer.alloc(0))).length > 0;
  return {
    diagnostics: cut
      .filter(holdsRules)
      .map(({ path, reason }) =>
        finding(
          "instruction-budget.rules",
          { harness: target.label, reason, key, file },
          { file: path, target: target.id, severity: "error" },
        ),
      ),
  };
}
