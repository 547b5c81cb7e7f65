import { posix } from "node:path";
import { TOOL_EVENTS } from "@ws/harnesses";
import {
  absoluteOf,
  isSafePath,
  own,
  pathOfWritten,
  readText,
  show,
  statOrNothing,
  unique,
  unlessFaulty,
  type Disk,
} from "@ws/repo";
import type { Scan } from "../../import/item.js";
import { placeOfField } from "../../note/locate.js";
import type { Note } from "../../note/types.js";
import { report } from "../../render/draft.js";
import { amended, isDelivered, type Rendering } from "../../render/rendering.js";
import type { RouteContext } from "../../route/routing.js";
import { conditionOf } from "./protocol.js";

const SCRIPT_LIMIT = 1 << 20;
const MOST_SCRIPTS = 8;

/** The words of a command that could be files of the workspace. */
function pathsIn(disk: Disk, command: string, home: string | undefined): string[] {
  const words = command
    .replace(/\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR[^}]*\}/g, ".")
    .replace(/["']/g, "")
    .split(/[\s;&|<>()]+/);
  // In a person's own hook, a relative path is one in whichever project is open.
  const pathFor = (word: string): string =>
    home === undefined ? posix.normalize(word) : (pathOfWritten(disk, word, home) ?? "");
  return unique(words.filter((word) => /[./]/.test(word)).map(pathFor))
    .filter(isSafePath)
    .slice(0, MOST_SCRIPTS);
}

/** The text of the repository's files that a command names. They are only searched, never run. */
export function readScripts(disk: Disk, command: string, home?: string): { where: string; text: string }[] {
  // A word that is no readable text file is a program or an argument, and has nothing to search.
  return pathsIn(disk, command, home).map((where) => ({
    where,
    text: unlessFaulty(() => readText(disk, where, SCRIPT_LIMIT)) ?? "",
  }));
}

/** The first script that a command runs, if it is one of the project's that every clone has. */
export function findScript(
  { disk, staysPrivate }: Pick<Scan, "disk" | "staysPrivate">,
  command: string,
): string | undefined {
  return pathsIn(disk, command, undefined).find(
    (path) => statOrNothing(absoluteOf(disk, path))?.isFile() && !staysPrivate(path),
  );
}

/** A hook's command and the scripts that it names. */
export type HookText = { where: string; text: string }[];

export function textOfHook({ disk, home }: RouteContext, { fields: { command } }: Note): HookText {
  return command === undefined ? [] : [{ where: "the command", text: command }, ...readScripts(disk, command, home)];
}

/** Whether a script compares with a name that only this harness sends, although its note names no protocol. */
export function isWrittenFor({ note, target }: Rendering, texts: () => HookText): boolean {
  const { runner, format, events = {} } = target.kinds.hook ?? {};
  const names = [
    ...Object.keys(runner?.dialect.tools ?? {}).filter((name) => name.includes("_")),
    ...Object.values(events).filter((name) => !Object.hasOwn(events, name)),
  ];
  if (
    note.fields.protocol !== undefined ||
    conditionOf(note) !== undefined ||
    format === "plugin" ||
    names.length === 0
  )
    return false;
  // In quotes, or as a case of a shell's `case`.
  const pattern = new RegExp(`["'|](?:${names.join("|")})["'|)]|^\\s*(?:${names.join("|")})[|)]`, "m");
  return texts().some(({ text }) => pattern.test(text));
}

/** The rendering, with a warning where a hook on a tool relies on input or output that only Claude Code has. */
export function withScriptWarnings(rendering: Rendering, texts: () => HookText): Rendering {
  const { note, target } = rendering;
  const runsTheCommand = isDelivered(rendering) && own(note.overrides, target.id)?.command === undefined;
  if (!runsTheCommand || !TOOL_EVENTS.includes(note.fields.event ?? "")) return rendering;
  return amended(rendering, (draft) => {
    for (const { pattern, effect } of target.kinds.hook?.hazards ?? []) {
      const source = texts().find(({ text }) => pattern.test(text));
      if (!source) continue;
      const found = show(pattern.exec(source.text)?.[0] ?? "");
      const message = `Here ${found} in ${source.where} would ${effect}. Overriding "command" ends this warning.`;
      report(draft, "warning", "dropped-field", message, placeOfField(note, "command"));
    }
  });
}
