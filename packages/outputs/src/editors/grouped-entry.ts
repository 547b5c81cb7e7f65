import { isMap, type Fields } from "@ws/repo";
import type { Part } from "./editor.js";

/** The value of a `hook` part: an entry within a group, not the group, since others add their entries to ws's groups. */
export interface GroupedEntry {
  /** The keys of the group around the entry; undefined where it stands directly in its list. */
  group: Fields | undefined;
  entry: Fields;
}

/** The entry as it stands in its list. */
export function listItem({ group, entry }: GroupedEntry): Fields {
  return group ? { ...group, hooks: [entry] } : entry;
}

/** What an entry runs, by which it is known again after a hand edit. */
export function commandOf({ type, value }: Part): string | undefined {
  const entry = type === "hook" ? (value as GroupedEntry).entry : undefined;
  const command = isMap(entry) ? (entry.command ?? entry.bash) : undefined;
  return typeof command === "string" ? command : undefined;
}
