import { TomlError, parse } from "smol-toml";
import {
  LIMITS,
  RenderError,
  checkNesting,
  finding,
  groupBy,
  nextLineAt,
  once,
  toLf,
  tooDeep,
  type Fields,
} from "@ws/repo";

export function parseToml(text: string): Fields {
  try {
    const data = parse(text, { maxDepth: LIMITS.nesting, integersAsBigInt: "asNeeded" });
    checkNesting(data);
    // Its tables have no prototype, which `String` cannot take.
    return structuredClone(data);
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const reason = error.message.split("\n")[0]?.replace(/^Invalid TOML document: /, "") ?? "";
    if (/nested/.test(reason)) throw tooDeep();
    throw new RenderError(finding("invalid-toml", { reason }, { line: error.line, column: error.column }));
  }
}

/** The next token that matters for layout, from the start of a string or comment to its end. */
function tokenEnd(text: string, start: number): number {
  const char = text.charAt(start);
  if (char === "#") return text.indexOf("\n", start) === -1 ? text.length : text.indexOf("\n", start);
  if (char !== '"' && char !== "'") return start + 1;
  const quote = text.startsWith(char.repeat(3), start) ? char.repeat(3) : char;
  let at = start + quote.length;
  while (at < text.length && !text.startsWith(quote, at)) at += char === '"' && text[at] === "\\" ? 2 : 1;
  // A multi-line string may end in one or two quotes of its own.
  while (quote.length === 3 && text[at + 3] === char) at++;
  return at + quote.length;
}

export interface TomlLayout {
  /** Each table: from its header's line to the end of its last value, without the comments that follow. */
  tables: { path: string[]; start: number; end: number }[];
  /** Each key above the first table, from its line to the end of its value. */
  topKeys: { path: string[]; start: number; end: number }[];
  comments: { offset: number; text: string }[];
}

function headerPath(header: string): string[] {
  const path: string[] = [];
  for (let level: unknown = parse(header); !Array.isArray(level);) {
    const [entry] = Object.entries(level as Fields);
    if (!entry) break;
    path.push(entry[0]);
    level = entry[1];
  }
  return path;
}

/** Where the tables and comments of a valid TOML text are. TOML libraries that edit move or lose comments. */
export function scanToml(text: string): TomlLayout {
  const layout: TomlLayout = { tables: [], topKeys: [], comments: [] };
  let [depth, lineStart, atLineStart] = [0, 0, true];
  for (let at = 0; at < text.length;) {
    const char = text.charAt(at);
    const end = tokenEnd(text, at);
    if (char === "\n") [lineStart, atLineStart] = [end, depth === 0];
    else if (char === "#") layout.comments.push({ offset: at, text: text.slice(at, end).trimEnd() });
    else if (!/\s/.test(char)) {
      if (char === "[" && atLineStart) {
        const line = /.*/y;
        line.lastIndex = at;
        layout.tables.push({ path: headerPath(line.exec(text)?.[0] ?? ""), start: lineStart, end });
      } else if (atLineStart && layout.tables.length === 0) {
        const key = /["']?([\w-]+)["']?[ \t]*=/y;
        key.lastIndex = at;
        layout.topKeys.push({ path: [key.exec(text)?.[1] ?? ""], start: lineStart, end });
      }
      if ("[{".includes(char)) depth++;
      if ("]}".includes(char)) depth--;
      const table = layout.tables.at(-1) ?? layout.topKeys.at(-1);
      if (table) table.end = end;
      atLineStart = false;
    }
    at = end;
  }
  return layout;
}

export type Range = [start: number, end: number];

/** A text with all that is read from it. */
export interface TomlFile {
  text: string;
  data: Fields;
  layout: TomlLayout;
  /** The keys and tables at or below a path, by that path as JSON. */
  below: () => Map<string, { range: Range }[]>;
}

export function readToml(text: string): TomlFile {
  const data = parseToml(toLf(text));
  const layout = scanToml(text);
  const below = once(() => {
    const places = [...layout.topKeys, ...layout.tables].flatMap(({ path, start, end }) =>
      path.map((_, depth) => ({ above: path.slice(0, depth + 1), range: [start, nextLineAt(text, end)] as Range })),
    );
    return groupBy(places, ({ above }) => JSON.stringify(above));
  });
  return { text, data, layout, below };
}

/** The lines of the keys and tables at or below a path. */
export function rangesAt({ below }: TomlFile, at: string[]): Range[] {
  return (below().get(JSON.stringify(at)) ?? []).map(({ range }) => range);
}
