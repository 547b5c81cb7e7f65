import { HOOK_PROTOCOLS, isHookTarget, type HookTarget } from "@ws/status-checks";

export const HOOK_TARGETS = Object.keys(HOOK_PROTOCOLS) as HookTarget[];

/** Folds the usual spellings, such as `Claude Code` and `gemini`, without loading the matrix. */
export function toHookTarget(name: string): HookTarget | undefined {
  const core = name
    .toLowerCase()
    .replace(/[\s_-]/g, "")
    .replace(/^(?:github|openai|google)|cli$|(?<=^claude)code$/g, "");
  const target = core === "gemini" ? "gemini-cli" : core;
  return isHookTarget(target) ? target : undefined;
}
