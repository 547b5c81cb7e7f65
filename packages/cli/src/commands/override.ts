import { parseValue } from "@ws/overrides-render";
import { editNoteOverride } from "@ws/publish";
import { escapeText } from "@ws/repo";
import type { Context, Outcome } from "../command.js";
import { chosenWorkspace } from "../project.js";
import { noteQuery } from "../publish/note-argument.js";

/** `set` passes a value; `unset` does not. */
export function override(context: Context, [note, target, key, typed]: [string, string, string, string?]): Outcome {
  const workspace = chosenWorkspace(context);
  const value = typed === undefined ? undefined : parseValue(typed);
  const result = editNoteOverride(workspace, noteQuery(context, workspace, note), { target, key, value });
  const { diagnostics } = result;
  if (!result.ok) return { root: workspace.root, diagnostics };
  const done = `${typed === undefined ? "Removed" : "Set"} ${key} for ${target} in ${result.note}. "${context.address.ws("publish")}" applies it.`;
  const text = `${escapeText(result.changed ? done : `${result.note} already says that.`)}\n`;
  return { root: workspace.root, diagnostics, text, data: { note: result.note, changed: result.changed } };
}
