// What a harness loaded before ws came, it loads afterwards.
import { describe, expect, test } from "vitest";
import { HARNESSES } from "./harnesses/index.js";
import { note } from "./support/files.js";
import { runSession } from "./support/session.js";

const count = (text: string, word: string): number => text.split(word).length - 1;

describe.each(HARNESSES.map((harness) => [harness.target.id, harness] as const))("%s", (_id, harness) => {
  test.concurrent("gets imported instructions once when it starts in a subfolder", async () => {
    const { first } = await runSession(harness, {
      label: "subfolder",
      files: () => ({ "CLAUDE.md": "TOP_WORD\n", "src/a.txt": "" }),
      beforePublish: (workspace) => void workspace.ws("import"),
      startIn: "src",
    });
    expect(count(first.text, "TOP_WORD")).toBe(1);
  });

  // Gemini CLI never read AGENTS.md by itself.
  test.concurrent("still reads a package's AGENTS.md", { skip: harness.target.id === "gemini-cli" }, async () => {
    const { first } = await runSession(harness, {
      label: "nested",
      files: () => ({ "pkg/AGENTS.md": "NESTED_WORD\n", "vault/rules/all.md": "RULE_WORD\n" }),
      startIn: "pkg",
    });
    expect(["RULE_WORD", "NESTED_WORD"].map((word) => count(first.text, word))).toEqual([1, 1]);
  });

  test.concurrent("offers a skill in a linked folder once, and a manual one not at all", async () => {
    const { first } = await runSession(harness, {
      label: "linked-skills",
      files: () => ({
        ".agents/skills/.keep": "",
        "vault/skills/open-one.md": note({ description: "OPEN_WORD" }, "Body."),
        "vault/skills/held-one.md": note({ description: "HELD_WORD", "ap-manual": true }, "Body."),
      }),
      links: { ".claude/skills": "../.agents/skills" },
    });
    // Codex lists a skill by its name alone.
    const [open, held] = harness.target.id === "codex" ? ["- open-one:", "- held-one:"] : ["OPEN_WORD", "HELD_WORD"];
    expect([open, held].map((word) => count(first.text, word))).toEqual([1, 0]);
  });
});
