import { listTracked, once, openIgnoreRules, remembered, type Disk, type IgnoreRule } from "@ws/repo";

/** The rule by which no clone has a path, if there is one. Git ignores nothing that it tracks. */
export function ignoringRuleFinder(disk: Disk): (real: string) => IgnoreRule | undefined {
  const ruleFor = openIgnoreRules(disk, { ignoresCase: false });
  const tracked = once(() => listTracked(disk));
  return remembered((real) => {
    const rule = ruleFor(real);
    return rule?.ignores && !tracked().has(real) ? rule : undefined;
  });
}
