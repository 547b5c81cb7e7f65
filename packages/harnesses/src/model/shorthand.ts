import type { Hazard, KeySpec, NameRule } from "./target.js";

/** Names that are the same on both sides. */
export function sameNames(words: string): Record<string, string> {
  return Object.fromEntries(words.split(/\s+/).map((word) => [word, word]));
}

/** Events that no Claude Code event amounts to. */
export function unmatched(words: string): Record<string, null> {
  return Object.fromEntries(words.split(/\s+/).map((word) => [word, null]));
}

/** For a harness that substitutes nothing, and sends what the person typed as a message of its own. */
export const ARGUMENTS_IN_WORDS = "(the arguments in the user's message)";

export const NO_FILE_PATH: Hazard = {
  pattern: /\btool_input\W{1,16}(?:get\W{1,4})?file_path\b/,
  effect: 'find no "file_path" in its input',
};

export const BARE_VARIABLE: Hazard = { pattern: /\$[A-Za-z_]\w*/, effect: "be replaced by an environment variable" };

export function inert(schema: KeySpec["schema"], reason = "it is accepted and has no effect"): KeySpec {
  return { schema, inert: reason };
}

export function restricting(schema: KeySpec["schema"]): KeySpec {
  return { schema, restricts: true };
}

/** The hooks of a skill or an agent, which hold it back if one of them can stop a call. */
export function ownHooks(schema: KeySpec["schema"]): KeySpec {
  return { schema, restrains: /"(?:PreToolUse|PermissionRequest)"/i };
}

export function needed(schema: KeySpec["schema"]): KeySpec {
  return { schema, isNeeded: true };
}

export function reserving(words: string, effect: string): NameRule {
  return { pattern: new RegExp(`^(?:${words.trim().split(/\s+/).join("|")})$`), effect };
}

/** The placeholders of VS Code, and of the editors that are made from it. */
export const EDITOR_PLACEHOLDERS =
  /\$\{(?:workspaceFolder(?:Basename)?|workspaceRoot|userHome|pathSeparator|\/|(?:input|config|command|workspaceFolder):[^}]*)\}/;
