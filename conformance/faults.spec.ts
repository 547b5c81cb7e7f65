// Guards that cannot guard, files that nothing reads, and the budget of descriptions, in the real programs.
import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Load } from "@ws/harnesses";
import { findLoads } from "@ws/loads";
import { unique, type Diagnostic, type Fields } from "@ws/repo";
import { describe, expect, test } from "vitest";
import { claude } from "./harnesses/claude.js";
import { codex } from "./harnesses/codex.js";
import { copilot } from "./harnesses/copilot.js";
import { geminiCli } from "./harnesses/gemini-cli.js";
import { opencode } from "./harnesses/opencode.js";
import type { Harness, Site } from "./harnesses/types.js";
import { readFiles, type Files } from "./support/files.js";
import { PROMPT, runSession, type Scenario, type Session } from "./support/session.js";

/** Runs a session on files as they are, with what `ws check` says of them. */
async function checked(
  harness: Harness,
  scenario: Scenario,
): Promise<Session & { found: Diagnostic[]; loads: Load[] }> {
  const said = { found: [] as Diagnostic[], loads: [] as Load[] };
  const session = await runSession(harness, {
    skipsPublish: true,
    ...scenario,
    beforeStart(workspace, site) {
      rmSync(join(workspace.project, "ws.yaml"));
      scenario.beforeStart?.(workspace, site);
      said.found = (JSON.parse(workspace.print("check", "--json")) as { diagnostics: Diagnostic[] }).diagnostics;
      said.loads = findLoads(workspace.project, { only: [harness.target.id] }).loads;
    },
  });
  return Object.assign(session, said);
}

const idsOf = (found: readonly Diagnostic[], code: string): string[] =>
  found.flatMap((one) => (one.code === code ? one.message : []));
const hook = (matcher: string, command: string): Fields => ({ matcher, hooks: [{ type: "command", command }] });
const mark = (name: string): string => `touch "$CLAUDE_PROJECT_DIR/out/${name}"`;
const script = (name: string): string => `#!/bin/sh\n${mark(name)}-$(basename "$PWD" | cut -c1-2)\n`;
const server = { command: "node", args: [fileURLToPath(new URL("fixtures/mcp.mjs", import.meta.url)), "--stdio"] };

test.concurrent("Claude Code runs exactly the guards that ws does not call dead", async () => {
  const { out, found } = await checked(claude, {
    label: "dead-guards",
    files: () => ({
      "sub/.keep": "",
      ".mcp.json": JSON.stringify({ mcpServers: { local: server } }),
      ...Object.fromEntries(["sound", "plain", "relative"].map((name) => [`${name}.sh`, script(name)])),
      ".claude/settings.json": JSON.stringify({
        permissions: { deny: ["Write(/out/written)", "Edit(/out/edited)", "Edit(/tmp/**)"] },
        hooks: {
          PreToolUse: [
            ...["sound", "plain", "missing"].map((name) => hook("Bash", `"$CLAUDE_PROJECT_DIR"/${name}.sh`)),
            hook("Bash", "sh relative.sh"),
            ...["mcp__local", "mcp__local__.*", "bash", "Bash(cd *)"].map((matcher, index) =>
              hook(matcher, mark(`matcher-${index}`)),
            ),
          ],
        },
      }),
    }),
    beforeStart({ project }) {
      chmodSync(join(project, "sound.sh"), 0o755);
      chmodSync(join(project, "plain.sh"), 0o644);
    },
    steps: ({ project }) => [
      ...["written", "edited"].map((name) => claude.calls.write(`${project}/out/${name}`, "x")),
      claude.calls.mcp("local", "reveal"),
      claude.calls.shell("cd sub"),
      claude.calls.shell("true"),
    ],
  });
  expect(Object.keys(out).sort()).toEqual([".keep", "matcher-1", "relative-my", "sound-my", "sound-su", "written"]);
  const named = [
    "Write(/out/written)",
    "Edit(/tmp/**)",
    "plain.sh",
    "missing.sh",
    "relative.sh",
    '"mcp__local"',
    '"bash"',
    '"Bash(cd *)"',
  ];
  expect(idsOf(found, "dead-guard")).toEqual(named.map((text) => expect.stringContaining(text)));
});

test.concurrent.for([
  [
    geminiCli,
    ".gemini/settings.json",
    "BeforeTool",
    hook("Bash", "touch out/dead"),
    hook("run_shell_command", "touch out/sound"),
  ],
  [
    codex,
    ".codex/hooks.json",
    "PreToolUse",
    hook("Bash", 'sh "$CLAUDE_PROJECT_DIR"/g.sh dead'),
    hook("Bash", 'sh "$(git rev-parse --show-toplevel)"/g.sh sound'),
  ],
] as const)(
  "a hook that was copied from Claude Code's settings does nothing (%#)",
  async ([harness, path, event, ...hooks]) => {
    const { out, found } = await checked(harness, {
      label: "copied-hook",
      files: () => ({ "g.sh": "touch out/$1\n", [path]: JSON.stringify({ hooks: { [event]: hooks } }) }),
      steps: () => [harness.calls.shell("true")],
    });
    expect(Object.keys(out)).toEqual([".keep", "sound"]);
    expect(idsOf(found, "dead-guard")).toHaveLength(1);
  },
);

const skill = (name: string, description = `SAYS_${name}`): string =>
  `---\nname: ${name}\ndescription: ${description}\n---\nText.\n`;
const stray = JSON.stringify({ stray: server });
const strayHooks = JSON.stringify({ hooks: { SessionStart: [hook("", "touch out/stray")] } });

/** The first file of each is in its right place, and the others are not. */
const MISPLACED: [Harness, Files][] = [
  [
    claude,
    {
      ".claude/skills/sound/SKILL.md": skill("sound"),
      ".claude/skills/stray.md": skill("stray"),
      ".claude/skills/stray-case/skill.md": skill("stray-case"),
      ".claude/skills/group/stray-deep/SKILL.md": skill("stray-deep"),
      ".claude/rules/a.mdc": "SAYS_stray\n",
      ".claude/settings.json": `{ "mcpServers": ${stray} }`,
      ".claude/.mcp.json": `{ "mcpServers": ${stray} }`,
      ".claude/mcp.json": `{ "mcpServers": ${stray} }`,
      ".claude/hooks.json": strayHooks,
      ".claude/hooks/hooks.json": strayHooks,
      ".mcp.json": `{ "servers": ${stray} }`,
    },
  ],
  [
    codex,
    {
      "AGENTS.md": "SAYS_sound\n",
      ".codex/config.toml": `[mcp.servers.stray]\ncommand = "touch"\nargs = ["out/stray"]\n`,
    },
  ],
  [
    copilot,
    {
      ".github/instructions/a.instructions.md": "---\napplyTo: '**'\n---\nSAYS_sound\n",
      ".github/instructions/b.md": "---\napplyTo: '**'\n---\nSAYS_stray\n",
    },
  ],
  [opencode, { "AGENTS.md": "SAYS_sound\n", "opencode.json": `{ "mcpServers": ${stray} }` }],
];

test.concurrent.for(MISPLACED.map(([harness, files]) => [harness.target.id, harness, files] as const))(
  "%s reads none of the files that ws calls misplaced",
  async ([, harness, files]) => {
    const { first, out, found } = await checked(harness, { label: "misplaced", files: () => files });
    expect(first.text).toContain("SAYS_sound");
    expect([first.text, ...Object.keys(out)].join()).not.toMatch(/SAYS_stray|stray[_,-]|,stray/);
    expect(found.flatMap(({ code, file }) => (code === "misplaced-file" ? file : [])).sort()).toEqual(
      Object.keys(files).slice(1).sort(),
    );
  },
);

const skills = (count: number, folder: string): Files =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `${folder}/skills/s${index}/SKILL.md`,
      skill(`s${index}`, `SAYS_${index} ${"it's <a> word ".repeat(5 + ((index * 7) % 30))}`),
    ]),
  );
const withModel = (model: string) => (site: Site) => [...claude.promptArgs(PROMPT, site), "--model", model];
const claudeSettings = (keys: Fields): Files => ({ ".claude/settings.json": JSON.stringify(keys) });

test.concurrent.for([
  ["Claude Code's default model", claude, skills(120, ".claude"), withModel("default"), "warning"],
  [
    "a smaller model",
    claude,
    { ...skills(17, ".claude"), ...claudeSettings({ model: "claude-sonnet-4-6" }) },
    undefined,
    "warning",
  ],
  [
    "that with a larger share",
    claude,
    { ...skills(17, ".claude"), ...claudeSettings({ model: "claude-sonnet-4-6", skillListingBudgetFraction: 0.02 }) },
    undefined,
    undefined,
  ],
  ["Copilot's", copilot, skills(96, ".github"), undefined, "warning"],
  ["Copilot's, of a few", copilot, skills(17, ".github"), undefined, undefined],
  ["Codex's", codex, skills(17, ".codex"), undefined, "info"],
  [
    "Codex's, when told to",
    codex,
    { ...skills(17, ".codex"), ".codex/config.toml": "[features]\nomit_skill_descriptions = false\n" },
    undefined,
    undefined,
  ],
  ["Gemini CLI's", geminiCli, skills(96, ".gemini"), undefined, undefined],
  ["OpenCode's", opencode, skills(96, ".opencode"), undefined, undefined],
] as const)("ws knows how many descriptions reach %s", async ([, harness, files, args, severity]) => {
  const { first, loads, found } = await checked(harness, { label: "budget", files: () => files, args });
  const predicted = loads.filter(({ kind, isNameOnly }) => kind === "skill" && !isNameOnly).length;
  expect(
    Math.abs(unique(first.text.match(/SAYS_\d+/g) ?? []).length - predicted),
    `ws says ${predicted}`,
  ).toBeLessThanOrEqual(1);
  expect(found.find(({ code }) => code === "skill-budget")?.severity).toBe(severity);
});

describe.skipIf(!process.env.WS_CORPUS)("with the corpus, which WS_CORPUS names", () => {
  test.concurrent.for([
    [claude, withModel("default")],
    [copilot, undefined],
  ] as const)("ws is within one description (%#)", async ([harness, args]) => {
    const files = readFiles(join(process.env.WS_CORPUS ?? "", "claude"));
    const { first, loads } = await checked(harness, {
      label: "corpus-budget",
      files: () => Object.fromEntries(Object.entries(files).map(([path, text]) => [`.claude/${path}`, text])),
      args,
    });
    const listed = loads.filter(({ kind, startBytes }) => kind !== "agent" && startBytes > 0);
    const list = first.text.slice(first.text.search(/The following skills are available|<available_skills>\n<skill>/));
    const described = listed.filter(({ name }) =>
      list.includes(harness === claude ? `\n- ${name}: ` : `<name>${name}</name>`),
    );
    const predicted = listed.filter(({ isNameOnly }) => !isNameOnly);
    expect(predicted.length).toBeLessThan(listed.length);
    expect(
      Math.abs(described.length - predicted.length),
      `${described.length} against ${predicted.length}`,
    ).toBeLessThanOrEqual(1);
  });
});
