import { conflictSides, mendCommas, readText, unlessFaulty, type Disk, type Fields } from "@ws/repo";
import type { Scaffold } from "../record/types.js";
import type { Editor, FoundPart, Part } from "./editor.js";
import { jsonEditor } from "./json-editor.js";
import { nodeValue, parseJsonTree } from "./json-read.js";
import { markdownEditor } from "./markdown-editor.js";
import { tomlEditor } from "./toml-editor.js";
import { parseToml } from "./toml-read.js";

export function formatOf(path: string): "json" | "toml" | "markdown" {
  if (/\.jsonc?$/.test(path)) return "json";
  return path.endsWith(".toml") ? "toml" : "markdown";
}

/** Throws for a file that does not parse. The editor updates `scaffold` as it goes. */
export function openEditor(
  path: string,
  text: string,
  scaffold: Scaffold,
  base?: Fields,
  escapesSlashes = false,
): Editor {
  const format = formatOf(path);
  if (format === "json") return jsonEditor(text, scaffold, base, escapesSlashes);
  return format === "toml" ? tomlEditor(text, scaffold) : markdownEditor(text, scaffold);
}

/** The data in a JSON or TOML settings file. */
export function parseSettings(path: string, text: string): Fields {
  if (text.trim() === "") return {};
  return formatOf(path) === "toml" ? parseToml(text) : (nodeValue(parseJsonTree(text)) as Fields);
}

/** A settings file's text. While it has merge conflicts, that is our side; the comparison decides whether ws can settle them. */
export function readSettingsText(disk: Disk, path: string): string {
  const [ours, theirs] = conflictSides(readText(disk, path) ?? "");
  return theirs !== undefined && formatOf(path) === "json" ? mendCommas(ours) : ours;
}

/** The data in that. A missing file holds no settings. */
export function readSettingsFile(disk: Disk, path: string): Fields {
  return parseSettings(path, readSettingsText(disk, path));
}

/** What stands at a place, if ws could take it out again. In TOML it cannot where that is written inline. */
export function findRemovable(path: string, text: string, { type, at }: Pick<Part, "type" | "at">): FoundPart[] {
  const found = openEditor(path, text, {}).find(type, at);
  const removeAll = (): FoundPart[] => {
    const trial = openEditor(path, text, {});
    for (const part of found) trial.remove(part);
    return found;
  };
  return formatOf(path) === "toml" ? (unlessFaulty(removeAll) ?? []) : found;
}
