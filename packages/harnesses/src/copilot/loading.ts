import { posix } from "node:path";
import { childPath, folderOf, importsIn } from "@ws/repo";
import { takeRuleFiles, whereFound, type Imports, type InstructionReader } from "../loads/instructions.js";
import type { Loading } from "../loads/types.js";
import { targetsNamed } from "../loads/view.js";

const imports: Imports = { hops: 5, repeats: true };
const OWN_FILE = ".github/copilot-instructions.md";
const NAMES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];

function readInstructions(reader: InstructionReader): void {
  const { view, has, text } = reader;
  // Files that come to the same text are merged at the start, but not when they are read on demand.
  const textsAtStart = new Set<string>();
  for (const { folder, when } of reader.folders) {
    const names = when === "start" ? [OWN_FILE, ...NAMES] : [...NAMES, OWN_FILE, ".claude/CLAUDE.md"];
    for (const path of names.map((name) => childPath(folder, name)).filter(has)) {
      const expands = !path.endsWith("GEMINI.md");
      const imported = expands
        ? importsIn(text(path))
            .map((written) => posix.join(folderOf(path), written))
            .filter(has)
        : [];
      const whole = [text(path), ...imported].join("\0");
      if (when === "start" && textsAtStart.has(whole)) continue;
      textsAtStart.add(whole);
      const identity = when === "start" && path.endsWith(OWN_FILE) ? `own ${path}` : undefined;
      reader.take(path, { when, reason: whereFound(folder, when), imports: expands ? imports : undefined, identity });
    }
    for (const owner of targetsNamed(view.targets, ["copilot", "claude"])) takeRuleFiles(reader, owner, folder, when);
  }
}

export const COPILOT_LOADING: Loading = {
  instructions: readInstructions,
  skill: {
    order: ["copilot", "portable", "claude"],
    looksUp: true,
    isDeep: true,
    usesName: true,
    needs: [],
    stopsAtSkill: true,
    parsing: "strict",
    checks: ["name", "description"],
  },
  agent: { looksUp: true, clashesByPath: true, isDeep: true, usesName: true, parsing: "strict" },
  hook: { looksUp: true, alsoAt: [".github/copilot/settings.json", ".claude/settings.local.json"] },
  mcp: { looksUp: true },
};
