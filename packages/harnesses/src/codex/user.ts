import type { UserFacts } from "../model/user.js";

export const CODEX_USER: UserFacts = {
  folder: ".codex",
  movedBy: { variable: "CODEX_HOME" },
  kinds: () => ({
    rule: {
      reads: [".codex/AGENTS.override.md", ".codex/AGENTS.md"],
      personalFiles: [".codex/AGENTS.override.md"],
      ownFile: ".codex/AGENTS.md",
      otherNamesIn: undefined,
      // The budget is for a project's files.
      budgetBytes: undefined,
    },
  }),
  roots: [
    "AGENTS.md",
    "AGENTS.override.md",
    "config.toml",
    "hooks.json",
    "rules/",
    "ws-rules/",
    "agents/",
    "skills/",
    "hooks/",
  ]
    .map((path) => `.codex/${path}`)
    .concat(".agents/skills/"),
  ownFolders: [".codex/skills/.system"],
  wins: { skill: "both", agent: "project", mcp: "merged" },
};
