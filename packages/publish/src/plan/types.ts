import type { Change, Commitment, Drift, OutputPlan, SharedFile, Wanted } from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import type { Diagnostic } from "@ws/repo";
import type { LoadedNote, NoteSource, Session, SessionOptions } from "@ws/workspace";

export interface PublishOptions extends SessionOptions {
  /** Publish to these of the workspace's targets, and leave the others' outputs alone. */
  only?: readonly string[];
  /** Replace hand-edited and foreign outputs, after a backup. */
  force?: boolean;
  /** Notes that are not in the vault, such as a tool's own hook. */
  extraNotes?: readonly Note[];
  /** Where the notes come from. Default: the vault. */
  sources?: readonly NoteSource[];
  onProgress?: (message: string) => void;
}

/** All that a publish reads and owns, in the form that `recordPublish` of `@ws/prompt-roots` takes. */
export interface Footprint {
  sources: string[];
  files: { path: string; content: Uint8Array }[];
  removed: string[];
  shared: SharedFile[];
  /** The path of every output of every target, also of those that `only` leaves out. */
  planned?: string[];
  /** The paths on record that no note wants any more, whether or not they are still there. */
  retired?: string[];
  /** The symbolic links that it owns, after those that it removes, which have no `target`. */
  links?: { path: string; target: string | undefined }[];
}

/** What a publish would do. Making one writes nothing. */
export interface Plan {
  /** False when something was refused. Such a plan cannot be applied. */
  ok: boolean;
  root: string;
  diagnostics: Diagnostic[];
  /** The findings that `acknowledge:` has taken out of `diagnostics`. */
  acknowledged?: Diagnostic[];
  /** The ids of the targets published to. */
  targets: string[];
  noteCount: number;
  /** Every file that holds an output, changed or not. */
  outputs: { path: string; targets: string[] }[];
  drift: Drift[];
  changes: Change[];
  footprint: Footprint;
  /** The bytes that planning read from a path, for callers that would otherwise read them again. */
  readFile(path: string): Buffer | undefined;
  /** For `applyPlan`. Its shape is not part of the API. */
  bookkeeping: unknown;
}

export interface Bookkeeping extends Omit<Commitment, "changes"> {
  /** The outputs of the notes that git ignores, which it must be told to ignore too. */
  personalOutputs: string[];
  /** What the plan was made from, for those who go on from it. */
  workings: { session: Session; notes: LoadedNote[]; wanted: Wanted; compared: OutputPlan };
}
