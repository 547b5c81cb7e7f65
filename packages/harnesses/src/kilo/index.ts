import { listedFiles, takeRuleFiles } from "../loads/take.js";
import type { InstructionReader } from "../loads/types.js";
import type { Harness } from "../model/harness.js";
import { below } from "../model/user.js";
import { usualStatusHook } from "../model/usual.js";
import { namedByConfig } from "../opencode/config.js";
import { opencodeTools } from "../opencode/formats.js";
import { grantsPluginAt } from "../opencode/grants.js";
import { OPENCODE_LOADING, readAsOpenCode } from "../opencode/loading.js";
import { kiloFormats, kiloPlaces } from "./formats.js";

const FOLDER = ".config/kilo";
const USER_CONFIGS = below(FOLDER, "kilo.json kilo.jsonc");
const KILO_CONFIG = /kilo\.jsonc?/;
const NAMES_VARIABLE = /\{(?:env|file):/;

function readInstructions(reader: InstructionReader): void {
  const { view, target } = reader;
  readAsOpenCode(reader);
  takeRuleFiles(reader, target, view.start, "start");
  for (const { path, by } of listedFiles(reader, { paths: ["opencode.json", "opencode.jsonc"], at: ["instructions"] }))
    if (!NAMES_VARIABLE.test(reader.text(by).text))
      reader.take(path, { when: "start", reason: `listed in ${by}`, identity: path });
}

export const kilo: Harness = {
  id: "kilo",
  target: {
    label: "Kilo",
    version: "7.7.7",
    verified: true,
    isOptIn: true,
    aliases: ["kilo-code"],
    markers: [".kilo", ".kilocode", "kilo.json", "kilo.jsonc"],
    tools: opencodeTools,
    kinds: kiloFormats,
  },
  roots: {
    patterns: [
      "{AGENTS,CLAUDE}.md",
      "{kilo,opencode}.{json,jsonc}",
      "{.kilo,.kilocode}/{agent,command,skill,mode,plugin,tool,rule,workflow}{,s}/**",
      ".kilocode/mcp.json",
      "{.claude,.agents}/skills/**",
      ".agents/ws/**",
    ],
    attaching: [/\.kilo\/commands?\/.*/],
    secret: [KILO_CONFIG],
    naming: [{ file: KILO_CONFIG, read: namedByConfig }],
  },
  loading: {
    ...OPENCODE_LOADING,
    instructions: readInstructions,
    skill: { order: ["kilo", "portable", "claude"], looksUp: true, outerWins: true, isDeep: true, usesName: true },
    switches: undefined,
    hook: { looksUp: true },
    mcp: { looksUp: true, refuses: NAMES_VARIABLE },
  },
  statusHook: usualStatusHook(".kilo/plugins/", {
    folder: ".config",
    file: "kilo/plugins/ws-status.js",
    variable: "XDG_CONFIG_HOME",
  }),
  localFiles: { agent: { grantsPlugin: grantsPluginAt(".kilo/plugins/ws-personal-agents.js") } },
  user: {
    folder: FOLDER,
    movedBy: { variable: "XDG_CONFIG_HOME", below: "kilo" },
    kinds(isMoved) {
      const places = kiloPlaces(FOLDER, USER_CONFIGS, "ws-user-agents.js");
      const borrowed = <T>(items: T[]): T[] => (isMoved("claude") ? [] : items);
      return {
        ...places,
        skill: { ...places.skill, alsoReads: [...borrowed(["claude"]), "portable"] },
        hook: { path: `${FOLDER}/plugins/ws-user-hooks.js` },
        rule: {
          reads: [`${FOLDER}/AGENTS.md`, ...borrowed([".claude/CLAUDE.md"])],
          listedIn: { paths: USER_CONFIGS, at: ["instructions"] },
          file: undefined,
        },
        mcp: { ...places.mcp, alsoReads: undefined, lacksVariables: undefined },
      };
    },
    otherFolders: [".kilo"],
    roots: [
      ...USER_CONFIGS,
      ...below(FOLDER, "AGENTS.md agents/ commands/ skills/ plugins/"),
      ...below(".kilo", "rules/ skills/"),
      ".claude/skills/",
      ".agents/skills/",
    ],
  },
};
