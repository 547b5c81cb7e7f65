import type { Starter } from "../model/harness.js";

const STUB = "CLAUDE.local.md";

/** Only denials: a default must not grant anything. */
const CLAUDE_SETTINGS = `${JSON.stringify(
  { permissions: { deny: ["Read(./.env)", "Read(./.env.local)", "Read(./.env.*.local)"] } },
  null,
  2,
)}\n`;

/** Claude Code loads a file once however often it is imported, and keeps HTML comments from the model. */
function localStub(imports: readonly string[]): string {
  const intro = "<!-- Your own instructions for Claude Code in this repository. Git ignores this file. -->\n";
  if (imports.length === 0) return intro;
  const why = "<!-- Keep the import: once this file exists, Claude Code no longer looks for AGENTS.md by itself. -->";
  return `${intro}\n${why}\n\n${imports.map((path) => `@${path}\n`).join("")}`;
}

export const STARTER: Starter = {
  teamFiles: { ".claude/settings.json": CLAUDE_SETTINGS },
  personalFile({ has, findNested }) {
    if (has("CLAUDE.md") || has(".claude/CLAUDE.md")) return { path: STUB, text: localStub([]) };
    // An import cannot stand in for an AGENTS.md in a subfolder, which is loaded only when work goes there.
    const nested = has(STUB) ? undefined : findNested("AGENTS.md");
    if (nested) return { path: STUB, skipped: "it would stop Claude Code from reading this file", because: nested };
    return { path: STUB, text: localStub(["AGENTS.md", ...[".claude/AGENTS.md"].filter(has)]) };
  },
};
