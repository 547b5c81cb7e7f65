import { posix } from "node:path";
import { childPath, folderOf, getAt, isMap, listOf, pick, type Fields } from "@ws/repo";
import { takeRuleFiles, whereFound } from "../loads/take.js";
import type { Fit, Imports, InstructionReader, ListEntry, Loading, View } from "../loads/types.js";
import { parseAt, targetsNamed } from "../loads/view.js";
import { COPILOT_PLUGIN } from "./packaging.js";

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

const LISTING_CHARACTERS = 15_000;
/** The tags around one skill's name and description. */
const MARKUP = 94;

/** It describes skills until one does not fit, and only names the rest. */
function listSkills(entries: readonly ListEntry[]): Fit {
  const escaped = (text: string): string => text.replace(/[<>]/g, "&lt;").replace(/["']/g, "&quot;");
  let room = LISTING_CHARACTERS;
  return {
    isDescribed: entries.map(
      ({ name, fields }) => (room -= MARKUP + escaped(name + String(fields.description).trim()).length) >= 0,
    ),
  };
}

/** A plugin from a marketplace on this machine is read where it lies. */
function installedPlugins(
  home: View,
  { enabledPlugins, extraKnownMarketplaces }: Fields,
): { name: string; folder: string }[] {
  const names = Object.keys(pick(isMap(enabledPlugins) ? enabledPlugins : {}, (_name, isOn) => isOn === true));
  return names.map((name) => {
    const [plugin, marketplace = ""] = name.split("@");
    const top = home.pathOf?.(String(getAt(extraKnownMarketplaces, [marketplace, "source", "path"])));
    const lists =
      top === undefined
        ? []
        : [...(COPILOT_PLUGIN.marketplaces ?? []), ".claude-plugin/marketplace.json"].map((path) => `${top}/${path}`);
    const source = lists
      .flatMap((path) => listOf(parseAt(home, path)?.fields?.plugins).filter(isMap))
      .find((one) => one.name === plugin)?.source;
    return {
      name,
      folder:
        typeof source === "string"
          ? posix.join(top ?? "", source)
          : `.copilot/installed-plugins/${marketplace}/${plugin}`,
    };
  });
}

export const COPILOT_LOADING: Loading = {
  installedPlugins,
  editor: "VS Code",
  listing: listSkills,
  runsFolders: [".github/extensions"],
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
    userPath: ".copilot/settings.json",
    turnsOff: (settings, { kind }) => kind === "hook" && settings.disableAllHooks === true,
  },
};
