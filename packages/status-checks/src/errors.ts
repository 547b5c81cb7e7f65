/** What went wrong. Codes are stable; messages are not. */
export type StatusChecksErrorCode = "state-not-saved";

/** Thrown by `snooze`, `suppress` and `unsuppress`. Running checks never throws it. */
export class StatusChecksError extends Error {
  override readonly name = "StatusChecksError";
  readonly code: StatusChecksErrorCode;

  constructor(code: StatusChecksErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(error: unknown): string {
  try {
    return error instanceof Error ? error.message : String(error);
  } catch {
    return "unknown error";
  }
}
