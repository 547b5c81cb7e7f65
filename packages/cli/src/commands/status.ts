import { checkStatus, listChecks, surveyOutputs } from "@ws/publish/internal";
import { RenderError, escapeText, finding } from "@ws/repo";
import { readOverrideMetadata } from "@ws/sentinel";
import { createContext, snooze, suppress, unsuppress } from "@ws/status-checks";
import { loadWorkspace } from "@ws/workspace";
import { buildOfWs } from "../build.js";
import { UsageError, type Context, type Diagnostic, type Outcome } from "../command.js";
import { formatChecks, formatSentinel } from "../status/table.js";

export async function status(
  { cwd, env, home, paint }: Context,
  _args: [],
  flags: { hook?: string },
): Promise<Outcome> {
  // bin.ts catches the usual spelling earlier; this is for `ws --cwd DIR status --hook TARGET`.
  if (flags.hook !== undefined)
    return (await import("../hook.js")).runHook(["--hook", flags.hook, "--cwd", cwd], () =>
      Promise.resolve(surveyOutputs),
    );

  const workspace = loadWorkspace(cwd);
  const { root } = workspace;
  const { results, diagnostics } = await checkStatus(workspace, { env, home, build: buildOfWs() });
  const isInTable = ({ code }: Diagnostic): boolean => code === "status-warning";
  const sentinel = readOverrideMetadata(root);
  return {
    root,
    diagnostics: diagnostics.filter((found) => !isInTable(found)),
    shown: diagnostics.filter(isInTable),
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
  const checks = listChecks(loadWorkspace(context.cwd), context);
  const check = checks.find((candidate) => candidate.id === id);
  if (check) return check;
  throw new UsageError(`There is no check "${id}". The checks are ${checks.map((known) => known.id).join(", ")}.`);
}

function requireSilenceable(id: string, context: Context): string {
  if (findCheck(id, context).mandatory) throw new RenderError(finding("mandatory-check", { id }));
  return id;
}

function done(id: string, state: string, description: string): Outcome {
  return { diagnostics: [], text: `${escapeText(`${id} ${description}`)}.\n`, data: { id, state } };
}
