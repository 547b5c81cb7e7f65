import { sep } from "node:path";
// The status hook in a person's own settings.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { hasSeal } from "@ws/prompt-roots";
import { attempt, finding, unique, withLockOf, type Diagnostic } from "@ws/repo";
import { createContext, userHookCommand, userHookFile, type CheckContext, type HookHarness } from "@ws/status-checks";
import { loadUserWorkspace, loadWorkspace } from "@ws/workspace";
import { retryingChanged, writePlan } from "../apply.js";
import { settleRoots } from "../roots/guard.js";
import { reviewOptions, reviewRoots } from "../roots/review.js";
import { INSTALLABLE } from "./harnesses.js";
import { statusHookNote } from "./hook-note.js";
import { planUserHook } from "./user-hook.js";

type Home = Pick<CheckContext, "env" | "home">;

export interface UserHooks {
  hooks: { target: HookHarness; file: string; change: "installed" | "removed" | "unchanged" }[];
  diagnostics: Diagnostic[];
}

/** Makes `command` the one status hook in that harness's settings, or with `undefined` takes it out. Other hooks stay. */
function setUserHook(home: Home, target: HookHarness, file: string, command: string | undefined): UserHooks {
  const user = loadUserWorkspace(home);
  const done = (change: UserHooks["hooks"][number]["change"]): UserHooks => ({
    hooks: [{ target, file, change }],
    diagnostics: [],
  });
  if (command === undefined && !existsSync(file)) return done("unchanged");
  const note = command === undefined ? undefined : statusHookNote([target], command);

  function publishHook(): UserHooks {
    const plan = planUserHook(user, { ...home, target, file, note });
    if (!plan.commit)
      return { hooks: [], diagnostics: plan.diagnostics.filter(({ severity }) => severity === "error").map(asRefusal) };
    if (plan.changes.length === 0) return done("unchanged");
    // The first seal is for the person to make.
    const review = hasSeal(user.root, reviewOptions(user, home)) ? reviewRoots(user, home) : undefined;
    writePlan(plan);
    // It has read no note and no ws.yaml, so it vouches for none.
    if (review) settleRoots(user, review, { ...plan.commit.footprint, sources: [], planned: undefined });
    return done(note ? "installed" : "removed");
  }

  return withLockOf(user, () => retryingChanged(user, publishHook));
}

function asRefusal(found: Diagnostic): Diagnostic {
  if (found.code !== "foreign-file") return found;
  return finding("hook-file-refused");
}

/** One harness's broken file does not hold up the others. */
function setUserHooks(home: Home, targets: readonly HookHarness[], program?: readonly string[]): UserHooks {
  const all = unique(targets).map((target): UserHooks => {
    const file = userHookFile(target, home);
    const faults: Diagnostic[] = [];
    const result = attempt(faults, file, () =>
      setUserHook(home, target, file, program && userHookCommand(target, program)),
    );
    const diagnostics = [...faults, ...(result?.diagnostics ?? [])].map((found) => ({ ...found, file, target }));
    return { hooks: result?.hooks ?? [], diagnostics };
  });
  return { hooks: all.flatMap(({ hooks }) => hooks), diagnostics: all.flatMap(({ diagnostics }) => diagnostics) };
}

function isInProject(path: string, context: Home & { cwd: string }): boolean {
  const { root, configured } = loadWorkspace(context.cwd);
  const project = createContext({ ...context, cwd: root }).projectRoot ?? (configured ? root : undefined);
  // A home folder that is kept in git holds global installs too.
  return project !== undefined && project !== context.home && path.startsWith(join(project, sep));
}

/** `program` is Node and ws, each by its full path. */
export function installUserHooks(
  context: Home & { cwd: string },
  targets: readonly HookHarness[],
  program: readonly string[],
): UserHooks {
  const path = program.find((one) => isInProject(one, context));
  if (path === undefined) return setUserHooks(context, targets, program);
  return { hooks: [], diagnostics: [finding("program-in-project", { path })] };
}

export function removeUserHooks(home: Home, targets: readonly HookHarness[] = INSTALLABLE): UserHooks {
  return setUserHooks(home, targets);
}
