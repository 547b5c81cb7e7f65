import { finding, placed, type Detail, type Diagnostic, type Place } from "./diagnostics.js";

/** Thrown when work on a file cannot go on. Compare by `code`: each package has its own copy of the class. */
export class RenderError extends Error {
  override readonly name = "RenderError";
  readonly code: string;
  readonly place: Place;
  readonly detail: Detail | undefined;

  constructor({ code, message, detail, severity, diff, ...place }: Diagnostic, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.place = place;
    this.detail = detail;
  }
}

export function errorCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" ? code : undefined;
}

/** Turns a coded error about `file` into a finding. Anything else is a bug, and is thrown on. */
export function toDiagnostic(error: unknown, file?: string): Diagnostic {
  const code = errorCode(error);
  if (code === undefined || !(error instanceof Error)) throw error;
  const { place, detail } = error as Partial<RenderError>;
  const found = finding("io-error", { reason: error.message });
  // The system's codes are in capitals.
  return placed(/^[a-z]/.test(code) ? { ...found, code, detail: detail ?? found.detail } : found, { file, ...place });
}

/** Runs `work`, and collects a coded error instead of throwing it. */
export function attempt<T>(diagnostics: Diagnostic[], file: string | undefined, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    diagnostics.push(toDiagnostic(error, file));
    return undefined;
  }
}

export function isMissing(error: unknown): boolean {
  return errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR";
}

/** For a probe of the system, where any failure only means "no". */
export function orNothing<T>(probe: () => T): T | undefined {
  try {
    return probe();
  } catch {
    return undefined;
  }
}

/** For a look at a file whose faults are reported elsewhere, or change nothing. The caller says which. */
export function unlessFaulty<T>(look: () => T): T | undefined {
  try {
    return look();
  } catch (error) {
    if (errorCode(error) === undefined) throw error;
    return undefined;
  }
}
