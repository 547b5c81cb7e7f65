import { namedByGeminiSettings } from "../gemini-cli/settings.js";
import type { Harness } from "../model/harness.js";

export const qwen: Harness = {
  id: "qwen",
  roots: {
    patterns: ["{QWEN,QWEN.local,AGENTS}.md", ".qwen/{rules,commands,agents,skills}/**", ".qwen/settings.json"],
    importing: [/(?:QWEN|QWEN\.local)\.md/, /\.qwen\/rules\/.*\.mdc?/],
    naming: [{ file: /\.qwen\/settings\.json/, read: namedByGeminiSettings }],
  },
};
