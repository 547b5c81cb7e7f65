import type { Detail, Diagnostic } from "@ws/repo";

export type PromptRootsErrorCode =
  | "seal-corrupt"
  | "seal-unavailable"
  | "baseline-corrupt"
  | "baseline-too-new"
  | "build-log-corrupt"
  | "not-a-team-folder"
  | "not-a-root"
  | "unsafe-path"
  | "not-restorable";

/** Every failure that this package raises itself. Compare by `code`: bundles hold their own copy of the class. */
export class PromptRootsError extends Error {
  override readonly name = "PromptRootsError";
  readonly code: PromptRootsErrorCode;
  /** With `baseline-corrupt`: the file only holds merge conflicts, which the next acceptance resolves. */
  declare readonly isMergeConflict?: true;

  readonly detail: Detail | undefined;

  constructor({ code, message, detail }: Diagnostic, options?: ErrorOptions) {
    super(message, options);
    this.code = code as PromptRootsErrorCode;
    this.detail = detail;
  }
}
