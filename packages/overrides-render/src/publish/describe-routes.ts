import { RULE_TEXT_PATH, SHARED_INSTRUCTIONS, type Target } from "@ws/harnesses";
import { listChannels, routeRule } from "../kinds/rule/channels.js";

export interface RuleDestination {
  /** A file, or a template with `{path}`. */
  path: string;
  /** `shared` and `region`: a fenced region. `file`: a rule file. `listed`: named in settings. `pointer`: named in AGENTS.md. */
  via: "shared" | "region" | "file" | "listed" | "pointer";
  /** The ids of all enabled targets that read it, meant to or not. */
  readers: string[];
}

/** Where a rule for `wanted` goes when `enabled` are the workspace's targets. */
export function ruleDestinations(
  enabled: readonly Target[],
  wanted: readonly Target[],
  scoped: boolean,
): RuleDestination[] {
  const ids = (targets: readonly Target[]): string[] => targets.map(({ id }) => id);
  const { channels, pointed } = routeRule(
    listChannels(enabled),
    wanted.filter(({ kinds }) => kinds.rule),
    scoped,
  );
  const destinations = channels.map(({ via, path, readers }): RuleDestination => ({
    via,
    path: via === "listed" ? RULE_TEXT_PATH : path,
    readers: ids(readers),
  }));
  return pointed.length > 0
    ? [...destinations, { via: "pointer", path: SHARED_INSTRUCTIONS, readers: ids(pointed) }]
    : destinations;
}
