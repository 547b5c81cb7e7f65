import { hookListAt, hooksByEvent, type Target } from "@ws/harnesses";
import { findTarget } from "@ws/harnesses/targets";
import { commandOf, jsonEditor, parseSettings, type Part } from "@ws/outputs";
import { parseNote } from "@ws/overrides-render";
import {
  emitHookPlugin,
  emitMarkdown,
  findings,
  readHookPlugin,
  render,
  type HookEntry,
} from "@ws/overrides-render/internal";
import { RenderError, sameData, toLf } from "@ws/repo";
import { findHooks, hookPart } from "@ws/workspace";

export interface HookFileEdit {
  target: Target | string;
  /** The file's text; empty for a new file. */
  text: string;
  /** A hook to add, by Claude Code's event name, with its timeout in seconds. */
  add?: { event: string; command: string; timeout?: number };
  /** Picks hooks to take out, by their command. */
  remove?: (command: string) => boolean;
}

function renderAddition(target: Target, { event, command, timeout }: NonNullable<HookFileEdit["add"]>): HookEntry[] {
  const parsed = parseNote(emitMarkdown({ "ap-event": event, "ap-command": command, "ap-timeout": timeout }, ""), {
    kind: "hook",
    targets: [target],
  });
  const rendering = parsed.ok ? render(parsed.note, target, {}) : undefined;
  if (rendering?.hooks) return rendering.hooks;
  throw new RenderError("cannot-edit", (rendering ? findings(rendering) : parsed.diagnostics)[0]?.message ?? "");
}

/**
 * Adds and removes hooks in the text of a hooks file that no manifest covers, such as a user's own settings. Other
 * entries, comments and layout stay. For a plugin, gives empty text once it has no hooks left.
 */
export function editHookFile({ target: name, text, add, remove = () => false }: HookFileEdit): string {
  const target = typeof name === "string" ? findTarget(name) : name;
  const spec = target?.kinds.hook;
  if (!target || !spec)
    throw new RenderError("unknown-target", `${JSON.stringify(target?.id ?? name)} is not a target with hooks.`);
  const toPart = (hook: HookEntry): Part => hookPart(spec, hook);
  const added = add ? renderAddition(target, add) : [];
  const goes = (part: Part): boolean =>
    remove(commandOf(part) ?? "") &&
    !added.some((hook) => sameData(toPart(hook), { type: part.type, at: part.at, value: part.value }));

  if (spec.format === "plugin") {
    const old = text.trim() === "" ? [] : readHookPlugin(toLf(text));
    if (!old) throw new RenderError("foreign-file", "ws did not write this plugin, so it leaves it alone.");
    const hooks = [
      ...old.filter((hook) => !goes(toPart(hook)) && !added.some((other) => sameData(other, hook))),
      ...added,
    ];
    return hooks.length > 0 ? emitHookPlugin(spec, hooks) : "";
  }
  const events = Object.keys(hooksByEvent(spec, parseSettings(spec.path, text)));
  // With no record of which lists were there before, one that this edit empties goes too.
  const containers = Object.fromEntries(
    ["/hooks", ...events.map((event) => `/${hookListAt(spec, event).join("/")}`)].map((path) => [path, null]),
  );
  const editor = jsonEditor(text, { containers }, spec.base);
  const present = events.flatMap((event) => findHooks(spec, editor, event));
  for (const part of added.map(toPart))
    if (!editor.find("hook", part.at).some(({ value }) => sameData(value, part.value))) editor.add(part);
  for (const part of present.filter(goes)) editor.remove(part);
  return editor.text();
}
