import { escapeRegExp, orNothing, positionAt, toDiagnostic } from "@ws/repo";
import { childNode, parseJsonTree } from "./json-read.js";
import { formatOf } from "./open.js";
import { parseToml, scanToml, type TomlLayout } from "./toml-read.js";

function offsetInJson(text: string, at: readonly (string | number)[]): number {
  let node = parseJsonTree(text);
  for (const key of at) node = (typeof key === "number" ? node.children?.[key] : childNode(node, key)) ?? node;
  return node.offset;
}

/** Of TOML or frontmatter: each key is looked for behind the one before it. */
function offsetInLines(text: string, at: readonly (string | number)[]): number {
  const table = scanTables(text).findLast(({ path }) => path.every((key, index) => key === at[index]));
  return at.slice(table?.path.length).reduce<number>((offset, key) => {
    const found = text
      .slice(offset)
      .search(new RegExp(`(?<=^\\s*|[{,.\\[]\\s*)["']?${escapeRegExp(String(key))}["']?\\s*[=:.\\]]`, "m"));
    return offset + Math.max(found, 0);
  }, table?.start ?? 0);
}

const scanTables = (text: string): TomlLayout["tables"] => orNothing(() => scanToml(text).tables) ?? [];

/** The line of a value in a settings file, or of the nearest one around it. For a file that does not parse, that of the fault. */
export function lineOfSetting(path: string, text: string, at: readonly (string | number)[]): number {
  try {
    if (formatOf(path) === "toml") parseToml(text);
    return positionAt(text, formatOf(path) === "json" ? offsetInJson(text, at) : offsetInLines(text, at)).line;
  } catch (error) {
    return toDiagnostic(error).line ?? 1;
  }
}
