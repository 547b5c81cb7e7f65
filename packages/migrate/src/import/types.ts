import type { Kind, Target, TargetName } from "@ws/harnesses";
import type { History, Manifest } from "@ws/outputs";
import type { Diagnostic, FileEdit } from "@ws/repo";
import type { Workspace } from "@ws/workspace";

export interface ImportOptions {
  /** The targets to read. Default: every one whose files are present. */
  from?: readonly TargetName[];
  /** Files or folders to take, from the workspace's root, also out of `mirror`. Default: all. */
  paths?: readonly string[];
  /** With false, it only makes the notes, and the harnesses' files stay the user's. Default: true. */
  adopts?: boolean;
  /** The caller's own targets. */
  targets?: readonly Target[];
  onProgress?: (message: string) => void;
}

export interface ImportedNote {
  path: string;
  kind: Kind;
  /** `adopt`: the note exists and already says the same. */
  action: "create" | "update" | "adopt";
  /** The harness files that it stands for. */
  from: string[];
}

/** A note, a file beside one, or `ws.yaml`. */
export interface NoteWrite extends FileEdit {
  after: Buffer;
  /** It is made from a file that git ignores, so git must ignore it too. */
  isPersonal?: boolean;
}

/** What an import would do. Making one writes nothing. */
export interface ImportPlan {
  /** False when the workspace itself is at fault. One bad harness file gives an error diagnostic, and leaves this true. */
  ok: boolean;
  root: string;
  diagnostics: Diagnostic[];
  notes: ImportedNote[];
  /** The targets of the `ws.yaml` that the import creates, if there is none. */
  newTargets: string[] | undefined;
  /** What `applyImport` needs besides. Absent where the plan is not `ok`. */
  commit?: ImportCommit;
}

export interface ImportCommit {
  files: NoteWrite[];
  /** Absent when nothing is adopted, so that the record stays as it is. */
  record?: { history: History; manifest: Manifest; local: string[] };
  workspace: Workspace;
  /** Originals that the next publish may rewrite or remove. */
  adopted: { path: string; bytes: Buffer }[];
}
