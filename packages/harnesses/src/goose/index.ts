import type { Harness } from "../model/harness.js";
import { below } from "../model/user.js";
import { gooseFormats, inPlugin } from "./formats.js";
import { isRecipe, mayBeRecipe, namedByRecipe } from "./recipes.js";

const FOLDER = ".config/goose";

export const goose: Harness = {
  id: "goose",
  target: {
    label: "Goose",
    version: "1.52.0",
    verified: true,
    isOptIn: true,
    aliases: ["goose-cli", "block-goose"],
    markers: [".goose", ".goosehints"],
    kinds: gooseFormats,
  },
  roots: {
    patterns: [
      "{AGENTS.md,.goosehints}",
      "{.agents,.goose,.claude}/{skills,agents}/**",
      "{.goose,.agents}/recipes/**",
      ".agents/{plugins,ws}/**",
      ".config/goose/{settings,settings.local}.json",
    ],
    importing: [/\.goosehints/],
    running: [/recipes\/[^/]+\.yaml/],
    naming: [{ file: /recipes\/[^/]+\.(?:yaml|json)/, read: namedByRecipe }],
    byContent: { mayBe: mayBeRecipe, is: isRecipe },
  },
  loading: {
    skill: { order: ["portable", "goose", "claude"], isDeep: true, usesName: true },
    command: { shows: [] },
    agent: { order: ["goose", "claude"], usesName: true },
  },
  statusHook: {
    protocol: {
      output: "none",
      maxBytes: 0,
      projectHooks: ".agents/plugins/ws/hooks/hooks.json",
      userHooks: { folder: ".agents", file: "plugins/ws-status/hooks/hooks.json" },
    },
  },
  user: {
    folder: FOLDER,
    movedBy: { variable: "XDG_CONFIG_HOME", below: "goose" },
    kinds(isMoved) {
      const borrowed = isMoved("claude") ? [] : ["claude"];
      return {
        ...inPlugin("ws-user"),
        skill: { path: `${FOLDER}/skills/{name}/SKILL.md`, alsoReads: [...borrowed, "portable"] },
        command: { path: `${FOLDER}/recipes/{name}.yaml` },
        agent: { path: `${FOLDER}/agents/{name}.md`, alsoReads: borrowed },
        rule: {
          reads: [...below(FOLDER, ".goosehints AGENTS.md"), ".agents/AGENTS.md"],
          ownFile: `${FOLDER}/.goosehints`,
        },
      };
    },
    roots: [
      ...below(FOLDER, ".goosehints AGENTS.md skills/ recipes/ agents/"),
      ...below(".agents", "AGENTS.md skills/ agents/ plugins/"),
      ...below(".claude", "skills/ agents/"),
    ],
    wins: { skill: "project" },
  },
};
