import { findSampleAbove } from "@ws/harnesses";
import { finding, uniqueBy, type Diagnostic } from "@ws/repo";
import { findDuplicates, type LoadedNote, type Session } from "@ws/workspace";
import { composeNote } from "../items/compose.js";
import { groupItems } from "../items/group.js";
import type { Item } from "../items/item.js";
import { readInPlaceItems, shareKindOf } from "./read.js";

/** The agent files of a shared kind that `mirror:` neither lists nor leaves out, and that `ws mirror` would add. */
export function findUnmirrored(session: Session, notes: readonly LoadedNote[]): Diagnostic[] {
  const { mirror, disk, records } = session;
  if (!mirror) return [];
  const isUnlisted = (path: string): boolean => !mirror.has(path) && !mirror.excludes(path) && !findSampleAbove(path);
  const { items, left } = readInPlaceItems(session, isUnlisted);
  const read = new Set(notes.flatMap(({ originals = [] }) => originals.map(({ path }) => path)));
  const isNew = ({ path, part }: Item): boolean =>
    !read.has(disk.resolve(path)) && !(part?.type === "text" && records.parts.some(({ file }) => file === path));
  const inVault = notes.flatMap(({ note, originals }) => (originals ? [] : note));
  const found = groupItems(items.filter(isNew), []).groups.flatMap((group) => {
    const { built } = composeNote(group, { ...session, left });
    return built && !inVault.some((note) => findDuplicates([note, built.note]).length > 0) ? group.items : [];
  });
  return uniqueBy(found, ({ path }) => path).map((item) =>
    finding("unmirrored", { kind: shareKindOf(item) }, { file: item.path }),
  );
}
