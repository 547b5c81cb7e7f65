import { RULE_TEXT_PATH, SHARED_INSTRUCTIONS, type Target } from "@ws/harnesses";
import { openProject } from "@ws/workspace";
import type { RuleFolder } from "../route/rules/channels.js";
import { chooseRoutes, readersOf } from "../route/rules/choose.js";
import { surveyChannels } from "../route/rules/reach.js";
import { launchesOf } from "../route/rules/launches.js";

export interface RuleDestination {
  /** A file, or a template with `{path}`. */
  path: string;
  /** `shared` and `region`: a fenced region. `file`: a rule file. `listed`: named in settings. `pointer`: named in AGENTS.md. */
  via: "shared" | "region" | "file" | "listed" | "pointer";
  /** The ids of all enabled targets that read it, meant to or not. */
  readers: string[];
}

/** Where a rule for `wanted` goes when `enabled` are the workspace's targets, and it has no instruction files yet. */
export function ruleDestinations(
  enabled: readonly Target[],
  wanted: readonly Target[],
  scoped: boolean,
): RuleDestination[] {
  const ids = (targets: readonly Target[]): string[] => targets.map(({ id }) => id);
  const project = openProject(undefined, enabled);
  const targets = enabled.filter(({ kinds }) => kinds.rule);
  const ruleFolder: RuleFolder = {
    folder: ".",
    project,
    tree: project.tree,
    targets,
    isMirroring: false,
    mayWrite: () => true,
    hasRulesBelow: false,
  };
  const request = { wanted: wanted.filter(({ kinds }) => kinds.rule), isScoped: scoped };
  const { reaches = [], pointed = [] } =
    chooseRoutes(surveyChannels(ruleFolder, launchesOf(ruleFolder), request.wanted), [request]).routes[0] ?? {};
  const destinations = reaches.map((reach): RuleDestination => {
    const { via, path } = reach.channel;
    return {
      via: via as RuleDestination["via"],
      path: via === "listed" ? RULE_TEXT_PATH : path,
      readers: ids(readersOf(reach)),
    };
  });
  return pointed.length > 0
    ? [...destinations, { via: "pointer", path: SHARED_INSTRUCTIONS, readers: ids(pointed) }]
    : destinations;
}
