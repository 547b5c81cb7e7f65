import { posix } from "node:path";
import { childPath, getAt, isMap, isPlainPath, joinFields, listOf, type Fields } from "@ws/repo";
import { settingsAt } from "../loads/accepted.js";
import { BELOW, takeFirst, whereFound } from "../loads/take.js";
import type { InstructionReader, Loading, Switchable, View } from "../loads/types.js";
import { foldersDownTo } from "../loads/view.js";
import { stringsIn } from "../model/references.js";

const BUDGET_BYTES = 32_768;
const CONFIG = ".codex/config.toml";

/** One file a folder, down to the start folder and never below it. All of them share one budget. */
function readInstructions(reader: InstructionReader): void {
  const { target, view } = reader;
  const chain = foldersDownTo(view.start);
  const configs = chain.map((folder) => settingsAt(target, view, childPath(folder, CONFIG)) ?? {});
  const config = joinFields([view.around?.userSettings?.(target, CONFIG) ?? {}, ...configs]);
  const naming = configs.findLastIndex(({ model_instructions_file: file }) => file !== undefined);
  if (naming !== -1)
    reader.take(posix.join(chain[naming] ?? ".", ".codex", String(config.model_instructions_file)), {
      when: "start",
      reason: 'named as "model_instructions_file"',
    });
  const names = [
    "AGENTS.override.md",
    "AGENTS.md",
    ...stringsIn(config.project_doc_fallback_filenames).filter((name) => isPlainPath(name) && !name.includes("/")),
  ];
  const nearest = configs.findLastIndex(({ developer_instructions: text }) => typeof text === "string");
  if (nearest !== -1) reader.takeSetting(childPath(chain[nearest] ?? ".", CONFIG), "developer_instructions");
  let budget = Number(config.project_doc_max_bytes ?? BUDGET_BYTES);
  for (const { folder, when } of reader.folders) {
    if (when === "start")
      budget -= takeFirst(reader, folder, names, { when, reason: whereFound(folder, when), budget });
    else reader.miss(childPath(folder, "AGENTS.md"), "below", BELOW);
  }
}

function turnsOff(settings: Fields, { kind, name, path }: Switchable, view: View): boolean {
  const isIt = (one: Fields): boolean =>
    one.name === name || (typeof one.path === "string" && view.isNamedBy([one.path], path));
  return (
    kind === "skill" &&
    listOf(getAt(settings, ["skills", "config"]))
      .filter(isMap)
      .some((one) => one.enabled === false && isIt(one))
  );
}

function installedPlugins({ tree }: View, { plugins }: Fields): { name: string; folder: string }[] {
  return Object.keys(isMap(plugins) ? plugins : {}).flatMap((name) => {
    const versions = `.codex/plugins/cache/${name.split("@").reverse().join("/")}`;
    const newest = tree.list(versions).at(-1);
    return newest && getAt(plugins, [name, "enabled"]) !== false ? { name, folder: `${versions}/${newest}` } : [];
  });
}

export const CODEX_LOADING: Loading = {
  switches: { paths: [CONFIG], userPath: CONFIG, isUserOnly: true, turnsOff },
  installedPlugins,
  listing: (entries, settings) => ({
    isDescribed: entries.map(() => getAt(settings, ["features", "omit_skill_descriptions"]) === false),
    isByChoice: true,
    remedy: `omit_skill_descriptions = false under [features] in ${CONFIG}`,
  }),
  instructions: readInstructions,
  skill: { looksUp: true, isDeep: true, usesName: true, checks: ["name"], skipsLinkedFiles: true },
  agent: { looksUp: true, isDeep: true, usesName: true },
  hook: { looksUp: true, runsIn: "start", lacksProjectVariable: true },
  mcp: { looksUp: true },
};
