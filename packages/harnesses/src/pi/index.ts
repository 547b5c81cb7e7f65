import { readPlainly } from "../loads/take.js";
import type { Harness } from "../model/harness.js";
import { below } from "../model/user.js";
import { usualStatusHook } from "../model/usual.js";
import { piFormats } from "./formats.js";

const FOLDER = ".pi/agent";

export const pi: Harness = {
  id: "pi",
  target: {
    label: "Pi",
    version: "1.10.0",
    verified: true,
    isOptIn: true,
    aliases: ["pi-coding-agent"],
    markers: [".pi"],
    kinds: piFormats,
  },
  roots: {
    patterns: [
      "{AGENTS,CLAUDE}.md",
      ".pi/{SYSTEM.md,APPEND_SYSTEM.md,settings.json,mcp.json}",
      ".pi/{skills,prompts,extensions}/**",
      ".agents/{skills,ws}/**",
    ],
    secret: [/extensions\/ws-[\w-]+\.js/],
  },
  loading: {
    instructions: (reader) => readPlainly(reader, { skipsBelow: true, besides: [".pi/APPEND_SYSTEM.md"] }),
    skill: { looksUpIn: ["portable"], isDeep: true, usesName: true },
    command: { shows: [] },
  },
  statusHook: usualStatusHook(".pi/extensions/", {
    folder: FOLDER,
    file: "extensions/ws-status.js",
    variable: "PI_CODING_AGENT_DIR",
  }),
  localFiles: { hook: { path: ".pi/extensions/ws-personal-hooks.js" } },
  user: {
    folder: FOLDER,
    movedBy: { variable: "PI_CODING_AGENT_DIR" },
    kinds: () => ({
      skill: { path: `${FOLDER}/skills/{name}/SKILL.md` },
      command: { path: `${FOLDER}/prompts/{name}.md` },
      hook: { path: `${FOLDER}/extensions/ws-user-hooks.js` },
      permission: { caveat: undefined },
      rule: { reads: [`${FOLDER}/AGENTS.md`], ownFile: `${FOLDER}/AGENTS.md` },
      mcp: { path: `${FOLDER}/mcp.json` },
    }),
    roots: [
      ...below(FOLDER, "AGENTS.md SYSTEM.md APPEND_SYSTEM.md mcp.json skills/ prompts/ extensions/"),
      ".agents/skills/",
    ],
    wins: { skill: "project" },
  },
};
