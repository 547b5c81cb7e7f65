import { KIND_NOUNS } from "@ws/harnesses";
import type { Origin } from "@ws/outputs";
import { finding, type Diagnostic } from "@ws/repo";
import type { Session } from "@ws/workspace";
import type { HarnessLoads } from "../surveys.js";

/** The skills, agents and commands that ws writes for a harness, and in whose place it takes a person's own file. */
export function findOutranked(
  { base, mirror }: Session,
  { target, loads, misses }: HarnessLoads,
  recordOf: (path: string) => Origin | undefined,
): Diagnostic[] {
  return misses.flatMap(({ cause, kind, path, by = "" }) => {
    const output = cause === "hidden" && kind !== "rule" ? recordOf(path) : undefined;
    // A mirrored file of that name is the note itself, or is reported as a duplicate.
    if (!output?.targets.includes(target.id) || recordOf(by) || mirror?.has(by)) return [];
    const isTaken = loads.some((load) => load.path === by && !load.entry) && base().kindOf(by) === "file";
    const args = { harness: target.label, noun: KIND_NOUNS[kind], note: output.note };
    return isTaken ? finding("not-loaded.outranked", args, { file: by, target: target.id }) : [];
  });
}
