import type { Harness } from "../model/harness.js";
import { pluginManifest } from "../model/plugins.js";
import { listedRules } from "../model/policy.js";
import { cursorFormats } from "./formats.js";
import { CURSOR_PLUGIN } from "./packaging.js";
import { CURSOR_USER } from "./user.js";

export const cursor: Harness = {
  id: "cursor",
  target: {
    label: "Cursor",
    version: "2026 documentation",
    verified: false,
    aliases: ["cursor-cli", "cursor-agent"],
    markers: [".cursor", ".cursorrules"],
    kinds: cursorFormats,
  },
  roots: {
    patterns: [
      "{AGENTS.md,.cursorrules}",
      "/CLAUDE.md",
      ".cursor/{rules,skills,commands,agents,hooks}/**",
      ".cursor/{hooks,mcp,cli,environment,settings,sandbox}.json",
      ".grok/{skills,agents}/**",
      ".cursor/BUGBOT.md",
      ".cursor-plugin/**",
      "{.claude,.codex}/{skills,agents}/**",
      ".claude/{settings,settings.local}.json",
      ".agents/skills/**",
    ],
    importing: [/\.cursor\/rules\/.*\.mdc?/],
    secret: [/(?:cli|environment)\.jsonc?/],
    naming: [pluginManifest(/\.cursor-plugin\/plugin\.json/)],
  },
  plugin: CURSOR_PLUGIN,
  loading: { skill: { usesName: true, isRace: true }, command: { shows: [] }, agent: { usesName: true } },
  statusHook: {
    protocol: {
      output: "context-only",
      maxBytes: 9000,
      projectHooks: ".cursor/hooks.json",
      userHooks: { folder: ".cursor", file: "hooks.json" },
    },
  },
  policy: {
    rules: ({ isUsers, files, settings }) =>
      files(isUsers ? ".cursor/cli-config.json" : ".cursor/cli.json").flatMap((path) =>
        listedRules(path, settings(path).permissions, { Write: "Edit" }),
      ),
  },
  settingsFiles: [
    { paths: [".cursor/hooks.json"], userPaths: [".cursor/hooks.json"], syntax: "comments", cost: "file" },
  ],
  misplaced: [
    {
      path: ".cursor/rules/{path}.md",
      except: /(?:README|RULE)\.md$/,
      reads: "rules only from files that end in .mdc",
    },
  ],
  user: CURSOR_USER,
};
