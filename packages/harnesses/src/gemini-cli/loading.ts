import { childPath, getAt, isPlainPath, listOf, unique, type Fields } from "@ws/repo";
import { joinedSettings } from "../loads/accepted.js";
import { whereFound } from "../loads/take.js";
import type { InstructionReader, Loading, Switchable } from "../loads/types.js";
import { stringsIn } from "../model/references.js";

function readInstructions(reader: InstructionReader): void {
  // Only the start folder's settings are read.
  const settings = joinedSettings(reader.target, reader.view);
  const names = unique([...stringsIn(getAt(settings, ["context", "fileName"])).filter(isPlainPath), "GEMINI.md"]);
  for (const { folder, when } of reader.folders) {
    const how = { when, reason: whereFound(folder, when), imports: { hops: 5, repeats: true } };
    for (const name of names) reader.take(childPath(folder, name), how);
  }
}

function turnsOff(settings: Fields, { kind, name, keys }: Switchable): boolean {
  if (kind === "agent") return getAt(settings, ["agents", "overrides", name, "enabled"]) === false;
  const isListed = listOf(getAt(settings, ["hooksConfig", "disabled"])).includes(keys?.name ?? keys?.command);
  return kind === "hook" && (isListed || getAt(settings, ["hooksConfig", "enabled"]) === false);
}

export const GEMINI_LOADING: Loading = {
  switches: { paths: [".gemini/settings.json"], userPath: ".gemini/settings.json", turnsOff },
  installedPlugins: ({ tree }) =>
    tree.list(".gemini/extensions").map((name) => ({ name, folder: `.gemini/extensions/${name}` })),
  instructions: readInstructions,
  hook: { knowsMatchers: true },
  skill: { order: ["portable", "gemini-cli"], usesName: true },
  command: { isDeep: true, separator: ":", needs: ["prompt"], shows: [] },
  agent: { usesName: true, checks: "all", parsing: "strict", skipsLinkedFiles: true },
};
