import { reserving } from "../model/shorthand.js";
import type { DocumentSpec, Target } from "../model/target.js";
import { changedKinds, type KindChanges } from "../model/user.js";
import { opencodeFormats, skillDenialIn } from "../opencode/formats.js";
import { grantsPluginAt } from "../opencode/grants.js";
import { opencodePermissions } from "../opencode/permissions.js";
import { OPENCODE_PLUGIN } from "../opencode/plugin/index.js";
import type { Schemas } from "../targets/schemas.js";

const KILO_CONFIGS = ["kilo.json", "kilo.jsonc", ".kilo/kilo.json", ".kilo/kilo.jsonc"];

/** Kilo is made from OpenCode, and keeps its formats under other names. */
export function kiloPlaces(folder: string, configs: string[], plugin = "ws-agents.js"): KindChanges {
  const documents = (kind: string): Partial<DocumentSpec> => ({
    path: `${folder}/${kind}s/{path}.md`,
    alsoAt: [`${folder}/${kind}/{path}.md`],
    inSettings: { paths: configs, at: [kind] },
  });
  return {
    skill: {
      path: `${folder}/skills/{name}/SKILL.md`,
      alsoAt: undefined,
      hideSkill: skillDenialIn(configs),
    },
    command: documents("command"),
    agent: { ...documents("agent"), grantsPlugin: grantsPluginAt(`${folder}/plugins/${plugin}`) },
    permission: { ...opencodePermissions(configs), whyNoAllow: "in Kilo it would overrule a person's own deny" },
    mcp: { path: configs[0], alsoAt: configs.slice(1), base: undefined },
  };
}

export function kiloFormats(schemas: Schemas): Target["kinds"] {
  const places = kiloPlaces(".kilo", KILO_CONFIGS);
  return changedKinds(opencodeFormats(schemas), {
    ...places,
    agent: {
      ...places.agent,
      reservedNames: reserving(
        "code build plan ask debug general explore orchestrator compaction summary title",
        "it would change the built-in agent of that name",
      ),
    },
    hook: {
      path: ".kilo/plugins/ws-hooks.js",
      plugin: OPENCODE_PLUGIN.replace("\\.opencode\\/plugins", "\\.kilo\\/plugins"),
    },
    rule: {
      listedIn: { paths: KILO_CONFIGS, at: ["instructions"] },
      file: { path: ".kilo/rules/{name}.md", alsoAt: [".kilocode/rules/{name}.md"], format: "markdown", keys: {} },
    },
    // It drops a project's whole settings file that names a variable.
    mcp: { ...places.mcp, alsoReads: ["opencode"], lacksVariables: "inherited" },
  });
}
