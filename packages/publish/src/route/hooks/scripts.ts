import { TOOL_EVENTS } from "@ws/harnesses";
import type { Note } from "@ws/overrides-render";
import { amended, conditionOf, isDelivered, placeOfField, report, type Rendering } from "@ws/overrides-render/internal";
import { readScripts } from "@ws/readers";
import { finding, own, show } from "@ws/repo";
import type { RouteContext } from "@ws/workspace";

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
      report(
        draft,
        finding("dropped-field.script", { found, where: source.where, effect }),
        placeOfField(note, "command"),
      );
    }
  });
}
