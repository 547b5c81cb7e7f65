import type { DocumentSpec } from "../model/target.js";
import type { UserFacts } from "../model/user.js";
import { skillDenialIn } from "./formats.js";
import { grantsPluginAt } from "./grants.js";
import { opencodePermissions } from "./permissions.js";

const FOLDER = ".config/opencode";
const CONFIGS = [`${FOLDER}/opencode.json`, `${FOLDER}/opencode.jsonc`];

export const OPENCODE_USER: UserFacts = {
  folder: FOLDER,
  movedBy: { variable: "XDG_CONFIG_HOME", below: "opencode" },
  kinds(isMoved) {
    // It reads Claude Code's usual folder, wherever Claude Code itself looks.
    const borrowed = <T>(items: T[]): T[] => (isMoved("claude") ? [] : items);
    const documents = (kind: string): Partial<DocumentSpec> => ({
      path: `${FOLDER}/${kind}s/{path}.md`,
      alsoAt: [`${FOLDER}/${kind}/{path}.md`],
      inSettings: { paths: CONFIGS, at: [kind] },
    });
    return {
      skill: {
        path: `${FOLDER}/skills/{name}/SKILL.md`,
        alsoAt: [`${FOLDER}/skill/{name}/SKILL.md`],
        alsoReads: [...borrowed(["claude"]), "portable"],
        hideSkill: skillDenialIn(CONFIGS),
      },
      command: documents("command"),
      agent: { ...documents("agent"), grantsPlugin: grantsPluginAt(`${FOLDER}/plugins/ws-user-agents.js`) },
      // Of two plugins with one file name, it may load only one.
      hook: { path: `${FOLDER}/plugins/ws-user-hooks.js` },
      permission: opencodePermissions(CONFIGS),
      rule: {
        reads: [`${FOLDER}/AGENTS.md`, ...borrowed([".claude/CLAUDE.md"])],
        listedIn: { paths: CONFIGS, at: ["instructions"] },
      },
      mcp: { path: CONFIGS[0], alsoAt: CONFIGS.slice(1) },
    };
  },
  roots: [
    ...CONFIGS,
    `${FOLDER}/AGENTS.md`,
    ...["agent", "command", "skill", "mode", "plugin", "tool"].flatMap((name) => [
      `${FOLDER}/${name}/`,
      `${FOLDER}/${name}s/`,
    ]),
    ".claude/CLAUDE.md",
    ".claude/skills/",
    ".agents/skills/",
  ],
  wins: { skill: "either", agent: "project", command: "project", mcp: "merged" },
};
