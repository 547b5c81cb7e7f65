import type { TargetName } from "@ws/harnesses";
import type { Change, Commitment, Drift, OutputPlan, Scope } from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import type { Footprint } from "@ws/prompt-roots";
import type { MirrorListing } from "@ws/readers";
import type { Diagnostic } from "@ws/repo";
import type { LoadedNote, NoteListing, NoteSource, Session, SessionOptions, Workspace } from "@ws/workspace";
import type { HomeOptions } from "../roots/review.js";
import type { Routed } from "../route/routing.js";
import type { Checkout } from "./guards.js";
import type { findLocalOutputs } from "./local.js";

export interface PlanOptions extends Pick<SessionOptions, "targets" | "destination">, HomeOptions {
  /** Publish to these of the workspace's targets, and leave the others' outputs alone. */
  only?: readonly TargetName[];
  /** Replace hand-edited and foreign outputs, after a backup. */
  force?: boolean;
  /** Notes that are not in the vault, such as a tool's own hook. */
  extraNotes?: readonly Note[];
  /** Where the notes come from. Default: the vault. */
  sources?: readonly NoteSource[];
  onProgress?: (message: string) => void;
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
  /** What `applyPlan` needs besides. Absent where the plan is not `ok`. */
  commit?: Commit;
}

export interface Commit {
  workspace: Workspace;
  /** The record of outputs, before and after. */
  record: Omit<Commitment, "changes">;
  /** The outputs of the notes that git ignores, which it must be told to ignore too. */
  personalOutputs: string[];
  /** All that the publish reads and owns, and so accepts as reviewed. */
  footprint: Footprint;
}

/** What a plan was made from, for those who go on from it. */
export interface Work {
  session: Session;
  listing: NoteListing;
  /** The listed notes that may be published, and the extra ones. */
  notes: LoadedNote[];
  mirrored: MirrorListing;
  checkout: Checkout;
  wanted: Routed & { personal: Set<string> };
  scope: Scope;
  compared: OutputPlan;
  /** The rule by which git ignores each output that it does. */
  ignored: ReturnType<typeof findLocalOutputs>;
  /** Whether a note or an output is this checkout's alone. */
  isLocal: (path: string) => boolean;
}
