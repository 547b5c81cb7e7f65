import { childPath, getAt, nameOf } from "@ws/repo";
import { listedFiles, takeFirst, whereFound } from "../loads/take.js";
import type { InstructionReader, Loading } from "../loads/types.js";
import { foldersDownTo } from "../loads/view.js";
import { OPENCODE_CONFIGS, PERSONAL_PLUGIN } from "./formats.js";

const NAMES = ["AGENTS.md", "CLAUDE.md", "CONTEXT.md"];

export function readAsOpenCode(reader: InstructionReader): void {
  const { view, folders, has } = reader;
  const chain = foldersDownTo(view.start);
  // At the start it takes every file of the first name that it finds at all. It tells files apart by path alone.
  const chosen = NAMES.flatMap((name) => chain.map((folder) => childPath(folder, name))).find(has) ?? "";
  for (const folder of chain) {
    for (const path of NAMES.map((name) => childPath(folder, name))) {
      if (nameOf(path) === nameOf(chosen))
        reader.take(path, { when: "start", reason: whereFound(folder, "start"), identity: path });
      else reader.miss(path, "hidden", `${chosen} is read in its place`, chosen);
    }
  }
  for (const { path, by } of listedFiles(reader, {
    paths: reader.target.kinds.rule?.listedIn?.paths ?? [],
    at: ["instructions"],
  }))
    reader.take(path, { when: "start", reason: `listed in ${by}`, identity: path });
  for (const { folder, when } of folders.filter((place) => place.when !== "start")) {
    const identity = NAMES.map((name) => childPath(folder, name)).find(has);
    takeFirst(reader, folder, NAMES, { when, reason: whereFound(folder, when), identity });
  }
}

export const OPENCODE_LOADING: Loading = {
  instructions: readAsOpenCode,
  skill: {
    looksUp: true,
    isDeep: true,
    usesName: true,
    isRace: true,
    seesHidden: true,
    listedIn: { paths: OPENCODE_CONFIGS, at: ["skills", "paths"] },
  },
  runsFolders: ["plugin", "plugins", "tool", "tools"].map((name) => `.opencode/${name}`),
  userServersAt: [".config/opencode/config.json"],
  command: { looksUp: true, outerWins: true, isDeep: true, usesName: true, parsing: "forgiving", shows: [] },
  agent: { looksUp: true, outerWins: true, isDeep: true, usesName: true, parsing: "forgiving" },
  hook: { looksUp: true, alsoAt: [PERSONAL_PLUGIN] },
  mcp: { looksUp: true },
  switches: {
    paths: OPENCODE_CONFIGS,
    turnsOff: (settings, { kind, name }) => kind === "agent" && getAt(settings, ["agent", name, "disable"]) === true,
  },
};
