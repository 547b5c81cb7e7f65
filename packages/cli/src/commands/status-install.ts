import { realpathSync } from "node:fs";
import { findHarness } from "@ws/harnesses";
import { INSTALLABLE, installUserHooks, removeUserHooks, toHookTarget, type UserHooks } from "@ws/publish/internal";
import { escapeText } from "@ws/repo";
import type { HookHarness } from "@ws/status-checks";
import { loadUserWorkspace, targetsInUse } from "@ws/workspace";
import { UsageError, type Context, type Outcome } from "../command.js";
import { formatTable } from "../output/terminal.js";

interface Flags {
  target?: string[];
}

function parseTarget(name: string): HookHarness {
  const target = toHookTarget(name);
  if (target && INSTALLABLE.includes(target)) return target;
  throw new UsageError(`The hook can be installed for ${INSTALLABLE.join(", ")}, but not for "${name}".`);
}

function toOutcome({ hooks, diagnostics }: UserHooks): Outcome {
  const text = formatTable(hooks.map(({ change, target, file }) => [change, target, escapeText(file)]));
  return { diagnostics, text, data: { hooks } };
}

export function install(context: Context, _args: [], flags: Flags): Outcome {
  const inUse = targetsInUse(loadUserWorkspace(context));
  const targets = flags.target?.map(parseTarget) ?? INSTALLABLE.filter((target) => inUse.includes(target));
  if (targets.length === 0) throw new UsageError("No harness has a folder in your home yet. Name one with --target.");
  const result = installUserHooks(context, targets, [process.execPath, realpathSync(process.argv[1] ?? "")]);
  const installed = result.hooks.filter(({ change }) => change === "installed");
  const advice = installed.flatMap(({ target }) => findHarness(target)?.statusHook?.approval?.advice ?? []);
  return { ...toOutcome(result), notice: advice.map((line) => `${line}\n`).join("") };
}

export function uninstall(context: Context, _args: [], flags: Flags): Outcome {
  return toOutcome(removeUserHooks(context, flags.target?.map(parseTarget)));
}
