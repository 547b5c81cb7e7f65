import { realpathSync } from "node:fs";
import { join, sep } from "node:path";
import { findHarness } from "@ws/harnesses";
import { escapeText } from "@ws/repo";
import { HOOK_HARNESSES, createContext, userHookCommand, userHookFile, type HookHarness } from "@ws/status-checks";
import { loadUserWorkspace, loadWorkspace, targetsInUse } from "@ws/workspace";
import { UsageError, type Context, type Diagnostic, type Outcome } from "../command.js";
import { failure } from "../output/report.js";
import { formatTable } from "../output/terminal.js";
import { HOOK_TARGETS, toHookTarget } from "../status/targets.js";
import { setUserHook } from "../status/user-hook.js";

interface Flags {
  target?: string[];
}

type HooksOutcome = Outcome & { data: { hooks: { target: HookHarness; file: string; change: string }[] } };

const INSTALLABLE = HOOK_TARGETS.filter((target) => HOOK_HARNESSES[target].output !== "none");

export function install(context: Context, _args: [], flags: Flags): Outcome {
  const targets = flags.target?.map(parseTarget) ?? INSTALLABLE.filter((target) => isInUse(target, context));
  if (targets.length === 0) throw new UsageError("No harness has a folder in your home yet. Name one with --target.");
  const program = [process.execPath, realpathSync(process.argv[1] ?? "")];
  const exposed = program.find((path) => isInProject(path, context));
  if (exposed) {
    const message = `${exposed} is inside this project, where an agent could replace it. Run a copy that is installed elsewhere.`;
    return { diagnostics: [{ severity: "error", code: "program-in-project", message }] };
  }
  const outcome = applyToEach(targets, context, (target) => userHookCommand(target, program));
  const installed = outcome.data.hooks.filter(({ change }) => change === "installed");
  const advice = installed.flatMap(({ target }) => findHarness(target)?.statusHook?.approval?.advice ?? []);
  return { ...outcome, notice: advice.map((line) => `${line}\n`).join("") };
}

export function uninstall(context: Context, _args: [], flags: Flags): HooksOutcome {
  return applyToEach(flags.target?.map(parseTarget) ?? INSTALLABLE, context, () => undefined);
}

/** One harness's broken file does not hold up the others. */
function applyToEach(
  targets: HookHarness[],
  context: Context,
  commandFor: (target: HookHarness) => string | undefined,
): HooksOutcome {
  const diagnostics: Diagnostic[] = [];
  const hooks = [...new Set(targets)].flatMap((target) => {
    const file = userHookFile(target, context);
    try {
      const { change, diagnostics: found } = setUserHook(context, target, commandFor(target));
      diagnostics.push(...found.map((item) => ({ ...item, file, target })));
      return change ? [{ target, file, change }] : [];
    } catch (error) {
      diagnostics.push(...failure(error, context.env).diagnostics.map((item) => ({ ...item, file, target })));
      return [];
    }
  });
  const text = formatTable(hooks.map(({ change, target, file }) => [change, target, escapeText(file)]));
  return { diagnostics, text, data: { hooks } };
}

function parseTarget(name: string): HookHarness {
  const target = toHookTarget(name);
  if (target && INSTALLABLE.includes(target)) return target;
  throw new UsageError(`The hook can be installed for ${INSTALLABLE.join(", ")}, but not for "${name}".`);
}

function isInUse(target: HookHarness, context: Context): boolean {
  return targetsInUse(loadUserWorkspace(context)).includes(target);
}

function isInProject(path: string, context: Context): boolean {
  const { root, configured } = loadWorkspace(context.cwd);
  const project = createContext({ ...context, cwd: root }).projectRoot ?? (configured ? root : undefined);
  // A home folder that is kept in git holds global installs too.
  return project !== undefined && project !== context.home && path.startsWith(join(project, sep));
}
