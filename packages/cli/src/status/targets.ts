import { findHarness } from "@ws/harnesses";
import { HOOK_PROTOCOLS, isHookTarget, type HookTarget } from "@ws/status-checks";

export const HOOK_TARGETS = Object.keys(HOOK_PROTOCOLS) as HookTarget[];

export function toHookTarget(name: string): HookTarget | undefined {
  const id = findHarness(name)?.id;
  return id !== undefined && isHookTarget(id) ? id : undefined;
}
