import { parseNote, writeNote, type Note } from "@ws/overrides-render";
import { decodeLeniently, sameData, unique } from "@ws/repo";
import type { Home } from "./convert.js";
import { mergeFile } from "./engine/merge.js";

// The notes in a source's folder.

export const isNotePath = (path: string): boolean =>
  /^skills\/[^/]+\/SKILL\.md$|^(?!skills\/|\.).+\/.+\.md$/.test(path);

/** Undefined for a file that is no sound note. */
export function noteAt(home: Home, path: string, bytes: Buffer | undefined): Note | undefined {
  if (!bytes || !isNotePath(path)) return undefined;
  const parsed = parseNote(decodeLeniently(bytes), { ...home, path: `${home.folder}/${path}` });
  return parsed.ok ? parsed.note : undefined;
}

/** Lists whose order means nothing. */
const LISTS = ["deny", "ask", "allow", "tools", "deny-tools", "paths", "allow-widening"] as const;

/** A three-way merge in which both sides may add to a note's list, or take from it. */
export function mergeNote(home: Home, path: string, ours: Buffer, base: Buffer, theirs: Buffer): Buffer | undefined {
  const byLine = mergeFile(path, ours, base, theirs);
  const [mine, old, next] = [ours, base, theirs].map((bytes) => (byLine ? undefined : noteAt(home, path, bytes)));
  if (!mine || !old || !next) return byLine;
  const lists = LISTS.flatMap((name) => {
    const [kept, before, added] = [mine, old, next].map(({ fields }) => fields[name]);
    if (!kept || !added || sameData(kept, before) || sameData(added, before)) return [];
    const stays = (entry: string): boolean =>
      !before?.includes(entry) || (kept.includes(entry) && added.includes(entry));
    return { path: [`${home.stem}-${name}`], value: unique([...kept, ...added]).filter(stays) };
  });
  // With those lists out of the way, the rest merges by line.
  const blanks = lists.map((list) => ({ ...list, value: [] }));
  const [first, second, third] = [mine, old, next].map((note) => Buffer.from(writeNote(note, blanks))) as [
    Buffer,
    Buffer,
    Buffer,
  ];
  const rest = second.equals(third) ? mine : noteAt(home, path, mergeFile(path, first, second, third));
  return rest && Buffer.from(writeNote(rest, lists));
}
