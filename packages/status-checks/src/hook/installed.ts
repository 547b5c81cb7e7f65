import { dirname, join } from "node:path";
import type { CheckContext } from "../context.js";
import { attempt, isObject, listFolder, listOf, parseObject, readText, stat, withoutComments } from "../files.js";
import { SCOPE_VARIABLE, isStatusHookCommand, programOf, userHookFile } from "./commands.js";
import { HOOK_PROTOCOLS, type HookTarget } from "./protocols.js";

interface InstalledHook {
  command: string;
  entry: Record<string, unknown>;
  /** `GROUP:INDEX` in the event's list. */
  position: string;
}

/** Whether the harness will run a user-level hook at every start. When in doubt, no: two answers beat none. */
export function hasUserHook(harness: HookTarget, context: CheckContext): boolean {
  const path = userHookFile(harness, context);
  return statusHooksIn(path).some((hook) => {
    const program = programOf(hook.command);
    if (program.length === 0 || !program.every((file) => stat(file))) return false;
    return harness !== "codex" || isApprovedInCodex(path, hook);
  });
}

export function hasProjectHook(harness: HookTarget, { projectRoot, cwd }: CheckContext): boolean {
  const { projectHooks } = HOOK_PROTOCOLS[harness];
  const path = join(projectRoot ?? cwd, projectHooks);
  const files = projectHooks.endsWith("/") ? listFolder(path).map(({ name }) => join(path, name)) : [path];
  return files.some((file) => statusHooksIn(file).length > 0);
}

/** Codex skips a hook without a word unless the user has approved that very entry, and has left it switched on. */
function isApprovedInCodex(hooksFile: string, { command, entry, position }: InstalledHook): boolean {
  const { async = false, statusMessage, timeout = 600 } = entry;
  // Codex hashes these keys, sorted.
  const identity = {
    event_name: "session_start",
    hooks: [{ async, command, statusMessage, timeout, type: "command" }],
  };
  const hash = process.getBuiltinModule("node:crypto").createHash("sha256").update(JSON.stringify(identity));
  const config = readText(join(dirname(hooksFile), "config.toml")) ?? "";
  const header = `[hooks.state.${JSON.stringify(`${hooksFile}:session_start:${position}`)}]`;
  const table = config.split(/^[ \t]*(?=\[)/m).find((text) => text.startsWith(header)) ?? "";
  const trusted = /^\s*trusted_hash\s*=\s*["']sha256:(\w+)/m.exec(table)?.[1];
  return trusted === hash.digest("hex") && !/^\s*enabled\s*=\s*false/m.test(table);
}

function statusHooksIn(path: string): InstalledHook[] {
  const text = readText(path);
  if (!text?.includes(SCOPE_VARIABLE)) return [];
  // A broken file runs no hook.
  const hooks = path.endsWith(".js") ? stringsIn(text) : startHooksIn(parseObject(withoutComments(text)) ?? {});
  return hooks.filter(({ command }) => isStatusHookCommand(command));
}

/** The OpenCode plugin holds its command as a JSON string. */
function stringsIn(plugin: string): InstalledHook[] {
  return (plugin.match(/"(?:[^"\\\n]|\\.)*"/g) ?? []).map((literal) => ({
    command: attempt(() => JSON.parse(literal) as string) ?? "",
    entry: {},
    position: "",
  }));
}

/** The session-start hooks that no matcher narrows and no setting of the same file switches off. */
function startHooksIn({ hooks, hooksConfig, disableAllHooks }: Record<string, unknown>): InstalledHook[] {
  if (!isObject(hooks) || disableAllHooks === true) return [];
  const disabled = listOf(isObject(hooksConfig) && hooksConfig.disabled);
  return listOf(hooks.SessionStart ?? hooks.sessionStart).flatMap((group, groupIndex) => {
    if (!isObject(group) || group.matcher) return [];
    return listOf(group.hooks ?? [group]).flatMap((entry, index) => {
      if (!isObject(entry)) return [];
      const command = entry.bash ?? entry.command;
      if (typeof command !== "string" || disabled.includes(entry.name ?? command)) return [];
      return [{ command, entry, position: `${groupIndex}:${index}` }];
    });
  });
}
