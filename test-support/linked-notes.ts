import { note } from "./workspace.js";

/** A workspace whose notes also draw on files outside the vault. */
export const LINKED_NOTES = {
  "ws.yaml": "targets: [claude, codex, opencode]\n",
  "vault/skills/s/SKILL.md": note(
    "description: Does it.",
    "See [more](more.md) and [the guide](../../../docs/guide.md).\n",
  ),
  "vault/skills/s/more.md": "More.\n",
  "vault/agents/a.md": note(["description: Reviews.", "ap-tools: [Read]"]),
  "vault/rules/r.md": "Be brief.\n\n@docs/guide.md\n",
  "vault/hooks/h.md": note(["ap-event: Stop", "ap-command: ./run.sh"], ""),
  "run.sh": "true\n",
  "docs/guide.md": "A guide.\n",
  "src/code.ts": "export {};\n",
};
