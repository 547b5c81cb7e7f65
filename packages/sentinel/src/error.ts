/** Stable codes. Those that start with `template-` come from `@ws/sentinel/template`. */
export type SentinelErrorCode =
  | "invalid-field"
  | "sentinel-unreadable"
  | "unsafe-path"
  | "template-not-found"
  | "template-fetch-failed"
  | "template-invalid"
  | "template-unsafe"
  | "template-too-large"
  | "template-record-missing"
  | "template-record-invalid"
  | "template-record-newer"
  | "template-name-invalid"
  | "template-name-taken";

/** The one error class of this package. Each entry point has its own copy, so compare `code`, not the class. */
export class SentinelError extends Error {
  override readonly name = "SentinelError";
  readonly code: SentinelErrorCode;

  constructor(code: SentinelErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
