import { errorCode, escapeJson, finding, IN_PROJECT, restate, toDiagnostic, type Diagnostic } from "@ws/repo";
import type { Context, Outcome } from "../command.js";
import { formatDiagnostics, formatReport } from "./diagnostics.js";

function addressed(found: Diagnostic, { address }: Context): Diagnostic {
  if (address === IN_PROJECT) return found;
  return { ...restate(found, {}, address), ...(found.file !== undefined && { file: address.path(found.file) }) };
}

/** Prints an outcome, and says whether it was a success. */
export function report(outcome: Outcome, context: Context): boolean {
  const [listed, shown] = [outcome.diagnostics, outcome.shown ?? []].map((all) =>
    all.map((found) => addressed(found, context)),
  ) as [Diagnostic[], Diagnostic[]];
  const diagnostics = [...listed, ...shown].map(({ detail, ...found }) => found);
  const ok = outcome.ok ?? diagnostics.every(({ severity }) => severity !== "error");
  context.progress("");
  if (context.json) {
    context.stdout.write(`${escapeJson(JSON.stringify({ ok, diagnostics, ...outcome.data }))}\n`);
    return ok;
  }
  const format = outcome.isReport ? formatReport : formatDiagnostics;
  const problems = format(listed, context, { ...outcome, root: outcome.root ?? context.cwd }) + (outcome.notice ?? "");
  if (problems) context.stderr.write(problems);
  if (outcome.text) context.stdout.write(outcome.text);
  return ok;
}

/** A coded error from a library or the system, as an outcome. Anything else is a bug in ws, and says so. */
export function failure(error: unknown, env: NodeJS.ProcessEnv): Outcome {
  if (errorCode(error) !== undefined && error instanceof Error) return { diagnostics: [toDiagnostic(error)] };
  const { message = String(error), stack } = Object(error) as Partial<Error>;
  return {
    diagnostics: [finding("internal-error", { reason: message })],
    notice: env.WS_DEBUG ? `${stack}\n` : undefined,
  };
}

/** A reader that has seen enough, such as `head`, is no failure. */
export function tolerateClosedPipes(): void {
  for (const stream of [process.stdout, process.stderr]) {
    stream.on("error", (error: NodeJS.ErrnoException) => {
      if (error.code !== "EPIPE") process.exitCode = 1;
    });
  }
}
