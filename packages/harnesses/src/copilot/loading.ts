import { posix } from "node:path";
import { childPath, folderOf } from "@ws/repo";
import { takeRuleFiles, whereFound } from "../loads/take.js";
import type { Imports, InstructionReader, Loading } from "../loads/types.js";
import { targetsNamed } from "../loads/view.js";

const imports: Imports = { hops: 5, repeats: true };
const OWN_FILE = ".github/copilot-instructions.md";
const NAMES = ["AGENTS.md", "CLAUDE.md", "GEMINI.md"];

function readInstructions(reader: InstructionReader): void {
  const { view, has, text } = reader;
  // Files that come to the same text are merged at the start, but not when they are read on demand.
  const textsAtStart: { path: string; text: string; imported: string }[] = [];
  for (const { folder, when } of reader.folders) {
    const names = when === "start" ? [OWN_FILE, ...NAMES] : [...NAMES, OWN_FILE, ".claude/CLAUDE.md"];
    for (const path of names.map((name) => childPath(folder, name)).filter(has)) {
      const expands = !path.endsWith("GEMINI.md");
      const imported = expands
        ? text(path)
            .imports.map((written) => posix.join(folderOf(path), written))
            .filter(has)
        : [];
      const whole = { path, text: text(path).text, imported: imported.join("\0") };
      const twin =
        when === "start" &&
        textsAtStart.find((other) => other.text === whole.text && other.imported === whole.imported);
      if (twin) {
        reader.miss(path, "hidden", `${twin.path} has the same text`, twin.path);
        continue;
      }
      if (when === "start") textsAtStart.push(whole);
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
    checks: ["name", "description", "argument-hint", "allowed-tools", "user-invocable", "disable-model-invocation"],
  },
  agent: {
    looksUp: true,
    clashesByPath: true,
    isDeep: true,
    usesName: true,
    parsing: "strict",
    checks: ["mcp-servers"],
  },
  hook: { looksUp: true, alsoAt: [".github/copilot/settings.json", ".claude/settings.local.json"] },
  mcp: { looksUp: true },
  switches: {
    paths: [".github/copilot/settings.json"],
    turnsOff: (settings, { kind }) => kind === "hook" && settings.disableAllHooks === true,
  },
};
