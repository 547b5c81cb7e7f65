import { readPlainly } from "../loads/take.js";
import type { Harness } from "../model/harness.js";
import { below } from "../model/user.js";
import { clineFormats, clineTools, clineUserFormats } from "./formats.js";

export const cline: Harness = {
  id: "cline",
  target: {
    label: "Cline",
    version: "3.0.76",
    verified: true,
    isOptIn: true,
    aliases: ["cline-cli"],
    markers: [".cline", ".clinerules"],
    tools: clineTools,
    userOnlyKinds: clineUserFormats,
    kinds: clineFormats,
  },
  roots: {
    patterns: [
      "AGENTS.md",
      ".clinerules/**",
      ".cline/{rules,skills,agents,hooks,plugins,workflows}/**",
      "{.claude,.agents}/skills/**",
      ".agents/ws/**",
    ],
    secret: [/hooks\/ws-[\w-]+\.mjs/],
  },
  loading: {
    instructions: (reader) => readPlainly(reader, { skipsAbove: true, skipsBelow: true, rulesAt: "start" }),
    readsStartFolderAlone: true,
    skill: { order: ["portable", "cline", "claude"], readsTop: true, usesName: true, needs: [], shows: ["name"] },
    command: { readsTop: true, shows: [] },
    agent: { readsTop: true, usesName: true },
    hook: { readsTop: true },
  },
  user: {
    folder: ".cline",
    movedBy: { variable: "CLINE_DIR" },
    kinds: () => ({
      skill: { alsoReads: ["portable"] },
      command: { alsoAt: undefined },
      hook: { path: ".cline/hooks/ws-user-hooks.mjs" },
      rule: { reads: [".agents/AGENTS.md"], fileAt: ".cline/rules/{name}.md" },
    }),
    roots: [
      ...below(".cline", "rules/ skills/ agents/ hooks/ plugins/ workflows/ data/settings/cline_mcp_settings.json"),
      ...below(".agents", "AGENTS.md skills/"),
    ],
  },
};
