import type { Harness } from "../model/harness.js";
import { geminiCliFormats, geminiCliTools } from "./formats.js";
import { GEMINI_LOADING } from "./loading.js";
import { GEMINI_PLUGIN } from "./packaging.js";
import { GEMINI_POLICY } from "./policy.js";
import { GEMINI_SETTINGS } from "./settings-file.js";
import { namedByGeminiSettings } from "./settings.js";
import { GEMINI_USER } from "./user.js";

export const geminiCli: Harness = {
  id: "gemini-cli",
  target: {
    label: "Gemini CLI",
    version: "0.72.0",
    verified: true,
    aliases: ["gemini"],
    markers: [".gemini", "GEMINI.md"],
    tools: geminiCliTools,
    kinds: geminiCliFormats,
  },
  roots: {
    patterns: [
      "GEMINI.md",
      ".gemini/{skills,agents,commands,hooks,policies}/**",
      ".gemini/{settings.json,system.md,sandbox.Dockerfile,sandbox.bashrc}",
      ".agents/skills/**",
      ".agents/ws/**",
    ],
    optIn: [".env"],
    importing: [/GEMINI\.md/],
    attaching: [/\.gemini\/commands?\/.*/],
    naming: [{ file: /\.gemini\/settings\.json/, read: namedByGeminiSettings }],
  },
  loading: GEMINI_LOADING,
  plugin: GEMINI_PLUGIN,
  statusHook: {
    protocol: {
      output: "nested",
      maxBytes: 9000,
      projectHooks: ".gemini/settings.json",
      userHooks: { folder: ".", file: ".gemini/settings.json", variable: "GEMINI_CLI_HOME" },
    },
  },
  policy: GEMINI_POLICY,
  settingsFiles: [GEMINI_SETTINGS],
  misplaced: [
    { path: ".gemini/commands/{path}.md", except: /README\.md$/, reads: "commands only from files that end in .toml" },
  ],
  user: GEMINI_USER,
};
