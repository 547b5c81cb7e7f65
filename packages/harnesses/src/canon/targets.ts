/** The id of a built-in target. A later release may add to these. */
export type TargetId =
  | "claude"
  | "codex"
  | "gemini-cli"
  | "opencode"
  | "copilot"
  | "cursor"
  | "goose"
  | "portable"
  | "qwen"
  | "pi"
  | "cline"
  | "kilo"
  | "kimi"
  | "droid"
  | "antigravity"
  | "kiro"
  | "devin";

/** A target's id, another spelling of it, or the id of a target of your own. Editors complete the built-in ids. */
export type TargetName = TargetId | (string & {});
