import { dirname, join } from "node:path";
import type { CheckContext } from "../context.js";
import { attempt, listFolder, readText, stat, withoutComments } from "../files.js";
import { SCOPE_VARIABLE, isStatusHookCommand, programOf, userHookFile } from "./commands.js";
import { HOOK_PROTOCOLS, type HookTarget } from "./protocols.js";

/**
 * Whether another copy of the hook answers for this start. A project's hook gives way to the user's, and a hook that
 * a harness borrowed from Claude Code's settings to that harness's own. No shared marker decides it, and the user's
 * hook looks at nothing in the project, so nothing written there can silence it.
 */
export function anotherHookAnswers(target: HookTarget, harness: HookTarget, context: CheckContext): boolean {
  const scope = context.env[SCOPE_VARIABLE];
  const borrowed = target !== harness;
  if (scope === "user") return borrowed && hasUserHook(harness, context);
  if (scope !== "project") return false;
  // Only Claude's settings are borrowed. The other way round is VS Code, which has no hook file of its own.
  return hasUserHook(harness, context) || (borrowed && hasProjectHook(harness, context));
}

function hasUserHook(harness: HookTarget, context: CheckContext): boolean {
  const path = userHookFile(harness, context);
  const programs = statusCommandsIn(path).map(programOf);
  if (!programs.some((paths) => paths.length > 0 && paths.every((file) => stat(file)))) return false;
  // Codex skips a hook without a word until the user has approved it.
  return harness !== "codex" || isApprovedInCodex(path);
}

function isApprovedInCodex(hooksFile: string): boolean {
  const groups = attempt(() =>
    (JSON.parse(readText(hooksFile) ?? "") as CodexHooks).hooks.SessionStart.map(({ hooks }) => [...hooks]),
  );
  const config = readText(join(dirname(hooksFile), "config.toml")) ?? "";
  return (groups ?? []).some((hooks, group) =>
    hooks.some(
      (hook, index) =>
        isStatusHookCommand(String(hook?.command)) && config.includes(`${hooksFile}:session_start:${group}:${index}"`),
    ),
  );
}

interface CodexHooks {
  hooks: { SessionStart: { hooks: ({ command?: unknown } | null)[] }[] };
}

function hasProjectHook(harness: HookTarget, { projectRoot, cwd }: CheckContext): boolean {
  const { projectHooks } = HOOK_PROTOCOLS[harness];
  const path = join(projectRoot ?? cwd, projectHooks);
  const files = projectHooks.endsWith("/") ? listFolder(path).map(({ name }) => join(path, name)) : [path];
  return files.some((file) => statusCommandsIn(file).length > 0);
}

/** Looks at string literals, which JSON files and the OpenCode plugin spell alike. A broken file runs no hook. */
function statusCommandsIn(path: string): string[] {
  const text = readText(path);
  if (!text?.includes(SCOPE_VARIABLE)) return [];
  const isPlugin = path.endsWith(".js");
  const code = isPlugin ? text : withoutComments(text);
  if (!isPlugin && attempt((): unknown => JSON.parse(code)) === undefined) return [];
  const literals = code.match(/"(?:[^"\\\n]|\\.)*"/g) ?? [];
  return literals.map((literal) => attempt(() => JSON.parse(literal) as string) ?? "").filter(isStatusHookCommand);
}
