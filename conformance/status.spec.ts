// The status hook, as `ws publish` installs it in a project and `ws status install` in a home folder.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { EACH_HARNESS, codex, geminiCli } from "./harnesses/index.js";
import { countOf, type Files } from "./support/files.js";
import { PROMPT, runSession, sharedSession } from "./support/session.js";
import { config } from "./support/workspace.js";

const FILES = { "vault/rules/a.md": "A rule.\n", "docs/adr/0001-first.md": "# First\n" };
const INSTALLS = [
  { place: "the project", inProject: true, inHome: false },
  { place: "the home folder", inProject: false, inHome: true },
  { place: "both", inProject: true, inHome: true },
];
const CASES = EACH_HARNESS.flatMap(([id, harness]) =>
  INSTALLS.map((install) => [id, install.place, harness, install] as const),
);

describe.each(CASES)("%s with the hook in %s", (_id, _place, harness, { inProject, inHome }) => {
  // Kept when seen, as a toast does not stay.
  let announcement = "";
  // In a terminal, since some harnesses tell the person nothing without one.
  const session = sharedSession(harness, {
    label: "status",
    files: () => ({ ...config(inProject), ...FILES }),
    afterPublish({ project, ws }) {
      ws("roots", "accept");
      appendFileSync(join(project, "AGENTS.md"), "\nA line that nobody reviewed.\n");
    },
    beforeStart({ ws, project, home }) {
      // For every harness, as some read another's settings.
      if (inHome) ws("status", "install", ...EACH_HARNESS.flatMap(([id]) => ["--target", id]));
      harness.approveStartHooks?.({ project, home });
    },
    terminal: {
      line: PROMPT,
      mayType: (screen) => !harness.detachedStartHooks || screen.includes("ws roots"),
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

describe("with the hook in both places, one of them still answers", () => {
  const files = (): Files => ({ ...config(true), ...FILES });
  const edit = (path: string, change: (text: string) => string): void =>
    writeFileSync(path, change(readFileSync(path, "utf8")));

  test.each<[string, (folder: string) => void]>([
    ["is approved", () => undefined],
    [
      "has changed since its approval",
      (folder) => edit(join(folder, "hooks.json"), (text) => text.replace(/"timeout": \d+/, '"timeout": 99')),
    ],
    ["is switched off", (folder) => appendFileSync(join(folder, "config.toml"), "enabled = false\n")],
  ])("in codex, when the user's %s", async (_state, change) => {
    const { first } = await runSession(codex, {
      label: "approval",
      files,
      beforeStart(workspace) {
        workspace.ws("status", "install", "--target", "codex");
        codex.approveStartHooks?.(workspace);
        change(join(workspace.home, ".codex"));
      },
      // Without the flag that stands in for approvals.
      args: () => ["exec", PROMPT],
    });
    expect(countOf(first.text, "docs/adr")).toBe(1);
  });

  test("in gemini-cli, when the user's is switched off", async () => {
    const { first } = await runSession(geminiCli, {
      label: "disabled",
      files,
      beforeStart({ ws, home }) {
        ws("status", "install", "--target", "gemini-cli");
        edit(join(home, ".gemini/settings.json"), (text) => {
          const settings = JSON.parse(text) as { hooks: { SessionStart: [{ hooks: [{ command: string }] }] } };
          const { command } = settings.hooks.SessionStart[0].hooks[0];
          return JSON.stringify({ ...settings, hooksConfig: { disabled: [command] } });
        });
      },
    });
    expect(countOf(first.text, "docs/adr")).toBe(1);
  });
});
