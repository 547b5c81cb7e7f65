import { UNKNOWN, commandsIn } from "@ws/hook-runner";
import type { Note, NoteChange } from "@ws/overrides-render";
import { isMap, mapValues, orNothing, sameData } from "@ws/repo";

// A source's hooks run from another folder than they were written for, and the path of that may hold a space.

const PROBE = "$WS_PROBE ws-probe";
/** For a place that is in double quotes, in none, in the double-quoted line of an inner shell, and in single quotes. */
const QUOTINGS: readonly [open: string, close: string][] = [
  ["", ""],
  ['"', '"'],
  ['\\"', '\\"'],
  [`'"`, `"'`],
];

/** Whether the innermost shell fills the probe in, and keeps it as one word. */
function keepsProbeWhole(line: string): boolean {
  const commands = orNothing(() => commandsIn(line)) ?? [];
  const words = commands.flatMap((command) => [...command.words, ...command.reads, ...command.writes]);
  const innermost = words.findLast((word) => word.includes("ws-probe"))?.replaceAll(UNKNOWN, "");
  return !words.some((word) => word.startsWith("ws-probe")) && innermost?.includes("$WS_PROBE") === false;
}

/** `line` with each `path` in the quotes that it needs where it stands. The shell's parser says which those are. */
export function withQuoted(line: string, path: string): string {
  const pieces = line.split(path);
  return pieces.reduce((done, piece, index) => {
    const rest = pieces.slice(index).join("path");
    const [open, close] = QUOTINGS.find(([start, end]) => keepsProbeWhole(done + start + PROBE + end + rest)) ?? [
      "",
      "",
    ];
    return done + open + path + close + piece;
  });
}

/** `isShellLine` is false for a program that is started with `args`, and for those. */
type Respell = (text: string, isShellLine: boolean) => string;

function mapCommands(value: unknown, respell: Respell): unknown {
  if (Array.isArray(value)) return value.map((item) => mapCommands(item, respell));
  if (!isMap(value)) return value;
  return mapValues(value, (inner, key) => {
    if (key === "args" && Array.isArray(inner)) return inner.map((word) => respell(String(word), false));
    const isCommand = typeof inner === "string" && (key === "command" || key === "bash");
    return isCommand ? respell(inner, value.args === undefined) : mapCommands(inner, respell);
  });
}

/** The changes that respell each command of a hook, or of the hooks in a skill's or an agent's own keys. */
export function respellCommands({ kind, stem, fields, overrides }: Note, respell: Respell): NoteChange[] {
  const blocks = Object.entries({ overrides, native: fields.native ?? {} }).flatMap(([block, byTarget]) =>
    Object.entries(byTarget).map(([target, keys]) => ({ path: [`${stem}-${block}`, target], keys })),
  );
  const changes = blocks.flatMap(({ path, keys }) => {
    // The note's own command says the same as a shell line, before which a variable can be set.
    if (kind === "hook" && keys.args !== undefined && keys.command !== undefined && fields.command !== undefined)
      return ["command", "args"].map((key) => ({ path: [...path, key], value: undefined }));
    const respelt = mapCommands(kind === "hook" ? keys : { hooks: keys.hooks }, respell) as Record<string, unknown>;
    return Object.entries(respelt).flatMap(([key, value]) =>
      sameData(value, keys[key]) ? [] : { path: [...path, key], value },
    );
  });
  const command = kind === "hook" && fields.command !== undefined ? respell(fields.command, true) : fields.command;
  return command === fields.command ? changes : [...changes, { path: [`${stem}-command`], value: command }];
}
