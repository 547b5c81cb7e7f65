import { existsSync } from "node:fs";
import { join } from "node:path";

const MARKERS = {
  claude: ["CLAUDE.md", ".claude/settings.json", ".claude/skills", ".claude/agents", ".claude/commands"],
  codex: [".codex"],
  "gemini-cli": ["GEMINI.md", ".gemini"],
  opencode: ["opencode.json", ".opencode"],
  copilot: [".github/copilot-instructions.md"],
  cursor: [".cursor"],
};

/** The harnesses whose files are present. */
export function detectTargets(root: string): string[] {
  return Object.entries(MARKERS).flatMap(([target, paths]) =>
    paths.some((path) => existsSync(join(root, path))) ? [target] : [],
  );
}
