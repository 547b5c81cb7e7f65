export const KINDS = ["skill", "agent", "command", "hook", "rule", "mcp", "permission"] as const;

export type Kind = (typeof KINDS)[number];

/** The vault folder that gives each kind by default. */
export const KIND_FOLDERS: Readonly<Record<Kind, string>> = {
  skill: "skills",
  agent: "agents",
  command: "commands",
  hook: "hooks",
  rule: "rules",
  mcp: "mcp",
  permission: "permissions",
};

/** A kind from its name or its folder's, in any letter case. */
export function readKind(word: string): Kind | undefined {
  const folded = word.trim().toLowerCase();
  return KINDS.find((kind) => folded === kind || folded === `${kind}s`);
}

/** What people call one of each kind. */
export const KIND_NOUNS: Readonly<Record<Kind, string>> = {
  skill: "skill",
  agent: "agent",
  command: "command",
  hook: "hook",
  rule: "instruction file",
  mcp: "MCP server",
  permission: "permission list",
};

/** In the vault, it holds a folder for each other repository, which is laid out like a vault itself. */
export const SOURCES_FOLDER = "sources";

/** A path's steps below the vault, without a source's own two. Such a source may well be called `agents`. */
export function withoutSourceFolder(steps: readonly string[]): string[] {
  const isFetched = steps[0] === SOURCES_FOLDER && steps.length > 3 && readKind(steps[2] ?? "") !== undefined;
  return steps.slice(isFetched ? 2 : 0);
}

/** Where a note lies in a vault that ws lays out. Every skill has a folder, so that a link to its neighbour holds. */
export function placeInVault({ kind, id }: { kind: Kind; id: string }): string {
  return `${KIND_FOLDERS[kind]}/${id}${kind === "skill" ? "/SKILL.md" : ".md"}`;
}
