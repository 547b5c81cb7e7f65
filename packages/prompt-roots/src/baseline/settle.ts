import { finding, hashData, once, unique } from "@ws/repo";
import { PromptRootsError } from "../error.js";
import { looseParts, sameContent, type Entry } from "../scan/entry.js";
import type { Parts } from "../scan/fingerprint.js";
import type { Scan } from "../scan/types.js";
import { sameSettings, type RootSettings } from "../settings.js";
import { type Committed } from "./committed.js";
import type { State } from "./state.js";

/** Of two sides' hashes for a file's regions, each that fits the file. Ours where neither does. */
function settleRegions(ours: Entry, theirs: Entry, found: Entry | undefined): Entry {
  const [mine = {}, other = {}, now = {}] = [ours, theirs, found].map((entry) => entry && looseParts(entry));
  const chosen = Object.keys({ ...mine, ...other }).map((part) => [
    part,
    other[part] === now[part] ? other[part] : mine[part],
  ]);
  const parts = Object.fromEntries(chosen.filter(([, hash]) => hash !== undefined)) as Parts;
  return { ...ours, parts, hash: hashData(parts) };
}

/** One state from the two sides of a conflict. It holds nothing that neither side had accepted. */
function settleSides([ours, theirs]: readonly [State, State], scan: Scan, requested: RootSettings): State {
  const entries = unique([...ours.entries.keys(), ...theirs.entries.keys()]).flatMap((path): [string, Entry][] => {
    const [mine, other, found] = [ours.entries.get(path), theirs.entries.get(path), scan.roots.get(path)?.entry];
    const hasRegions = mine?.byPieces && other?.byPieces && !mine.chunks && !other.chunks && scan.roots.has(path);
    if (sameContent(other, found)) return other ? [[path, other]] : [];
    if (sameContent(mine, found)) return mine ? [[path, mine]] : [];
    return [[path, hasRegions ? settleRegions(mine, other, found) : ((mine ?? other) as Entry)]];
  });
  return {
    settings: sameSettings(theirs.settings, requested) ? theirs.settings : ours.settings,
    entries: new Map(entries),
  };
}

/** An entry that has only its pieces takes the full one of the file that fits it. */
function completed({ settings, entries }: State, scan: Scan): State {
  const complete = (path: string, entry: Entry): Entry => {
    const found = scan.roots.get(path)?.entry;
    return found && (entry.byPieces ?? entry.link) && sameContent(entry, found)
      ? { ...found, overrulesLog: entry.overrulesLog }
      : entry;
  };
  return { settings, entries: new Map(Array.from(entries, ([path, entry]) => [path, complete(path, entry)])) };
}

/** The committed baseline as it applies to the files that are here. */
export function settleCommitted(committed: Committed, scan: Scan, requested: RootSettings): Committed {
  const read = once(() => {
    const { state, problem } = committed.read();
    const [ours, theirs] = committed.sides() ?? [];
    const settled = ours && theirs ? settleSides([ours, theirs], scan, requested) : state;
    return { state: settled && completed(settled, scan), problem };
  });
  return { ...committed, read };
}

export function conflictProblem(committed: Committed): PromptRootsError[] {
  return committed.sides()
    ? [Object.assign(new PromptRootsError(finding("baseline-corrupt.conflicted")), { isMergeConflict: true as const })]
    : [];
}
