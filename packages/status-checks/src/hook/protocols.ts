/** The harnesses that can run something at the start of a session. */
export type HookTarget = "claude" | "codex" | "gemini-cli" | "opencode" | "copilot" | "cursor" | "goose";

/** How one harness runs a session-start hook and reads its answer. */
export interface HookProtocol {
  /**
   * - `nested`: one object, with `systemMessage` for the person and `hookSpecificOutput` for the model.
   * - `progress`: a progress line for the person, then an object with `additionalContext`.
   * - `context-only`: `additional_context`; nothing reaches the person but through the model.
   * - `none`: the harness reads no answer, so installing the hook is of no use.
   */
  output: "nested" | "progress" | "context-only" | "none";
  /** The most that is printed. Claude Code and Codex cut longer output; the others' limits are unknown. */
  maxBytes: number;
  /** Where the project's hooks are, from its root. A closing slash means every file in that folder. */
  projectHooks: string;
  /** The file for a user-level hook: `file` in `folder` under the home folder, unless `variable` moves that folder. */
  userHooks: { folder: string; file: string; variable?: string };
}

const maxBytes = 9000;

/** One entry per harness. For OpenCode, a plugin runs the command and reads the `nested` shape. */
export const HOOK_PROTOCOLS: Readonly<Record<HookTarget, HookProtocol>> = {
  claude: {
    output: "nested",
    maxBytes,
    projectHooks: ".claude/settings.json",
    userHooks: { folder: ".claude", file: "settings.json", variable: "CLAUDE_CONFIG_DIR" },
  },
  codex: {
    output: "nested",
    maxBytes,
    projectHooks: ".codex/hooks.json",
    userHooks: { folder: ".codex", file: "hooks.json", variable: "CODEX_HOME" },
  },
  "gemini-cli": {
    output: "nested",
    maxBytes,
    projectHooks: ".gemini/settings.json",
    userHooks: { folder: ".", file: ".gemini/settings.json", variable: "GEMINI_CLI_HOME" },
  },
  opencode: {
    output: "nested",
    maxBytes,
    projectHooks: ".opencode/plugins/",
    userHooks: { folder: ".config", file: "opencode/plugins/ws-status.js", variable: "XDG_CONFIG_HOME" },
  },
  copilot: {
    output: "progress",
    maxBytes,
    projectHooks: ".github/hooks/",
    userHooks: { folder: ".copilot", file: "hooks/ws-status.json", variable: "COPILOT_HOME" },
  },
  cursor: {
    output: "context-only",
    maxBytes,
    projectHooks: ".cursor/hooks.json",
    userHooks: { folder: ".cursor", file: "hooks.json" },
  },
  goose: {
    output: "none",
    maxBytes: 0,
    projectHooks: ".agents/plugins/ws/hooks/hooks.json",
    userHooks: { folder: ".agents", file: "plugins/ws-status/hooks/hooks.json" },
  },
};

/** Whether `HOOK_PROTOCOLS` has this name. */
export function isHookTarget(name: string): name is HookTarget {
  return Object.hasOwn(HOOK_PROTOCOLS, name);
}

export function protocolOf(target: HookTarget): HookProtocol {
  if (isHookTarget(target)) return HOOK_PROTOCOLS[target];
  throw new TypeError(`Expected one of ${Object.keys(HOOK_PROTOCOLS).join(", ")}, got ${String(target)}.`);
}
