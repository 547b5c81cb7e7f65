import type { Note } from "../note/types.js";
import type { LoadedNote } from "../publish/load-notes.js";
import { foldCase, slugify } from "../text.js";
import { groupBy } from "../values.js";
import { defaultName } from "../note/identity.js";
import type { Item } from "./item.js";

export interface Group {
  items: [Item, ...Item[]];
  existing: LoadedNote | undefined;
}

/** A hook has no name, so it is known by what it runs and when. Everything else is known by its file's name. */
function identity({ kind, id, fields }: Pick<Note, "kind" | "id" | "fields">, native?: object): string {
  if (kind === "mcp") return `mcp ${foldCase(fields.name ?? id)}`;
  if (kind !== "hook") return `${kind} ${foldCase(id)}`;
  return JSON.stringify([fields.event, fields.matcher?.split("|").sort(), fields.command ?? native ?? id]);
}

function firstFree(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  for (let count = 2; isTaken(name); count++) name = `${wanted}-${count}`;
  return name;
}

/** The items that are the same thing, each group with the note that exists for it. New groups get unused names. */
export function groupItems(items: readonly Item[], notes: readonly LoadedNote[]): Group[] {
  const byIdentity = new Map(notes.map((loaded) => [identity(loaded.note), loaded]));
  const ids = new Set(notes.map(({ note }) => `${note.kind} ${foldCase(note.id)}`));
  const names = new Set(notes.map(({ note }) => `${note.kind} ${foldCase(note.name)}`));
  return [...groupBy(items, (item) => identity(item, item.native))].map(([key, same]): Group => {
    const existing = byIdentity.get(key);
    // The strictest version is the canonical one, so that no harness gets more than any had.
    const isLimited = ({ fields }: Item): boolean => Boolean(fields.tools ?? fields["deny-tools"] ?? fields.manual);
    const strictest = same[0].body === same.find(isLimited)?.body ? same.find(isLimited) : undefined;
    const sorted = (strictest ? [strictest, ...same.filter((item) => item !== strictest)] : same) as Group["items"];
    const [first] = sorted;
    if (existing) return { items: sorted, existing };
    const { kind, fields } = first;
    if (kind === "hook") first.id = firstFree(first.id, (id) => ids.has(`hook ${id}`));
    const name = fields.name ?? defaultName(kind, first.id);
    const isTaken = (candidate: string): boolean => names.has(`${kind} ${foldCase(candidate)}`);
    if ((kind === "skill" || kind === "agent") && isTaken(name)) {
      fields.name = firstFree(slugify(first.id) || name, isTaken);
      first.native.name ??= name;
    }
    ids.add(`${kind} ${foldCase(first.id)}`);
    names.add(`${kind} ${foldCase(fields.name ?? name)}`);
    return { items: sorted, existing };
  });
}
