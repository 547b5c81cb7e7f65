/** The kinds of mirrored file. `instructions` is a folder's main file. */
export const SHARE_KINDS = [
  "instructions",
  "rules",
  "skills",
  "agents",
  "commands",
  "hooks",
  "mcp",
  "permissions",
] as const;

export type ShareKind = (typeof SHARE_KINDS)[number];

/** What a bare `ws mirror` shares. */
export const BARE_SHARE: readonly ShareKind[] = ["instructions", "skills", "permissions"];
