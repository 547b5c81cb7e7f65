import { listTracked, once, openIgnoreRules, remembered, type IgnoreRule } from "@ws/repo";

/** The rule by which no clone has a path, if there is one. Git ignores nothing that it tracks. */
export function ignoringRuleFinder(root: string): (real: string) => IgnoreRule | undefined {
  const ruleFor = openIgnoreRules(root, { ignoresCase: false });
  const tracked = once(() => listTracked(root));
  return remembered((real) => {
    const rule = ruleFor(real);
    return rule?.ignores && !tracked().has(real) ? rule : undefined;
  });
}
