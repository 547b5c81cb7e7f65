import { findSampleAbove } from "@ws/harnesses";
import { isInside } from "@ws/repo";
import { globTest } from "./globs.js";

/** What `mirror:` in `ws.yaml` names. */
export interface MirrorList {
  has: (path: string) => boolean;
  /** An entry with `!` names it. That wins over every other entry, wherever it stands. */
  excludes: (path: string) => boolean;
}

export function openMirrorList(entries: readonly string[]): MirrorList {
  const included = entries.filter((entry) => !entry.startsWith("!"));
  const excludes = globTest(entries.flatMap((entry) => (entry.startsWith("!") ? entry.slice(1) : [])));
  const includes = globTest(included);
  // A glob does not reach into a fixture that someone adds later. Only an entry that starts inside one does.
  const isInSample = (path: string): boolean => {
    const sample = findSampleAbove(path);
    return sample !== undefined && !included.some((entry) => isInside(entry, sample.folder));
  };
  return { excludes, has: (path) => includes(path) && !excludes(path) && !isInSample(path) };
}
