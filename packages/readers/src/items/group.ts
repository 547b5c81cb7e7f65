import type { Note } from "@ws/overrides-render";
import { defaultName, flatName } from "@ws/overrides-render/internal";
import {
  finding,
  foldCase,
  groupBy,
  joinFields,
  sameData,
  slugify,
  trimLines,
  unique,
  type Diagnostic,
  type Fields,
} from "@ws/repo";
import type { LoadedNote } from "@ws/workspace";
import { READERS } from "../kinds/table.js";
import type { Item } from "./item.js";

export interface Group {
  items: [Item, ...Item[]];
  existing: LoadedNote | undefined;
}

function identity(item: Pick<Note, "kind" | "id" | "fields">, keys: Fields): string {
  return `${item.kind} ${READERS[item.kind].identify?.(item, keys) ?? foldCase(item.id)}`;
}

function firstFree(wanted: string, isTaken: (name: string) => boolean): string {
  let name = wanted;
  for (let count = 2; isTaken(name); count++) name = `${wanted}-${count}`;
  return name;
}

/** An instruction file has no name of its own: it is the rule that has its text, or a new one. */
function nameInstructions(items: readonly Item[], notes: readonly Note[]): void {
  const others = [...notes, ...items.filter(({ part }) => part?.type !== "text")].filter(({ kind }) => kind === "rule");
  for (const item of items.filter(({ part }) => part?.type === "text")) {
    const same = notes.find(
      ({ kind, body, fields }) =>
        kind === "rule" && !fields.paths && fields.dir === item.fields.dir && trimLines(body) === trimLines(item.body),
    );
    item.id = same?.id ?? firstFree(item.id, (id) => others.some((other) => foldCase(other.id) === id));
  }
}

/** The note takes what every version allows, so that a new harness gets no more than any had. */
function takeStrictest([first, ...others]: Group["items"]): Diagnostic[] {
  const versions = [first, ...others.filter(({ body }) => trimLines(body) === trimLines(first.body))];
  const lists = versions.flatMap(({ fields }) => (fields.tools ? [fields.tools] : []));
  const denied = unique(versions.flatMap(({ fields }) => fields["deny-tools"] ?? []));
  const limits = versions.map(({ fields }) => [
    fields.tools?.toSorted(),
    fields["deny-tools"]?.toSorted(),
    fields.manual,
  ]);
  if (limits.every((limit) => sameData(limit, limits[0]))) return [];
  const [list] = lists;
  if (list) first.fields.tools = list.filter((tool) => lists.every((other) => other.includes(tool)));
  if (denied.length > 0) first.fields["deny-tools"] = denied;
  if (versions.some(({ fields }) => fields.manual)) first.fields.manual = true;
  return [finding("import-conflict.limits", { versions: versions.map(({ path }) => path) }, { file: first.path })];
}

function keepToSources({ items }: Group, reason: string): void {
  for (const item of items) item.pinned ??= { targets: [item.target.id], reason };
}

/** Each harness has its own variant of one hook. Given to all, the variants would run the command twice. */
function separateVariants(groups: readonly Group[], notes: readonly Note[]): void {
  const commandOf = ({ fields }: Pick<Note, "fields">): string => `${fields.event} ${fields.command}`;
  const hooks = groups.filter(({ items: [first], existing }) => first.kind === "hook" && !existing);
  for (const [command, variants] of groupBy(hooks, ({ items }) => commandOf(items[0]))) {
    const sources = unique(variants.map(({ items }) => unique(items.map(({ target }) => target.id)).join()));
    if (sources.length === 1 && !notes.some((note) => note.kind === "hook" && commandOf(note) === command)) continue;
    for (const variant of variants) keepToSources(variant, "another hook runs the same command on this event");
  }
}

/** The items that are the same thing, each group with the note that exists for it. New groups get unused names. */
export function groupItems(
  found: readonly Item[],
  loaded: readonly LoadedNote[],
): { groups: Group[]; diagnostics: Diagnostic[] } {
  // The steps below rename and pin these copies.
  const items = found.map((item) => ({ ...item, fields: { ...item.fields }, native: { ...item.native } }));
  const diagnostics: Diagnostic[] = [];
  const notes = loaded.map(({ note }) => note);
  nameInstructions(items, notes);
  const byIdentity = new Map(
    loaded.map((one) => [identity(one.note, joinFields(Object.values(one.note.overrides))), one]),
  );
  const ids = new Set(notes.map(({ kind, id }) => `${kind} ${foldCase(flatName(id))}`));
  const names = new Set(notes.map(({ kind, name }) => `${kind} ${foldCase(name)}`));
  const groups = [...groupBy(items, (item) => identity(item, item.native))].map(([key, same]): Group => {
    const group = { items: same, existing: byIdentity.get(key) };
    if (group.existing) return group;
    diagnostics.push(...takeStrictest(same));
    const [first] = same;
    const { kind, fields } = first;
    if (kind === "hook" || kind === "permission") first.id = firstFree(first.id, (id) => ids.has(`${kind} ${id}`));
    // A script that another harness runs already knows that one's protocol.
    if (same.some((item) => item.fields.protocol === "native" && item.path !== first.path)) fields.protocol = "native";
    if (ids.has(`${kind} ${foldCase(flatName(first.id))}`) && kind !== "rule") {
      keepToSources(group, `harnesses without subfolders already have a "${flatName(first.id)}"`);
    }
    const name = fields.name ?? defaultName(kind, first.id);
    const isTaken = (candidate: string): boolean => names.has(`${kind} ${foldCase(candidate)}`);
    if ((kind === "skill" || kind === "agent") && isTaken(name)) {
      fields.name = firstFree(slugify(first.id) || name, isTaken);
      first.native.name ??= name;
    }
    ids.add(`${kind} ${foldCase(flatName(first.id))}`);
    names.add(`${kind} ${foldCase(fields.name ?? name)}`);
    return group;
  });
  separateVariants(groups, notes);
  return { groups, diagnostics };
}
