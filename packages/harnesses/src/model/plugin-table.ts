import { escapeChar, isMap, orNothing, type Fields } from "@ws/repo";

const TABLE_LINE = /^const HOOKS = (\[\n[^]*?\n\]|\[\]);$/m;

/** A plugin's source with these hooks in its table. They enter it only as JSON data. */
export function fillPluginTable(source: string, rows: readonly Fields[]): string {
  const table = rows
    .map((row) => `  ${JSON.stringify(row)}`)
    .join(",\n")
    .replace(/[\u2028\u2029]/g, escapeChar);
  return rows.length > 0 ? source.replace(TABLE_LINE, () => `const HOOKS = [\n${table}\n];`) : source;
}

/** The hooks in a plugin that ws generated; undefined for any other file. */
export function readPluginTable(text: string): Fields[] | undefined {
  const rows = orNothing((): unknown => JSON.parse(TABLE_LINE.exec(text)?.[1] ?? ""));
  return Array.isArray(rows) ? rows.filter(isMap) : undefined;
}
