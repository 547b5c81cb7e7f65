import { escapeChar, isMap, orNothing, scriptSourceLine, withoutSourceLines, type Fields } from "@ws/repo";

const TABLE_LINE = /^const HOOKS = (\[\n[^]*?\n\]|\[\]);?$/m;

/** A plugin's source with these hooks in its table. They enter it only as JSON data. */
export function fillPluginTable(source: string, rows: readonly Fields[], notes: readonly string[] = []): string {
  const lineOf = (row: Fields, index: number): string => {
    const note = notes[index];
    return `${note === undefined ? "" : `  ${scriptSourceLine(note)}\n`}  ${JSON.stringify(row).replace(/[\u2028\u2029]/g, escapeChar)}`;
  };
  return rows.length > 0
    ? source.replace(TABLE_LINE, () => `const HOOKS = [\n${rows.map(lineOf).join(",\n")}\n];`)
    : source;
}

/** The hooks in a plugin that ws generated; undefined for any other file. */
export function readPluginTable(text: string): Fields[] | undefined {
  const rows = orNothing((): unknown => JSON.parse(withoutSourceLines(TABLE_LINE.exec(text)?.[1] ?? "")));
  return Array.isArray(rows) ? rows.filter(isMap) : undefined;
}
