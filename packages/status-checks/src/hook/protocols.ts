import { HARNESSES, type HookProtocol } from "@ws/harnesses";

/** The harnesses that can run something at the start of a session. A later release may add to these. */
export type HookHarness =
  "claude" | "codex" | "gemini-cli" | "opencode" | "copilot" | "cursor" | "goose" | "qwen" | "pi" | "kilo" | "droid";

/** One entry per harness. For OpenCode, a plugin runs the command and reads the `nested` shape. */
export const HOOK_HARNESSES: Readonly<Record<HookHarness, HookProtocol>> = Object.fromEntries(
  HARNESSES.flatMap(({ id, statusHook }) => (statusHook ? [[id, statusHook.protocol]] : [])),
) as Record<HookHarness, HookProtocol>;

/** Whether `HOOK_HARNESSES` has this name. */
export function isHookHarness(name: string): name is HookHarness {
  return Object.hasOwn(HOOK_HARNESSES, name);
}

export function protocolOf(target: HookHarness): HookProtocol {
  if (isHookHarness(target)) return HOOK_HARNESSES[target];
  throw new TypeError(`Expected one of ${Object.keys(HOOK_HARNESSES).join(", ")}, got ${String(target)}.`);
}
