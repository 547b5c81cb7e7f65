import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gitRepo } from "../../../../test-support/git.js";
import { corpus, writeFiles } from "../../../../test-support/scratch.js";
import { person } from "../../../../test-support/team.js";
import { note } from "../../../../test-support/workspace.js";

const limited = note(["description: Reads.", "ap-tools: [Read]"]);

function acknowledging(entries, files = {}) {
  const config = `targets: [claude, codex]\nacknowledge: [${entries}]\n`;
  const who = person(
    gitRepo({ "ws.yaml": config, "vault/agents/a.md": limited, "vault/agents/b.md": limited, ...files }),
  );
  who.ws("publish");
  return who;
}

test("acknowledged warnings become one count line, and stay out of annotations and SARIF", () => {
  const who = acknowledging("{ code: withheld, target: Codex }");
  const { status, stdout, stderr } = who.print("check");
  expect([status, stdout + stderr]).toEqual([0, expect.stringMatching(/2 .*acknowledged/)]);
  for (const format of ["github", "sarif"])
    expect(who.print("check", "--format", format).stdout).not.toContain("withheld");
  expect(who.ws("check").codes).not.toContain("withheld");
});

test("a note's glob narrows an entry, and an entry that matches nothing is reported at its line", () => {
  const who = acknowledging("{ code: withheld, note: agents/a* },\n  { code: withheld, target: claude }");
  expect(who.ws("check").diagnostics.filter(({ severity }) => severity === "warning")).toMatchObject([
    { code: "withheld", file: "vault/agents/b.md" },
    { code: "unused-acknowledgement", file: "ws.yaml", line: 3 },
  ]);
});

test("errors, prompt-root changes and hidden text cannot be acknowledged", () => {
  const codes = ["stale-output", "prompt-root-changed", "hidden-text"];
  const who = acknowledging(codes.map((code) => `{ code: ${code} }`).join());
  writeFiles(who.root, { "vault/agents/a.md": `${limited}More.\n`, "AGENTS.md": "Hi\u{e0041}\u{e0042}.\n" });
  expect(who.ws("check")).toMatchObject({ status: 1, codes: expect.arrayContaining(codes) });
});

test.skipIf(!corpus)(
  "import writes nothing that publish warns of (skipped without WS_CORPUS)",
  { timeout: 60_000 },
  () => {
    const who = person(gitRepo());
    cpSync(join(corpus, "claude"), join(who.root, ".claude"), { recursive: true });
    cpSync(join(corpus, "copilot"), join(who.root, ".github"), { recursive: true });
    expect(who.ws("import").status).toBe(0);
    const warned = who.ws("publish").diagnostics.filter(({ severity }) => severity !== "info");
    // What is left says what a harness cannot take, and not how the note was written.
    const ofHarnesses = ["withheld", "dropped-field", "instruction-budget", "cross-read", "not-loaded"];
    expect(warned.filter(({ code }) => !ofHarnesses.includes(code))).toEqual([]);
  },
);
