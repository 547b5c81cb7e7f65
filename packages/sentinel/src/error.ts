export type SentinelErrorCode = "invalid-field" | "sentinel-unreadable" | "unsafe-path";

/** The one error class of this package. Its codes are stable. */
export class SentinelError extends Error {
  override readonly name = "SentinelError";
  readonly code: SentinelErrorCode;

  constructor(code: SentinelErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}
