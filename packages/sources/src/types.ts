import type { Diagnostic } from "@ws/overrides-render";
import type { SourceSpec } from "@ws/workspace";

export interface FetchOptions {
  /** The environment for git. Default: the process's. */
  env?: NodeJS.ProcessEnv;
  /** How long a server may stay silent. Default: 60,000. */
  timeoutMs?: number;
  /** Take the hooks, servers, pre-approvals and shell inserts too, as they are now. */
  allowRun?: boolean;
  /** Take the changes that lift a limit too. */
  allowWiden?: boolean;
  dryRun?: boolean;
}

export interface AddOptions extends FetchOptions, Pick<SourceSpec, "ref" | "only" | "exclude" | "prefix"> {
  /** The targets of a new workspace. Default: those in use, or else the usual ones. */
  targets?: readonly string[];
  /** Default: from the address. */
  name?: string;
  /** What a relative path counts from. Default: the workspace's root. */
  cwd?: string;
}

/** One thing that a source offers. */
export interface SourceItem {
  /** Its kind's folder and its name, or for a remote plugin just the name. */
  name: string;
  plugin?: string;
  description?: string;
  /** What in it would run, if anything. */
  runs?: string;
  /** For a marketplace's entry that lies elsewhere: where. ws never follows it by itself. */
  remote?: string;
}

/** What happens to one file in the vault. */
export interface SourceChange {
  /** From the workspace's root. */
  path: string;
  /** `conflict`: your edit and the source's overlap, so your file stays. `kept`: the source has dropped a file that you edited. */
  action: "added" | "replaced" | "merged" | "removed" | "conflict" | "kept";
  diff: string;
  /** What about it matters most, each as a phrase. */
  concerns: string[];
  /** Where the version that did not stay is kept. */
  copy?: string;
}

export interface SourceOutcome {
  name: string;
  /** The commit, or a hash of the content. */
  commit: string;
  /** The commit that was locked before. */
  previous?: string;
  /** Those that matter most come first. */
  changes: SourceChange[];
  /** The notes that it delivers, and those that are left out until they are allowed to run. Each is a kind's folder and a name. */
  taken: string[];
  leftOut: string[];
}

export interface SourcesResult {
  /** When false, nothing was written. */
  ok: boolean;
  diagnostics: Diagnostic[];
  sources: SourceOutcome[];
}
