import type { Target } from "@ws/harnesses";
import { findTarget, unknownTarget } from "@ws/harnesses/targets";
import { finding, type Diagnostic } from "@ws/repo";
import type { PlanOptions } from "./types.js";

/** With `only`: the ids to publish, which must be among the workspace's targets. */
export function selectTargets(
  enabled: readonly Target[],
  { only, targets }: Pick<PlanOptions, "only" | "targets">,
): { only: Set<string> | undefined; diagnostics: Diagnostic[] } {
  const named = (only ?? []).map((name) => ({ name, target: findTarget(name, targets) }));
  const diagnostics = named.flatMap(({ name, target }) => {
    if (!target) return unknownTarget(name, {}, targets);
    return enabled.some(({ id }) => id === target.id)
      ? []
      : finding("unknown-target.not-listed", { target: target.id });
  });
  return { only: only && new Set(named.flatMap(({ target }) => target?.id ?? [])), diagnostics };
}
