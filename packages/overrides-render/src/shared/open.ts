import type { Fields } from "../values.js";
import { readText, type Disk } from "../workspace/disk.js";
import type { Scaffold } from "../workspace/manifest.js";
import type { Editor } from "./editor.js";
import { jsonEditor } from "./json-editor.js";
import { nodeValue, parseJsonTree } from "./json-read.js";
import { markdownEditor } from "./markdown-editor.js";
import { tomlEditor } from "./toml-editor.js";
import { parseToml } from "./toml-read.js";

export function formatOf(path: string): "json" | "toml" | "markdown" {
  return /\.jsonc?$/.test(path) ? "json" : path.endsWith(".toml") ? "toml" : "markdown";
}

/** Throws for a file that does not parse. The editor updates `scaffold` as it goes. */
export function openEditor(path: string, text: string, scaffold: Scaffold, base?: Fields): Editor {
  const format = formatOf(path);
  return format === "json"
    ? jsonEditor(text, scaffold, base)
    : format === "toml"
      ? tomlEditor(text, scaffold)
      : markdownEditor(text, scaffold);
}

/** The data in a JSON or TOML settings file. */
export function parseSettings(path: string, text: string): Fields {
  if (text.trim() === "") return {};
  return formatOf(path) === "toml" ? parseToml(text) : (nodeValue(parseJsonTree(text)) as Fields);
}

/** The same, from the disk. A missing file holds no settings. */
export function readSettingsFile(disk: Disk, path: string): Fields {
  return parseSettings(path, readText(disk, path) ?? "");
}
