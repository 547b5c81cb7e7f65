import { escapeText } from "@ws/repo";
import { readOverrideMetadata } from "@ws/sentinel";
import { createContext, runChecks, snooze, suppress, unsuppress, type CheckOutcome } from "@ws/status-checks";
import { loadWorkspace } from "@ws/workspace";
import { UsageError, type Context, type Diagnostic, type Outcome } from "../command.js";
import { workspaceChecks } from "../status/file-checks.js";
import { formatChecks, formatSentinel } from "../status/table.js";

/** Nobody is waiting for a session to start, so a large knowledge vault may take its time. */
const DEADLINE_MS = 30_000;

export async function status(
  { cwd, env, home, paint }: Context,
  _args: [],
  flags: { hook?: string },
): Promise<Outcome> {
  // bin.ts catches the usual spelling earlier; this is for `ws --cwd DIR status --hook TARGET`.
  if (flags.hook !== undefined) return (await import("../hook.js")).runHook(["--hook", flags.hook, "--cwd", cwd]);

  const workspace = loadWorkspace(cwd);
  const { root, config } = workspace;
  const { results } = await runChecks(
    workspaceChecks(workspace, { env, home }),
    createContext({ cwd: root, env, home }),
    {
      disable: config.status.disable,
      deadlineMs: DEADLINE_MS,
    },
  );
  const sentinel = readOverrideMetadata(root);
  return {
    root,
    diagnostics: [...workspace.diagnostics, ...config.status.disable.flatMap((id) => checkDisabled(id, results))],
    shown: results.filter((result) => result.status === "warn" && !result.silenced).map(toDiagnostic),
    text: formatChecks(results, paint.stdout) + formatSentinel(sentinel),
    data: { checks: results, sentinel },
  };
}

export function statusSnooze(context: Context, [id]: [string]): Outcome {
  snooze(requireSilenceable(id, context), createContext(context));
  return done(id, "snoozed", "is snoozed for the rest of today");
}

export function statusSuppress(context: Context, [id]: [string]): Outcome {
  suppress(requireSilenceable(id, context), createContext(context));
  return done(id, "suppressed", `is suppressed; \`ws status unsuppress ${id}\` brings it back`);
}

export function statusUnsuppress(context: Context, [id]: [string]): Outcome {
  unsuppress(findCheck(id, context).id, createContext(context));
  return done(id, "active", "is neither suppressed nor snoozed");
}

function findCheck(id: string, context: Context): { id: string; mandatory?: boolean } {
  const checks = workspaceChecks(loadWorkspace(context.cwd), context);
  const check = checks.find((candidate) => candidate.id === id);
  if (check) return check;
  throw new UsageError(`There is no check "${id}". The checks are ${checks.map((known) => known.id).join(", ")}.`);
}

function requireSilenceable(id: string, context: Context): string {
  if (findCheck(id, context).mandatory) throw Object.assign(new Error(cannotSilence(id)), { code: "mandatory-check" });
  return id;
}

function cannotSilence(id: string): string {
  return `${id} cannot be silenced, because an agent could do so too. Review with \`ws roots diff\`, then \`ws roots accept\`.`;
}

function checkDisabled(id: string, results: CheckOutcome[]): Diagnostic[] {
  const result = results.find((candidate) => candidate.id === id);
  const warning = { severity: "warning", file: "ws.yaml" } as const;
  if (!result)
    return [
      {
        ...warning,
        code: "unknown-check",
        message: `status.disable names "${id}", but there is no such check. "ws status" lists them.`,
      },
    ];
  return result.mandatory ? [{ ...warning, code: "mandatory-check", message: cannotSilence(id) }] : [];
}

function toDiagnostic({ id, message, fix }: CheckOutcome): Diagnostic {
  return { severity: "warning", code: "status-warning", message: `${id}: ${message}${fix ? ` ${fix}` : ""}` };
}

function done(id: string, state: string, description: string): Outcome {
  return { diagnostics: [], text: `${escapeText(`${id} ${description}`)}.\n`, data: { id, state } };
}
