import { childPath, getAt, isInside, type Fields } from "@ws/repo";
import { filesByTemplate, globsOf, scopedTaking, whereFound } from "../loads/take.js";
import type { Imports, InstructionReader, Loading, Switchable, View } from "../loads/types.js";
import { foldersDownTo } from "../loads/view.js";
import { stringsIn } from "../model/references.js";

const OWN_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const SHARED_FILES = ["AGENTS.md", ".claude/AGENTS.md"];
const imports: Imports = { hops: 4, staysBelowStart: true, startsAtRealFile: true, skipsComments: true };

function readInstructions(reader: InstructionReader): void {
  const { view, folders } = reader;
  // A file with nothing but comments in it counts as absent.
  const has = (path: string): boolean => !reader.text(path).isBlank && !reader.isSwitchedOff(path);
  const ownFileIn = (folder: string): string | undefined => OWN_FILES.map((name) => childPath(folder, name)).find(has);
  // One file of its own, in or above the start folder, ends its reading of every AGENTS.md.
  const decisive = foldersDownTo(view.start).map(ownFileIn).find(Boolean);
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
  switches: { paths: [".claude/settings.json", ".claude/settings.local.json"], turnsOff },
  takesSkillsAsPlugins: true,
  instructions: readInstructions,
  skill: { looksUp: true, looksDown: true, parsing: "forgiving", scopedBy: "paths", manualHidesNothing: true },
  command: { looksUp: true, isDeep: true, parsing: "forgiving", separator: ":" },
  agent: { looksUp: true, isDeep: true, usesName: true, checks: ["name"] },
  hook: { alsoAt: [".claude/settings.local.json"] },
  mcp: { looksUp: true },
};
