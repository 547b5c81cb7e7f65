import { join } from "node:path";
import { SCOPE_VARIABLE, findHarness, isStatusHookCommand, type InstalledHook } from "@ws/harnesses";
import { isMap, listFolder, listOf, orNothing, parseObject, peekText, statOrNothing, withoutComments } from "@ws/repo";
import type { CheckContext } from "../context.js";
import { programOf, userHookFile } from "./commands.js";
import { HOOK_HARNESSES, type HookHarness } from "./protocols.js";

/** Whether the harness will run a user-level hook at every start. When in doubt, no: two answers beat none. */
export function hasUserHook(harness: HookHarness, context: CheckContext): boolean {
  const path = userHookFile(harness, context);
  return statusHooksIn(path).some((hook) => {
    const program = programOf(hook.command);
    if (program.length === 0 || !program.every((file) => statOrNothing(file))) return false;
    return findHarness(harness)?.statusHook?.approval?.isGiven(path, hook, peekText) ?? true;
  });
}

export function hasProjectHook(harness: HookHarness, { projectRoot, cwd }: CheckContext): boolean {
  const { projectHooks } = HOOK_HARNESSES[harness];
  const path = join(projectRoot ?? cwd, projectHooks);
  const files = projectHooks.endsWith("/") ? listFolder(path).map(({ name }) => join(path, name)) : [path];
  return files.some((file) => statusHooksIn(file).length > 0);
}

function statusHooksIn(path: string): InstalledHook[] {
  const text = peekText(path);
  if (!text?.includes(SCOPE_VARIABLE)) return [];
  // A broken file runs no hook.
  const hooks = path.endsWith(".js") ? stringsIn(text) : startHooksIn(parseObject(withoutComments(text)) ?? {});
  return hooks.filter(({ command }) => isStatusHookCommand(command));
}

/** The OpenCode plugin holds its command as a JSON string. */
function stringsIn(plugin: string): InstalledHook[] {
  return (plugin.match(/"(?:[^"\\\n]|\\.)*"/g) ?? []).map((literal) => ({
    command: orNothing(() => JSON.parse(literal) as string) ?? "",
    entry: {},
    position: "",
  }));
}

/** The session-start hooks that no matcher narrows and no setting of the same file switches off. */
function startHooksIn(settings: Record<string, unknown>): InstalledHook[] {
  // One harness has its events at the top of the file.
  const { hooks = settings, hooksConfig, disableAllHooks } = settings;
  if (!isMap(hooks) || disableAllHooks === true) return [];
  const disabled = listOf(isMap(hooksConfig) && hooksConfig.disabled);
  return listOf(hooks.SessionStart ?? hooks.sessionStart).flatMap((group, groupIndex) => {
    if (!isMap(group) || group.matcher) return [];
    return listOf(group.hooks ?? [group]).flatMap((entry, index) => {
      if (!isMap(entry)) return [];
      const command = entry.bash ?? entry.command;
      if (typeof command !== "string" || disabled.includes(entry.name ?? command)) return [];
      return [{ command, entry, position: `${groupIndex}:${index}` }];
    });
  });
}
