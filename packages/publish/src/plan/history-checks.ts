import { publishedSources, type Drift } from "@ws/outputs";
import { CONFIG_FILE, own } from "@ws/repo";
import { hashSettings, type NoteListing, type Session } from "@ws/workspace";

/** A test for the notes that are gone, or say something else than at the last publish. An imported or mirrored one has not changed. */
export function changedTest({ history }: Session, { files, notes }: NoteListing): (note: string) => boolean {
  const published = publishedSources(history);
  const mirrored = new Set(notes.flatMap(({ note, originals }) => (originals ? note.path : [])));
  return (note) =>
    !mirrored.has(note) && (!Object.hasOwn(files, note) || (own(published, note) ?? files[note]) !== files[note]);
}

/** Marks the rules that would only move because the instruction files around them have changed. */
export function markRerouted(
  { history, workspace, records }: Session,
  listing: NoteListing,
  drift: readonly Drift[],
): Drift[] {
  const published = publishedSources(history);
  if (history.interrupted || history.isMerged || published[CONFIG_FILE] !== hashSettings(workspace.config))
    return [...drift];
  const rules = listing.notes.flatMap(({ note: { kind, path = "" } }) =>
    kind === "rule" && path in published && published[path] === listing.files[path] ? path : [],
  );
  const isOnRecord = ({ path, part, note }: Drift): boolean =>
    records.files.has(path) ||
    records.parts.some((record) => record.file === path && record.note === note && record.at.join(".") === part);
  return drift.map((item) => {
    const hasMoved = item.state === "orphaned" || (item.state === "missing" && !isOnRecord(item));
    return hasMoved && rules.includes(item.note) ? { ...item, isRerouted: true } : item;
  });
}
