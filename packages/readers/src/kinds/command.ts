import { placesOf, type NoteFields, type Target } from "@ws/harnesses";
import { COMMAND_FIELDS } from "@ws/overrides-render/internal";
import type { Fields } from "@ws/repo";
import type { Item, Scan } from "../items/item.js";
import { readWithSettings } from "./documents/read-settings.js";
import { fieldsInDocument, findDocuments, withPortableName, type DocumentReader } from "./documents/read.js";

/** An editor's prompt file can do more than a command. */
function objectionToPrompt({ data, body }: { data: Fields; body: string }): string | undefined {
  if (data.tools !== undefined) return "it limits its tools, which a command cannot do.";
  const isPlain = (data.agent ?? data.mode ?? "agent") === "agent" && !/\$\{\w/.test(body);
  return isPlain ? undefined : "it names an agent or uses an editor's variables, which a command cannot do.";
}

export function readCommands(scan: Scan, target: Target): Item[] {
  const { command: cell, skill } = target.kinds;
  const spec = cell === "skill" ? skill : cell;
  if (!spec) return [];
  const reader: DocumentReader = {
    target,
    kind: "command",
    spec,
    // A command is called by its file's name.
    fields: COMMAND_FIELDS.filter(({ name }) => name !== "name"),
    objection: cell === "skill" ? objectionToPrompt : undefined,
    refine: (item) => withPortableName(item, spec),
  };
  return readWithSettings(
    scan,
    reader,
    findDocuments(scan, cell === "skill" ? (spec.commandsAt ?? []) : placesOf(spec)),
  );
}

export function commandFields(target: Target, keys: Fields): NoteFields {
  const { command, skill } = target.kinds;
  return fieldsInDocument(target, "command", command === "skill" ? skill : command, COMMAND_FIELDS, keys);
}
