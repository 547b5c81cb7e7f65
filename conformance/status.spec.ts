// The status hook, as `ws publish` installs it.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { EACH_HARNESS } from "./harnesses/index.js";
import { countOf } from "./support/files.js";
import { PROMPT, sharedSession } from "./support/session.js";
import { config } from "./support/workspace.js";

describe.each(EACH_HARNESS)("%s", (_id, harness) => {
  // Kept when seen, as a toast does not stay.
  let announcement = "";
  // In a terminal, since some harnesses tell the person nothing without one.
  const session = sharedSession(harness, {
    label: "status",
    files: () => ({ ...config(true), "vault/rules/a.md": "A rule.\n", "docs/adr/0001-first.md": "# First\n" }),
    afterPublish({ project, ws }) {
      ws("roots", "accept");
      appendFileSync(join(project, "AGENTS.md"), "\nA line that nobody reviewed.\n");
    },
    terminal: {
      line: PROMPT,
      done(screen, requests) {
        if (screen.includes("ws roots")) announcement = screen;
        return announcement !== "" && requests.some(({ text, tools }) => text.includes(PROMPT) && tools.length > 0);
      },
    },
  });

  test("the status note reaches the model once", async () => {
    expect(countOf((await session()).first.text, "docs/adr")).toBe(1);
  });

  test("a tampered prompt root is announced on the person's screen", async () => {
    await session();
    expect(announcement).toMatch(/changed[^]{0,400}AGENTS\.md[^]{0,600}ws roots/);
  });
});
