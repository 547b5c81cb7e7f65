export type FetchErrorCode = "not-found" | "fetch-failed" | "invalid" | "unsafe" | "too-large";

/**
 * The caller words this for what it was fetching. The message is a sentence, except that it is the path for
 * `not-found`, the limit for `too-large` and the list of problems for `unsafe`.
 */
export class FetchError extends Error {
  override readonly name = "FetchError";
  readonly code: FetchErrorCode;

  constructor(code: FetchErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

/** Throws one error that lists the problems, if there are any. */
export function refuseUnsafe(problems: Iterable<[path: string, problem: string]>): void {
  const lines = [...new Map(problems)].map(([path, problem]) => `${JSON.stringify(path)} ${problem}`);
  if (lines.length === 0) return;
  const more = lines.length > 10 ? `; and ${lines.length - 10} more` : "";
  throw new FetchError("unsafe", lines.slice(0, 10).join("; ") + more);
}
