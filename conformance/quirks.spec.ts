// Facts about single harnesses that ws's output or its warnings rely on.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { claude, codex, copilot, geminiCli, opencode } from "./harnesses/index.js";
import { countOf, note, writeFiles, type Files } from "./support/files.js";
import { PROMPT, runSession, sharedSession } from "./support/session.js";
import { record } from "./support/vault.js";

const hook = (event: string, command: string, more: object = {}): string =>
  note({ "ap-event": event, "ap-command": command, ...more });
const hasRun = (out: Files, label: string): boolean => Object.keys(out).some((name) => name.startsWith(`${label}.`));

describe("opencode", () => {
  const { calls } = opencode;
  const agent = (tools: string[]): string => note({ description: "Limited.", "ap-tools": tools }, "Work.");
  const session = sharedSession(opencode, {
    label: "permissions",
    files: () => ({
      "opencode.json": JSON.stringify({ permission: { bash: { "touch out/DENIED*": "deny" }, edit: "deny" } }),
      "vault/agents/limited.md": agent(["Bash", "Edit", "Write", "Skill"]),
      "vault/agents/reader.md": agent(["Read"]),
      ".opencode/agents/handmade.md": note(
        { description: "Not from ws.", permission: { "*": "deny", bash: "allow" } },
        "Work.",
      ),
      "vault/skills/by-hand.md": note({ description: "MANUAL_SKILL", "ap-manual": true }, "MANUAL_BODY"),
      "vault/hooks/prompt.md": hook("UserPromptSubmit", "echo PROMPT_NOTE"),
      "vault/hooks/after.md": hook("PostToolUse", "echo AFTER_NOTE >&2; exit 2", { "ap-matcher": "Skill|Bash" }),
      "vault/hooks/slow.md": hook("SessionStart", "sleep 600", { "ap-timeout": 1 }),
      ".env": "ENV_CONTENT=1\n",
    }),
    steps: (site) => [
      calls.skill("by-hand", site),
      calls.shell("true"),
      { ...calls.agent("handmade", "Go"), inner: [calls.shell("touch out/DENIED-handmade")] },
      {
        ...calls.agent("limited", "LIMITED_TASK"),
        inner: [
          calls.shell("touch out/DENIED-limited"),
          calls.shell("touch out/ALLOWED"),
          calls.skill("by-hand", site),
        ],
      },
      {
        ...calls.agent("reader", "READER_TASK"),
        inner: [calls.read?.(join(site.project, ".env")) ?? calls.shell("true")],
      },
    ],
  });

  test("an agent's plain allow overrules the project's deny", async () => {
    expect(Object.keys((await session()).out)).toContain("DENIED-handmade");
  });

  test("so an agent from ws repeats the project's rules, and stays within them", async () => {
    const { out, requests } = await session();
    expect(["ALLOWED" in out, "DENIED-limited" in out]).toEqual([true, false]);
    expect(requests.find(({ text }) => text.includes("LIMITED_TASK") && !text.includes(PROMPT))?.tools).toEqual([
      "bash",
      "skill",
    ]);
  });

  test("an agent that may read does not get .env unasked", async () => {
    const { requests, output } = await session();
    expect(output).toMatch(/permission requested: read/);
    expect(requests.some(({ text }) => text.includes("ENV_CONTENT"))).toBe(false);
  });

  test("no model can load a manual skill from Claude Code's folder", async () => {
    expect((await session()).requests.filter(({ text }) => /MANUAL_SKILL|MANUAL_BODY/.test(text))).toHaveLength(0);
  });

  test("the plugin passes hooks' words to the model, and ends a hook at its timeout", async () => {
    const { first, last } = await session();
    expect(countOf(first.text, "PROMPT_NOTE")).toBe(1);
    expect(countOf(last.text, "AFTER_NOTE")).toBe(1);
  });

  test("the plugin keeps a prompt from the model on exit code 2", async () => {
    const { requests, out } = await runSession(opencode, {
      label: "blocked-prompt",
      files: () => ({ "vault/hooks/no.md": hook("UserPromptSubmit", `${record("no")}; exit 2`) }),
      mayFail: true,
    });
    expect([hasRun(out, "no"), requests.length]).toEqual([true, 0]);
  });
});

describe("copilot", () => {
  test("its own copy hides the one in Claude Code's folders, or ws has warned", async () => {
    const { output, diagnostics } = await runSession(copilot, {
      label: "copies",
      files: () => ({
        "vault/commands/flat.md": note({ description: "Flat." }, "Text."),
        "vault/commands/team/nested.md": note({ description: "Nested." }, "Text."),
        "vault/commands/file.md": note({ name: "named", description: "Named command." }, "Text."),
        "vault/skills/first.md": note(
          { description: "Renamed.", "ap-overrides": { copilot: { name: "second" } } },
          "Text.",
        ),
        "vault/skills/folder.md": note({ name: "other", description: "Named skill." }, "Text."),
      }),
      args: () => ["skill", "list", "--json"],
    });
    const listed = JSON.parse(output) as { name: string; path: string }[];
    const namesIn = (folder: string): string[] =>
      listed
        .filter(({ path }) => path.includes(folder))
        .map(({ name }) => name)
        .sort();
    expect(namesIn(".github")).toEqual(["flat", "named", "other", "second", "team-nested"]);
    expect(namesIn(".claude")).toEqual(["file", "first"]);
    const warned = diagnostics.filter(({ code, target }) => code === "cross-read" && target === "copilot");
    expect(warned.map(({ file }) => file).sort()).toEqual(["vault/commands/file.md", "vault/skills/first.md"]);
  });

  test("runs its own hooks file, with Claude Code's event names and input", async () => {
    const events = [
      "SessionStart",
      "UserPromptSubmit",
      "PreToolUse",
      "PostToolUse",
      "SubagentStart",
      "SubagentStop",
      "Stop",
      "SessionEnd",
    ];
    const { out } = await runSession(copilot, {
      label: "own-hooks",
      files: () => ({
        ...Object.fromEntries(
          events.map((event) => [`vault/hooks/${event}.md`, hook(event, record(event), { "ap-targets": ["copilot"] })]),
        ),
        "vault/agents/helper.md": note({ description: "Helps." }, "Help."),
      }),
      steps: () => [{ ...copilot.calls.agent("helper", "Go"), inner: [] }],
    });
    expect(events.filter((event) => hasRun(out, event))).toEqual(events);
    expect(Object.entries(out).find(([name]) => name.startsWith("PreToolUse."))?.[1]).toContain('"tool_name":"Agent"');
  });
});

describe("codex", () => {
  test("drops a hooks file that starts with a byte order mark, which ws status reports", async () => {
    let status = "";
    const { out, complaints } = await runSession(codex, {
      label: "bom",
      files: () => ({ "vault/hooks/start.md": hook("SessionStart", record("start")) }),
      afterPublish(workspace) {
        const path = ".codex/hooks.json";
        writeFiles(workspace.project, { [path]: `\uFEFF${readFileSync(join(workspace.project, path), "utf8")}` });
        status = workspace.print("status");
      },
    });
    expect(hasRun(out, "start")).toBe(false);
    expect(complaints.join()).toContain("hooks.json");
    expect(status).toContain("byte order mark");
  });
});

describe("gemini-cli", () => {
  test("runs a tool when a hook exits 2 without giving a reason", async () => {
    const { out } = await runSession(geminiCli, {
      label: "silent-guard",
      files: () => ({
        "vault/hooks/guard.md": note({
          "ap-event": "PreToolUse",
          "ap-protocol": "native",
          "ap-command": `${record("guard")}; exit 2`,
        }),
      }),
      steps: () => [geminiCli.calls.shell("touch out/RAN")],
    });
    expect([hasRun(out, "guard"), "RAN" in out]).toEqual([true, true]);
  });
});

describe("claude", () => {
  test("reads AGENTS.md once beside a CLAUDE.md that a person wrote", async () => {
    const { first } = await runSession(claude, {
      label: "own-instructions",
      files: () => ({ "CLAUDE.md": "OWN_TEXT\n", "vault/rules/shared.md": "SHARED_RULE\n" }),
    });
    expect([countOf(first.text, "OWN_TEXT"), countOf(first.text, "SHARED_RULE")]).toEqual([1, 1]);
  });
});
