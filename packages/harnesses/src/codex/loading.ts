import { childPath, isPlainPath, joinFields } from "@ws/repo";
import { BELOW, takeFirst, whereFound } from "../loads/take.js";
import type { InstructionReader, Loading } from "../loads/types.js";
import { foldersDownTo, parseAt } from "../loads/view.js";
import { stringsIn } from "../model/references.js";

const BUDGET_BYTES = 32_768;

/** One file a folder, down to the start folder and never below it. All of them share one budget. */
function readInstructions(reader: InstructionReader): void {
  const chain = foldersDownTo(reader.view.start);
  const configs = chain.map((folder) => parseAt(reader.view, childPath(folder, ".codex/config.toml"))?.fields ?? {});
  const config = joinFields(configs);
  const names = [
    "AGENTS.override.md",
    "AGENTS.md",
    ...stringsIn(config.project_doc_fallback_filenames).filter((name) => isPlainPath(name) && !name.includes("/")),
  ];
  const nearest = configs.findLastIndex(({ developer_instructions: text }) => typeof text === "string");
  if (nearest !== -1)
    reader.takeSetting(childPath(chain[nearest] ?? ".", ".codex/config.toml"), "developer_instructions");
  let budget = Number(config.project_doc_max_bytes ?? BUDGET_BYTES);
  for (const { folder, when } of reader.folders) {
    if (when === "start")
      budget -= takeFirst(reader, folder, names, { when, reason: whereFound(folder, when), budget });
    else reader.miss(childPath(folder, "AGENTS.md"), "below", BELOW);
  }
}

export const CODEX_LOADING: Loading = {
  instructions: readInstructions,
  skill: { looksUp: true, isDeep: true, usesName: true, checks: ["name"], skipsLinkedFiles: true, shows: ["name"] },
  agent: { looksUp: true, isDeep: true, usesName: true },
  hook: { looksUp: true },
  mcp: { looksUp: true },
};
