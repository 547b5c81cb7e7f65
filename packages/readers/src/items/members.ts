import type { Records } from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import { own, sameData } from "@ws/repo";
import type { Asset, LoadedNote, RouteContext } from "@ws/workspace";
import type { Item } from "./item.js";
import { findVariant, type Variant } from "./variant.js";

/** One harness's version of a note, with what the note needs to give it back. */
export interface Member {
  item: Item;
  variant: Variant;
}

function sameAssets(a: readonly Asset[], b: readonly Asset[]): boolean {
  const [first, second] = [a, b].map((assets) => Object.fromEntries(assets.map(({ name, hash }) => [name, hash])));
  return Object.entries(second ?? {}).every(([name, hash]) => own(first, name) === hash);
}

/** A note holds one version per harness. If it already holds another, adopting this one would lose it. */
function isSpokenFor(records: Records, note: Note, { item, variant }: Member, members: readonly Member[]): boolean {
  const written = { ...own(note.fields.native, item.target.id), ...own(note.overrides, item.target.id) };
  const isOtherVersion = (other: Item): boolean =>
    !sameData([other.native, other.part?.at], [item.native, item.part?.at]);
  return (
    members.some(
      (other) => other.item.target === item.target && other.item.editor === item.editor && isOtherVersion(other.item),
    ) ||
    Object.entries({ ...variant.native, ...variant.override }).some(
      ([key, value]) => !sameData(own(written, key) ?? value, value),
    ) ||
    (item.kind === "hook" && records.parts.some((record) => record.note === note.path && record.file === item.path))
  );
}

/** Sorts items into those that `base` can stand for, and those that differ from it. */
export function sortMembers(
  { records, options }: RouteContext,
  base: LoadedNote,
  items: readonly Item[],
): { members: Member[]; differing: Item[] } {
  const members: Member[] = [];
  const differing: Item[] = [];
  for (const item of items) {
    const variant = sameAssets(base.assets, item.assets) ? findVariant(base.note, item, options) : undefined;
    if (variant && !isSpokenFor(records, base.note, { item, variant }, members)) members.push({ item, variant });
    else differing.push(item);
  }
  return { members, differing };
}
