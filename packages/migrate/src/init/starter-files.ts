import { configSchemaComment } from "@ws/workspace";

export function configFile(targets: readonly string[]): string {
  return `${configSchemaComment()}# The harnesses that notes are published to. \`ws matrix\` lists them all.
targets: [${targets.join(", ")}]

# A skill is written once for all the harnesses that read .agents/skills.
layout: shared
status:
  # When a harness starts, say if a file that agents obey has changed.
  hook: true
`;
}

/** By path inside the vault. The names start with "ws" so that no output lands on a file that a team already has. */
export function starterNotes(vault: string): Record<string, string> {
  return {
    "rules/ws.md": `---
description: Where this repository's agent set-up is edited.
---

Skills, subagents, commands, hooks, rules, permissions and MCP servers are written once, as notes in \`${vault}/\`.
To change one, edit its note and run \`ws publish\`. Do not edit the published copies: \`ws check\` fails on them. If one has
been edited already, \`ws absorb\` takes the edit into its note.
`,
    "permissions/ws-secrets.md": `---
description: Files that no agent may read.
ap-deny:
  - Read(./.env)
  - Read(./.env.local)
  - Read(./.env.*.local)
---
`,
    "commands/ws-note.md": `---
description: Save an instruction or a workflow as a note that every agent gets.
---

Save this for the whole team: $ARGUMENTS

1. Pick a folder in \`${vault}/\`: \`rules/\` for what always applies, \`skills/\` for know-how that is needed now and then,
   \`commands/\` for a prompt that a person starts.
2. Extend a note that already covers the subject. Otherwise write \`<short-name>.md\`, with a \`description\` in its
   frontmatter that says when it applies.
3. Run \`ws publish\`, and fix what it reports.
`,
  };
}
