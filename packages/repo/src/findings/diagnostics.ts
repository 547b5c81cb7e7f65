export type Severity = "error" | "warning" | "info";

/** One finding about a user's files. `code` is stable; `message` is for people and may change. */
export interface Diagnostic {
  severity: Severity;
  code: string;
  message: string;
  file?: string;
  /** Counted from 1. */
  line?: number;
  /** Counted from 1. */
  column?: number;
  target?: string;
  /** A unified diff, where the finding is about a file's content. */
  diff?: string;
}

export type Place = Pick<Diagnostic, "file" | "line" | "column" | "target">;

export interface Failure {
  ok: false;
  diagnostics: Diagnostic[];
  /** True when nothing is wrong with the note, but this target must not get it. */
  withheld?: boolean;
}

export type Result<T> = ({ ok: true; diagnostics: Diagnostic[] } & T) | Failure;

export function diagnostic(severity: Severity, code: string, message: string, place: Place = {}): Diagnostic {
  const known = Object.entries(place).filter(([, value]) => value !== undefined);
  return { severity, code, message, ...Object.fromEntries(known) };
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some(({ severity }) => severity === "error");
}

export function refusal(code: string, message: string, place?: Place): Failure {
  return { ok: false, diagnostics: [diagnostic("error", code, message, place)] };
}

export function positionAt(text: string, offset: number): { line: number; column: number } {
  let line = 1;
  let lineStart = 0;
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", at + 1)) {
    line++;
    lineStart = at + 1;
  }
  return { line, column: offset - lineStart + 1 };
}
