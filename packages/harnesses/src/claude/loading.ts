import { childPath, getAt, isInside, isMap, nameOf, type Fields } from "@ws/repo";
import { joinedSettings } from "../loads/accepted.js";
import { globsOf, scopedTaking, whereFound } from "../loads/take.js";
import type { Imports, InstructionReader, Loading, Switchable, View } from "../loads/types.js";
import { filesByTemplate, foldersDownTo, parseAt } from "../loads/view.js";
import { stringsIn } from "../model/references.js";
import { listSkills } from "./listing.js";

const OWN_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const SHARED_FILES = ["AGENTS.md", ".claude/AGENTS.md"];
const imports: Imports = { hops: 4, staysBelowStart: true, startsAtRealFile: true, skipsComments: true };

/** The style that the settings choose is part of every request. */
function takeOutputStyle({ target, view, take }: InstructionReader): void {
  const { outputStyle } = joinedSettings(target, view);
  const files = outputStyle ? filesByTemplate(view, view.start, ".claude/output-styles/{path}.md") : [];
  const chosen = files.find(
    (path) => (parseAt(view, path)?.fields?.name ?? nameOf(path).slice(0, -".md".length)) === outputStyle,
  );
  if (chosen) take(chosen, { when: "start", reason: 'chosen as "outputStyle"' });
}

function installedPlugins(home: View, { enabledPlugins }: Fields): { name: string; folder: string }[] {
  const installed = parseAt(home, ".claude/plugins/installed_plugins.json")?.fields?.plugins;
  return Object.entries(isMap(installed) ? installed : {}).flatMap(([name, copies]) => {
    const folder = home.pathOf?.(String(getAt(copies, [0, "installPath"])));
    return folder !== undefined && getAt(enabledPlugins, [name]) === true ? { name, folder } : [];
  });
}

function readInstructions(reader: InstructionReader): void {
  const { view, folders } = reader;
  // A file with nothing but comments in it counts as absent.
  const has = (path: string): boolean => !reader.text(path).isBlank && !reader.isSwitchedOff(path);
  const ownFileIn = (folder: string): string | undefined => OWN_FILES.map((name) => childPath(folder, name)).find(has);
  // One file of its own, in or above the start folder, ends its reading of every AGENTS.md.
  const above = reader.takeAbove(OWN_FILES);
  const decisive = foldersDownTo(view.start).map(ownFileIn).find(Boolean) ?? above;
  takeOutputStyle(reader);
  for (const { folder, when } of folders) {
    const how = { when, reason: whereFound(folder, when), imports };
    const hiding = decisive ?? ownFileIn(folder);
    for (const path of (hiding ? OWN_FILES : SHARED_FILES).map((name) => childPath(folder, name))) {
      // An AGENTS.md that is read on demand does not count as read when a rule imports it too.
      const identity = !hiding && when === "on-demand" ? `on demand ${path}` : undefined;
      if (has(path) && !reader.isTaken(path))
        reader.take(path, { ...how, identity, imports: { ...imports, countsApart: identity !== undefined } });
    }
    for (const name of hiding ? SHARED_FILES : [])
      reader.miss(childPath(folder, name), "hidden", `${hiding} ends its reading of AGENTS.md`, hiding);
    for (const path of filesByTemplate(view, folder, ".claude/rules/{path}.md")) {
      const real = view.tree.real(path) ?? path;
      if (real !== path && view.start !== "." && !isInside(real, view.start))
        reader.miss(path, "outside", "it is a link that leads outside the start folder", path);
      else reader.take(path, { ...scopedTaking(globsOf(view, path, "paths"), folder, when), imports });
    }
  }
}

function turnsOff(settings: Fields, { kind, name, path }: Switchable, view: View): boolean {
  if (kind === "hook") return settings.disableAllHooks === true;
  if (kind === "rule") return view.isNamedBy(stringsIn(settings.claudeMdExcludes), path);
  // The second of these leaves it to a person, which no copy in another harness would know.
  return kind !== "agent" && /^(?:off|user-invocable-only)$/.test(String(getAt(settings, ["skillOverrides", name])));
}

export const CLAUDE_LOADING: Loading = {
  switches: {
    paths: [".claude/settings.json", ".claude/settings.local.json"],
    userPath: ".claude/settings.json",
    turnsOff,
  },
  listing: listSkills,
  readsAbove: OWN_FILES,
  readsMainCheckout: ["skill", "agent", "command"],
  installedPlugins,
  takesSkillsAsPlugins: true,
  instructions: readInstructions,
  skill: { looksUp: true, looksDown: true, parsing: "forgiving", scopedBy: "paths", manualHidesNothing: true },
  command: { looksUp: true, isDeep: true, parsing: "forgiving", separator: ":" },
  agent: { looksUp: true, isDeep: true, usesName: true, checks: ["name"] },
  hook: { runsIn: "current", knowsMatchers: true, alsoAt: [".claude/settings.local.json"] },
  mcp: { looksUp: true },
};
