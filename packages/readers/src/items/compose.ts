import { KIND_FOLDERS, type FieldName } from "@ws/harnesses";
import { parseNote, writeNote, type Note, type NoteChange, type RenderOptions } from "@ws/overrides-render";
import { addComments, emitMarkdown, keyOf } from "@ws/overrides-render/internal";
import { attempt, finding, foldCase, type Diagnostic, type Result } from "@ws/repo";
import type { LoadedNote, RouteContext } from "@ws/workspace";
import type { Group } from "./group.js";
import { notImported, type Item, type Reading } from "./item.js";
import { sortMembers } from "./members.js";
import { allowWidening, chooseTargets, joinTargets, keepVariant } from "./note-changes.js";
import { findVariant } from "./variant.js";

export interface BuiltNote extends LoadedNote {
  path: string;
  /** The items that the note now stands for. */
  items: Item[];
}

export interface BuildContext extends RouteContext {
  left: Reading["left"];
}

function firstDraft(first: Item, body: string, render: RenderOptions): { path: string; text: string } {
  const { kind, id, fields, assets } = first;
  const keys = Object.entries(fields).flatMap(([field, value]) =>
    value === undefined ? [] : [[keyOf(field as FieldName, render.stem ?? ""), value] as const],
  );
  const folder = `${render.vault}/${KIND_FOLDERS[kind]}`;
  const needsFolder = kind === "skill" && (assets.length > 0 || /^(?:skill|readme)$/i.test(id));
  return {
    path: needsFolder ? `${folder}/${id}/SKILL.md` : `${folder}/${id}.md`,
    text: emitMarkdown(Object.fromEntries(keys), body),
  };
}

export function firstError(diagnostics: readonly Diagnostic[] = []): string | undefined {
  return diagnostics.find(({ severity }) => severity === "error")?.message;
}

/** A note in the item's own terms, with the first of its bodies that renders back to what the harness had. */
function startNote(first: Item, options: RenderOptions): LoadedNote | { reason: string | undefined } {
  const drafts = first.noteBodies
    .map((body) => firstDraft(first, body, options))
    .map(({ path, text }) => parseNote(text, { ...options, path }));
  const note = drafts.flatMap((parsed) => (parsed.ok ? parsed.note : [])).find((it) => findVariant(it, first, options));
  return note ? { note, assets: first.assets } : { reason: firstError(drafts[0]?.diagnostics) };
}

function conflict(item: Item, { items: [first], existing }: Group): Diagnostic {
  return finding(
    "import-conflict.body",
    { kind: item.kind, path: existing?.note.path ?? first.path, isExisting: existing !== undefined },
    { file: item.path, target: item.target.id },
  );
}

function rewrite(
  base: Note,
  changes: readonly NoteChange[],
  comments: readonly string[],
  options: RenderOptions,
): Result<{ note: Note }> {
  const diagnostics: Diagnostic[] = [];
  const text = attempt(diagnostics, base.path, () => addComments(writeNote(base, changes), comments));
  if (text === undefined) return { ok: false, diagnostics };
  return text === base.text ? { ok: true, note: base, diagnostics } : parseNote(text, { ...options, path: base.path });
}

export function giveUp(
  items: readonly Item[],
  reason = "its body cannot be written as a note and come back the same.",
): Diagnostic[] {
  return items.map(({ path, target }) => notImported(path, reason, target));
}

/** One note for the same item in several harnesses: the first (or the note that exists) is canonical, the rest overrides. */
export function composeNote(group: Group, context: BuildContext): { built?: BuiltNote; diagnostics: Diagnostic[] } {
  const { items, existing } = group;
  const [first] = items;
  const { options } = context;
  const base = existing ?? startNote(first, options);
  if ("reason" in base) return { diagnostics: giveUp(items, base.reason) };

  const { members, differing } = sortMembers(context, base, items);
  const conflicts = differing.map((item) => conflict(item, group));
  if (members.length === 0) return { diagnostics: conflicts };

  const namesakes = context.left.filter(({ kind, id }) => kind === first.kind && foldCase(id) === foldCase(first.id));
  const rivals = [...differing, ...namesakes].map(({ target }) => target);
  const amendments = [
    existing ? joinTargets(base.note, members) : chooseTargets(context, base.note, members, rivals),
    allowWidening(base.note, members, options),
    ...members.map((member) => keepVariant(base.note, member, members, options)),
  ];
  const changes = amendments.flatMap((amendment) => amendment.changes);
  const written = rewrite(
    base.note,
    changes,
    members.flatMap(({ item }) => item.comments),
    options,
  );
  if (!written.ok) return { diagnostics: [...conflicts, ...giveUp(items, firstError(written.diagnostics))] };

  const { note } = written;
  const built = { path: note.path ?? "", note, assets: base.assets, items: members.map(({ item }) => item) };
  const isNews = !existing || changes.length > 0;
  return {
    built,
    diagnostics: [...conflicts, ...(isNews ? amendments.flatMap(({ diagnostics }) => diagnostics) : [])],
  };
}
