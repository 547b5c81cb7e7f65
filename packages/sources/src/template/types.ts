import type { Diagnostic } from "@ws/repo";

/** Where a template lives. */
export interface TemplateSource {
  /** A folder, a git URL, or a zip's path or http(s) URL. */
  source: string;
  /** A branch, tag or commit. Makes `source` a git repository, even when it is a local folder. */
  ref?: string;
}

/** What every function that fetches a template takes. */
export interface FetchOptions {
  /** What a relative path is resolved against. Default: the process's working folder. */
  cwd?: string;
  /** The environment for git. Default: the process's. */
  env?: NodeJS.ProcessEnv;
  /** How long a server may stay silent. Default: 60,000. */
  timeoutMs?: number;
}

/**
 * What happened to one path.
 * - `kept`: the workspace's own file stays, and the template's is not applied.
 * - `conflict`: both changed the same part. The workspace's file stays, and the new version is at `copy`.
 * - `skipped`: the template has it, but it is never delivered.
 */
export type TemplateAction = "added" | "replaced" | "merged" | "removed" | "kept" | "conflict" | "skipped";

/** One path that a run changed, or had a reason not to. Paths are relative to the workspace, with forward slashes. */
export interface TemplateChange {
  path: string;
  action: TemplateAction;
  /** For `kept`, `conflict` and `skipped`: why, as a phrase for people. */
  reason?: string;
  /** For `conflict`: the template's new version. */
  copy?: string;
  /** The previous content, when it was not the template's own. */
  backup?: string;
}

/** The outcome of a run, or of a dry run. */
export interface TemplateResult extends TemplateSource {
  /** The commit, or `sha256:` and a hash of the delivered files. */
  sha: string;
  changes: TemplateChange[];
  /** The conflicts and the files that were kept, in words. */
  diagnostics: Diagnostic[];
}

/** A regular file, or a link whose target is `content`. */
export interface FileState {
  content: Buffer;
  link: boolean;
  executable: boolean;
}

export interface Template {
  files: Map<string, FileState>;
  skipped: TemplateChange[];
  /** The commit, or a content hash. */
  sha: string;
}
