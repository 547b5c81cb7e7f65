import { toDiagnostic, type Diagnostic, type Exposure, type Fields } from "@ws/repo";
import type { Surroundings } from "../record/places.js";
import type { Origin, Records } from "../record/types.js";
import type { Change, Drift, OutputState } from "./changes.js";

/** What wanted outputs are held against. */
export interface Scope extends Pick<Surroundings, "disk" | "findEarlier"> {
  records: Records;
  /** The targets to publish. Other targets' outputs and records stay as they are. Undefined means all. */
  only: ReadonlySet<string> | undefined;
  /** Throws a coded error for a place that must not be written. `real` is `path` with its links followed. */
  checkPlace: (path: string, real: string) => void;
  /** Whether a note, or a file beside one, was read from this real path. It is never written or removed. */
  wasRead: (real: string) => boolean;
  /** Whether a note is only absent from this checkout, so that its outputs stay. */
  isAbsent?: (note: string) => boolean;
  /** Whether a person's own file may have been moved over this copy of it. It is then backed up before it goes. */
  mayBeMoved?: (output: { note: string; path: string; hash: string }) => boolean;
  /** The least exposure among the files that an output is made from. */
  exposureOf: (output: Origin & { source?: string }) => Exposure;
  /** That of the file which is at a path now. */
  exposureAt: (path: string) => Exposure;
  /** Whether git will ignore an output at this path. */
  isOutOfGit: (path: string) => boolean;
  /** Whether two texts for `path` differ in style alone. */
  meansTheSame: (path: string, a: Buffer, b: Buffer) => boolean;
  /** Whether a new shared file is for its owner's eyes alone. */
  isPrivate?: (path: string) => boolean;
  /** What a new shared JSON file starts with. */
  baseOf: (path: string) => Fields | undefined;
  /** Whether a JSON file's reader would take a slash in a string for the start of a comment. */
  escapesSlashes: (path: string) => boolean;
}

/** What a comparison found. */
export interface Differences {
  drift: Drift[];
  changes: Change[];
  diagnostics: Diagnostic[];
}

export function joinDifferences(all: readonly Partial<Differences>[]): Differences {
  return {
    drift: all.flatMap(({ drift }) => drift ?? []),
    changes: all.flatMap(({ changes }) => changes ?? []),
    diagnostics: all.flatMap(({ diagnostics }) => diagnostics ?? []),
  };
}

/** Runs one comparison. A coded error about `file` becomes its only finding. */
export function orFault<T>(file: string | undefined, compare: () => T): T | { diagnostics: Diagnostic[] } {
  try {
    return compare();
  } catch (error) {
    return { diagnostics: [toDiagnostic(error, file)] };
  }
}

export function isSelected({ only }: Pick<Scope, "only">, targets: readonly string[]): boolean {
  return !only || targets.some((id) => only.has(id));
}

/** An output that also serves an unselected target is not taken away. */
export function mayRemove({ only, isAbsent }: Scope, { note, targets }: Origin): boolean {
  return !isAbsent?.(note) && (!only || targets.every((id) => only.has(id)));
}

/** Whether replacing an output in this state would lose something that a person wrote. */
export function holdsOthersWork(state: OutputState | undefined): boolean {
  return state === "edited" || state === "foreign";
}
