import type { DocumentSpec, HookSpec, Packing, PermissionSpec, Target } from "@ws/harnesses";

function placeHooks(spec: HookSpec, { dialect }: Packing, root: string): HookSpec {
  const runner = spec.runner ?? (dialect && { dialect });
  return {
    ...spec,
    // A plugin is used outside git too, so its hooks are given the variable itself.
    projectDir: spec.projectDir?.includes("CLAUDE_PROJECT_DIR") ? spec.projectDir : undefined,
    runner: runner && { ...runner, root, isRepository: false, searchesUp: false, onWindows: undefined },
  };
}

/** A plugin has no settings, so every rule is left to the guard. */
function placePermissions({ lacks }: PermissionSpec): PermissionSpec {
  return { express: () => undefined, lacks, whyNoAllow: "a plugin cannot grant anything" };
}

/** A target as its plugin has it. Paths count from the plugin's folder. */
export function placeTarget(target: Target, packing: Packing, plugin: string): Target {
  const { skill, agent, command, rule, hook, mcp, permission } = target.kinds;
  const { paths, rules } = packing;
  const at = (spec: DocumentSpec | undefined, path: string | undefined): DocumentSpec | undefined =>
    spec && path !== undefined ? { ...spec, path } : undefined;
  return {
    ...target,
    kinds: {
      skill: at(skill, paths.skill),
      agent: at(agent, paths.agent),
      command: command === "skill" ? command : at(command, paths.command),
      rule: rule && rules.via === "native" ? { ...rule, file: at(rule.file, paths.rule) } : rule,
      hook: hook && placeHooks(hook, packing, packing.roots(plugin).hook),
      mcp,
      permission: permission && placePermissions(permission),
    },
  };
}
