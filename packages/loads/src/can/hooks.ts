// The hooks that have a say in a call.
import { findHarness, hookOf, withoutPreamble, type FoundHook, type Load, type Target, type View } from "@ws/harnesses";
import { meetsCondition, runScript, type Call, type HookAnswer } from "@ws/hook-runner";
import { asShellLine, isMatchedBy } from "@ws/overrides-render/internal";
import { own } from "@ws/repo";
import type { HarnessLoads } from "../surveys.js";
import type { Places } from "./native.js";

const SECONDS = 30;

export interface Gatekeeper {
  load: Load;
  hook: FoundHook & { action: string };
}

/** The harness's own name for one of Claude Code's tools. */
function nativeName({ kinds: { hook } }: Target, tool: string): string {
  const [, server, name] = /^mcp__(.+?)__(.+)$/.exec(tool) ?? [];
  if (server && name && hook?.matcherMcp) return hook.matcherMcp.replace("{server}", server).replace("{tool}", name);
  return own(hook?.matcherTools, tool)?.[0] ?? tool;
}

/** The hooks before a tool whose matcher fits the call. */
export function findGatekeepers({ target, loads }: HarnessLoads, view: View, { tool_name }: Call): Gatekeeper[] {
  return loads.flatMap((load) => {
    const hook = load.kind === "hook" && load.name.startsWith("PreToolUse:") && hookOf(target, view, load);
    const matcher = hook && (hook.group?.matcher ?? hook.entry.matcher);
    const fits =
      typeof matcher !== "string" || /^\*?$/.test(matcher) || isMatchedBy(matcher, nativeName(target, tool_name));
    return hook && fits ? { load, hook } : [];
  });
}

export async function runGatekeeper(
  target: Target,
  { load, hook }: Gatekeeper,
  call: Call,
  { root, start }: Places,
): Promise<HookAnswer> {
  const { entry, action } = hook;
  const isCanonical = target.kinds.hook?.isCanonical === true;
  const isTranslated = action !== withoutPreamble(String(entry.command ?? entry.bash)) || entry.protocol === "claude";
  if ((entry.type ?? "command") !== "command" || entry.async === true) return {};
  if (isCanonical && typeof entry.if === "string" && !meetsCondition(entry.if, call, start, root)) return {};
  const tool_name = isTranslated ? call.tool_name : nativeName(target, call.tool_name);
  const input = {
    session_id: "ws-can",
    cwd: start,
    hook_event_name: isTranslated ? "PreToolUse" : hook.event,
    ...call,
    tool_name,
  };
  const answer = await runScript(
    Array.isArray(entry.args) ? asShellLine(action, entry.args) : action,
    SECONDS,
    input,
    root,
  );
  const isUnheard =
    !isTranslated && answer.refusedBy !== undefined && answer.refusedBy === findHarness(load.target)?.policy?.unheard;
  return isUnheard ? {} : answer;
}
