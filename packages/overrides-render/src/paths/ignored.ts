import { listTracked, once, openIgnoreRules, remembered, type IgnoreRule } from "@ws/repo";
import { loadIgnore } from "../lazy.js";

/** The rule by which no clone has a path, if there is one. Git ignores nothing that it tracks. */
export function ignoringRuleFinder(root: string): (real: string) => IgnoreRule | undefined {
  const ruleFor = openIgnoreRules(root, (text) =>
    loadIgnore()({ allowRelativePaths: true, ignorecase: false }).add(text),
  );
  const tracked = once(() => listTracked(root));
  return remembered((real) => {
    const rule = ruleFor(real);
    return rule?.ignores && !tracked().has(real) ? rule : undefined;
  });
}
