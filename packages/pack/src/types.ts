import type { Change, Commitment, Drift } from "@ws/outputs";
import type { Diagnostic } from "@ws/repo";
import type { Workspace } from "@ws/workspace";

export interface PackOptions {
  /** The folder to build, absolute or from the workspace's root. Default: `plugin`. */
  out?: string;
  /** Replace hand-edited and foreign files, after a backup. */
  force?: boolean;
}

/** One harness's plugin. */
export interface PackedPlugin {
  target: string;
  label: string;
  /** From the packed folder, whose top is `.`. */
  folder: string;
  /** How many notes it holds. */
  noteCount: number;
  /** The shell commands that install it, in order. */
  install: string[];
  /** What a person has to do after that, as a sentence. */
  advice?: string;
}

/** What a pack would do. Making one writes nothing. Paths in `files`, `drift` and `changes` count from `folder`. */
export interface PackPlan {
  /** False when something was refused. Such a plan cannot be applied. */
  ok: boolean;
  /** The workspace's root, which the paths in diagnostics count from. */
  root: string;
  /** The packed folder, absolute. */
  folder: string;
  plugins: PackedPlugin[];
  diagnostics: Diagnostic[];
  /** The findings that `acknowledge:` has taken out of `diagnostics`. */
  acknowledged?: Diagnostic[];
  /** Every file that ws is to own there, changed or not. */
  files: { path: string; content: Uint8Array }[];
  drift: Drift[];
  changes: Change[];
  /** What `applyPack` needs besides. */
  commit?: { workspace: Workspace; record: Commitment };
}
