import { findHarness } from "@ws/harnesses";
import { HOOK_HARNESSES, isHookHarness, type HookHarness } from "@ws/status-checks";

export const HOOK_TARGETS = Object.keys(HOOK_HARNESSES) as HookHarness[];

export function toHookTarget(name: string): HookHarness | undefined {
  const id = findHarness(name)?.id;
  return id !== undefined && isHookHarness(id) ? id : undefined;
}

/** Those that show what a hook says. */
export const INSTALLABLE = HOOK_TARGETS.filter((target) => HOOK_HARNESSES[target].output !== "none");
