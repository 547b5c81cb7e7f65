import { namedByGeminiSettings } from "../gemini-cli/settings.js";
import { readPlainly } from "../loads/take.js";
import type { Harness } from "../model/harness.js";
import { below } from "../model/user.js";
import { usualStatusHook } from "../model/usual.js";
import { qwenFormats, qwenTools } from "./formats.js";

const { protocol } = usualStatusHook(".qwen/settings.json", {
  folder: ".qwen",
  file: "settings.json",
  variable: "QWEN_HOME",
});

export const qwen: Harness = {
  id: "qwen",
  target: {
    label: "Qwen Code",
    version: "0.24.4",
    verified: true,
    isOptIn: true,
    aliases: ["qwen-code"],
    markers: [".qwen", "QWEN.md"],
    tools: qwenTools,
    kinds: qwenFormats,
  },
  roots: {
    patterns: [
      "{QWEN,QWEN.local,AGENTS}.md",
      ".qwen/{rules,commands,agents,skills,hooks}/**",
      ".qwen/settings.json",
      ".mcp.json",
      ".agents/{skills,ws}/**",
    ],
    importing: [/(?:QWEN|QWEN\.local)\.md/, /\.qwen\/rules\/.*\.mdc?/],
    attaching: [/\.qwen\/commands\/.*/],
    naming: [{ file: /\.qwen\/settings\.json/, read: namedByGeminiSettings }],
  },
  loading: {
    instructions: (reader) => readPlainly(reader, { skipsBelow: true, rulesAt: "top" }),
    skill: { usesName: true },
    command: { isDeep: true, separator: ":" },
    agent: { usesName: true },
  },
  // A start hook's `systemMessage` goes to its debug log alone.
  statusHook: { protocol: { ...protocol, hidesMessage: true } },
  user: {
    folder: ".qwen",
    movedBy: { variable: "QWEN_HOME" },
    kinds: () => ({ rule: { reads: [".qwen/QWEN.md", ".qwen/AGENTS.md"] }, mcp: { alsoReads: undefined } }),
    roots: [
      ...below(".qwen", "QWEN.md AGENTS.md settings.json rules/ skills/ commands/ agents/ hooks/"),
      ".agents/skills/",
    ],
    wins: { skill: "project" },
  },
};
