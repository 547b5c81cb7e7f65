import { formatJson } from "@ws/repo";
import type { Starter } from "../model/harness.js";

const STUB = "CLAUDE.local.md";

/** Only denials: a default must not grant anything. */
const CLAUDE_SETTINGS = formatJson({
  permissions: { deny: ["Read(./.env)", "Read(./.env.local)", "Read(./.env.*.local)"] },
});

/** Claude Code takes a file with nothing but comments for absent, so the stub changes nothing until it is written in. */
const INTRO = "<!-- Your own instructions for Claude Code in this repository. Git ignores this file. -->\n";
const ABOUT_SHARED = `
<!-- Once you write here, Claude Code no longer looks for AGENTS.md by itself. If "ws loads claude" then shows that it
misses that file, move this line out of the comment:
@AGENTS.md
-->
`;

export const STARTER: Starter = {
  teamFiles: { ".claude/settings.json": CLAUDE_SETTINGS },
  personalFile({ has, findNested }) {
    if (has("CLAUDE.md") || has(".claude/CLAUDE.md")) return { path: STUB, text: INTRO };
    // An import cannot stand in for an AGENTS.md in a subfolder, which is loaded only when work goes there.
    const nested = has(STUB) ? undefined : findNested("AGENTS.md");
    if (nested)
      return { path: STUB, skipped: "any text in it would stop Claude Code from reading this file", because: nested };
    return { path: STUB, text: INTRO + ABOUT_SHARED };
  },
};
