import type { Note } from "@ws/overrides-render";
import { hasStem, isGuard } from "@ws/overrides-render/internal";
import { findLostRules, findWidenings } from "@ws/readers";
import { pick, sameData } from "@ws/repo";
import type { Files, Lock } from "@ws/workspace";
import type { Candidate, Home } from "./convert.js";
import { noteAt } from "./notes.js";

/** What an update would take away from one note's limits. Paths count from the source's folder. */
export interface Lift {
  path: string;
  note: Note;
  /** The note that it has been renamed to. */
  heir?: string;
  /** Each as a phrase. */
  phrases: string[];
}

export const GUARD_REMOVED = "guard removed";

function isRenamed(before: Note, after: Note): boolean {
  const traits = ({ name, body, fields }: Note): unknown[] => [
    name,
    body.trim() || undefined,
    fields.description,
    fields.url ?? (fields.command && [fields.command, fields.args]),
  ];
  return traits(before).some((trait, index) => trait !== undefined && sameData(trait, traits(after)[index]));
}

/** Each note of `before` whose limits `after` would lift, under the same name or another. */
export function findLifts(home: Home, before: Files, after: Files): Lift[] {
  const notesIn = (files: Files, isWanted: (path: string) => boolean): { path: string; note: Note }[] =>
    [...files].flatMap(([path, { bytes }]) => {
      const note = isWanted(path) && noteAt(home, path, bytes);
      return note ? { path, note } : [];
    });
  const changed = notesIn(before, (path) => before.get(path) !== after.get(path));
  if (changed.length === 0) return [];
  const added = notesIn(after, (path) => !before.has(path));
  const lists = notesIn(after, (path) => path.startsWith("permissions/")).map(({ note }) => note);
  function liftOf(path: string, note: Note): Omit<Lift, "path" | "note"> {
    if (note.kind === "permission")
      return { phrases: findLostRules(note, lists).map((rule) => `deny or ask rule removed: ${rule}`) };
    const widenings = (next: Note): string[] => findWidenings(note, next).map((phrase) => `limit widened: ${phrase}`);
    const next = noteAt(home, path, after.get(path)?.bytes);
    if (next) return { phrases: widenings(next) };
    const heirs = added.filter((other) => other.note.kind === note.kind);
    if (isGuard(note))
      return { phrases: heirs.some((heir) => widenings(heir.note).length === 0) ? [] : [GUARD_REMOVED] };
    const heir = heirs.find((other) => isRenamed(note, other.note));
    return { heir: heir?.path, phrases: heir ? widenings(heir.note) : [] };
  }
  return changed.map((one) => ({ ...one, ...liftOf(one.path, one.note) })).filter(({ phrases }) => phrases.length > 0);
}

/** For the lock: ws's own keys in each note that holds something back. */
export function limitsToLock(
  { notes, held }: { notes: readonly Candidate[]; held: ReadonlySet<string> },
  previous: Lock | undefined,
): Lock["limits"] {
  const holdsBack = (note: Note): boolean =>
    isGuard(note) || (note.kind !== "mcp" && findWidenings(note, { ...note, fields: {}, overrides: {} }).length > 0);
  const fresh = notes.flatMap(({ path, note }) =>
    holdsBack(note) ? [[path, pick(note.frontmatter, (key) => hasStem(key, note.stem))] as const] : [],
  );
  return Object.fromEntries([...Object.entries(previous?.limits ?? {}).filter(([path]) => held.has(path)), ...fresh]);
}
