import { existsSync } from "node:fs";
import { hasSeal } from "@ws/prompt-roots";
import { applyPlan, planUserHook, retryingChanged } from "@ws/publish";
import { withLockOf, type Diagnostic } from "@ws/repo";
import { userHookFile, type HookHarness } from "@ws/status-checks";
import { loadUserWorkspace } from "@ws/workspace";
import type { Context } from "../command.js";
import { statusHookNote } from "../publish/status-hook.js";
import { guardPublish } from "../roots/guard.js";

export type HookChange = "installed" | "removed" | "unchanged";

/** Makes `command` the one status hook in a person's own settings, or with `undefined` takes it out. Other hooks stay. */
export function setUserHook(
  context: Context,
  target: HookHarness,
  command: string | undefined,
): { change?: HookChange; diagnostics: Diagnostic[] } {
  const user = loadUserWorkspace(context);
  const file = userHookFile(target, context);
  if (command === undefined && !existsSync(file)) return { change: "unchanged", diagnostics: [] };
  const note = command === undefined ? undefined : statusHookNote([target], command);

  function publishHook(): ReturnType<typeof setUserHook> {
    const plan = planUserHook(user, { target, file, note });
    if (!plan.ok)
      return { diagnostics: plan.diagnostics.filter(({ severity }) => severity === "error").map(asRefusal) };
    if (plan.changes.length === 0) return { change: "unchanged", diagnostics: [] };
    // The first seal is for the person to make.
    const guard = hasSeal(user.root, { ...context, mounts: user.mounts }) ? guardPublish(context, user) : undefined;
    applyPlan(plan);
    guard?.settle(plan.footprint);
    return { change: note ? "installed" : "removed", diagnostics: [] };
  }

  return withLockOf(user, () => retryingChanged(user, publishHook));
}

function asRefusal(found: Diagnostic): Diagnostic {
  if (found.code !== "foreign-file") return found;
  return { severity: "error", code: "hook-file-refused", message: "This file was not written by ws. Rename it." };
}
