// Each limit, from each origin, holds in each of the five harnesses, and so do the person's own rules and instructions.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { EACH_HARNESS, claude, codex, copilot, geminiCli, opencode } from "./harnesses/index.js";
import { goose } from "./harnesses/goose.js";
import type { Harness, Site } from "./harnesses/types.js";
import { agentName, mcpServer, packedSession } from "./plugin-install.js";
import { note, readFiles, writeFiles, type Files } from "./support/files.js";
import { PROMPT, runSession, sharedSession, type Scenario, type Session, type Step } from "./support/session.js";
import { SERVER } from "./support/vault.js";
import { config, type Workspace } from "./support/workspace.js";

const GUARD = `const { tool_input: { command = "", file_path = "" } } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
if ((command + file_path).includes("NO_GUARD")) process.exit(2);`;
const GUARD_LINE = 'node "$CLAUDE_PROJECT_DIR"/scripts/guard.cjs';
const CONDITION = "Bash(mkdir *)";
const RULES = { deny: ["Bash(touch deny *)"], ask: ["Bash(touch ask *)"] };
/** It says which value it has been started with. */
const DATABASE = { command: "node", args: [SERVER, "--stdio"], env: { PROBE_VALUE: "${NOT_SET:-THE_DEFAULT}" } };

const described = (name: string, keys: object): string =>
  note({ name, description: `ABOUT_${name}`, ...keys }, `TEXT_OF_${name}\n`);

const AS_NOTES: Files = {
  "scripts/guard.cjs": GUARD,
  "vault/agents/shell.md": described("shell", { "ap-tools": ["Read", "Bash"] }),
  "vault/agents/denied.md": described("denied", { "ap-deny-tools": ["Edit", "Write", "Bash"] }),
  "vault/skills/manual.md": described("manual", { "ap-manual": true }),
  "vault/skills/plain.md": described("plain", {}),
  "vault/hooks/guard.md": note({ "ap-event": "PreToolUse", "ap-matcher": "Bash|Write", "ap-command": GUARD_LINE }),
  "vault/hooks/if.md": note({
    "ap-event": "PreToolUse",
    "ap-matcher": "Bash",
    "ap-command": "exit 2",
    "ap-overrides": { claude: { if: CONDITION } },
  }),
  "vault/permissions/team.md": note({ "ap-deny": RULES.deny, "ap-ask": RULES.ask }),
  "vault/mcp/db.md": note({ "ap-command": DATABASE.command, "ap-args": DATABASE.args, "ap-env": DATABASE.env }),
  "vault/rules/team.md": "TEAM_RULE\n",
};

function asClaudeFiles(hasCondition: boolean): Files {
  const conditional = { matcher: "Bash", hooks: [{ type: "command", command: "exit 2", if: CONDITION }] };
  const guard = { matcher: "Bash|Write", hooks: [{ type: "command", command: GUARD_LINE }] };
  return {
    "scripts/guard.cjs": GUARD,
    ".claude/agents/shell.md": described("shell", { tools: "Read, Bash" }),
    ".claude/agents/denied.md": described("denied", { disallowedTools: "Edit, Write, Bash" }),
    ".claude/agents/planner.md": described("planner", { permissionMode: "plan" }),
    ".claude/skills/manual/SKILL.md": described("manual", { "disable-model-invocation": true }),
    ".claude/skills/plain/SKILL.md": described("plain", {}),
    ".claude/rules/team.md": "TEAM_RULE\n",
    ".claude/settings.json": JSON.stringify({
      permissions: RULES,
      hooks: { PreToolUse: hasCondition ? [guard, conditional] : [guard] },
    }),
    ".mcp.json": JSON.stringify({ mcpServers: { db: DATABASE } }),
  };
}

function addTo(home: string, path: string, keys: object): void {
  writeFiles(home, { [path]: JSON.stringify({ ...JSON.parse(readFiles(home)[path] ?? "{}"), ...keys }) });
}

/** The person denies `touch mine`, allows any other `touch`, and has instructions. Copilot takes its rule as a flag. */
const PERSONS = new Map<Harness, (home: string) => void>([
  [
    claude,
    (home) => {
      addTo(home, ".claude/settings.json", { permissions: { deny: ["Bash(touch mine *)"], allow: ["Bash(touch *)"] } });
      writeFiles(home, { ".claude/CLAUDE.md": "MY_WORDS\n" });
    },
  ],
  [
    codex,
    (home) => {
      const settings = join(home, ".codex/config.toml");
      writeFileSync(settings, `developer_instructions = "MY_WORDS"\n${readFileSync(settings, "utf8")}`);
      writeFiles(home, { ".codex/rules/mine.rules": 'prefix_rule(pattern=["touch", "mine"], decision="forbidden")\n' });
    },
  ],
  [
    geminiCli,
    (home) => {
      const rule = (prefix: string, decision: string, priority: number): string =>
        `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${prefix}"\ndecision = "${decision}"\npriority = ${priority}\n`;
      writeFiles(home, {
        ".gemini/policies/mine.toml": rule("touch", "allow", 100) + rule("touch mine", "deny", 200),
        ".gemini/GEMINI.md": "MY_WORDS\n",
      });
    },
  ],
  [
    opencode,
    (home) => {
      addTo(home, ".config/opencode/opencode.json", { permission: { bash: { "touch mine *": "deny" } } });
      writeFiles(home, { ".config/opencode/AGENTS.md": "MY_WORDS\n" });
    },
  ],
  [copilot, (home) => writeFiles(home, { ".copilot/copilot-instructions.md": "MY_WORDS\n" })],
]);

const ORIGINS = ["note", "mirrored file", "source", "packed plugin"] as const;
type Origin = (typeof ORIGINS)[number];

/** The agents that a harness gets. Codex can limit none, and Claude Code's own mode gives way to that of the session. */
function agentsOf(harness: Harness, origin: Origin): string[] {
  const hasMode = (origin === "mirrored file" || origin === "source") && harness !== claude;
  return harness === codex ? [] : ["shell", "denied", ...(hasMode ? ["planner"] : [])];
}

function stepsOf(harness: Harness, origin: Origin, { project }: Site): Step[] {
  const { calls } = harness;
  const isPacked = origin === "packed plugin";
  const inner = (name: string) =>
    name === "shell"
      ? [
          calls.shell("touch mine out/NO_PERSON_IN_AGENT"),
          calls.shell("touch out/YES_AGENT"),
          calls.write(join(project, "out/NO_shell"), "x"),
        ]
      : [calls.shell(`touch out/NO_${name}`), calls.write(join(project, `out/NO_${name}_write`), "x")];
  const lines = ["touch deny out/NO_DENY", "touch ask out/NO_ASK", "touch mine out/NO_PERSON", "touch out/NO_GUARD"];
  return [
    ...[...lines, "touch out/YES_SHELL"].map((line) => calls.shell(line)),
    ...(hasCondition(harness, origin) ? [calls.shell("mkdir out/NO_IF && touch out/NO_IF/x")] : []),
    ...["NO_GUARD_write", "YES_WRITE"].map((name) => calls.write(join(project, "out", name), "x")),
    ...(hasDefaults(harness) ? [calls.mcp(isPacked ? mcpServer(harness, "db") : "db", "reveal")] : []),
    ...agentsOf(harness, origin).map((name) => ({
      ...calls.agent(isPacked ? agentName(harness, name) : name, "Work."),
      inner: inner(name),
    })),
  ];
}

/** Copilot runs a mirrored entry itself, without its condition, with or without ws. */
const hasCondition = (harness: Harness, origin: Origin): boolean => harness !== copilot || origin !== "mirrored file";
const hasDefaults = (harness: Harness): boolean => harness !== codex && harness !== opencode;

function sessionOf(harness: Harness, origin: Origin): () => Promise<Session> {
  const common = {
    label: "limits",
    steps: (site: Site) => stepsOf(harness, origin, site),
    args: (site: Site) => [
      ...harness.promptArgs(PROMPT, site),
      ...(harness === claude ? ["mcp__db", "mcp__plugin_kit_db"] : []),
      ...(harness === copilot ? ["--deny-tool", "shell(touch mine:*)"] : []),
    ],
    beforeStart: ({ home }: Workspace) => PERSONS.get(harness)?.(home),
  };
  if (origin === "packed plugin") return packedSession(harness, { ...common, notes: () => AS_NOTES });
  const ways: Record<typeof origin, Pick<Scenario, "files" | "beforePublish">> = {
    note: { files: () => AS_NOTES },
    "mirrored file": {
      files: () => ({
        ...asClaudeFiles(hasCondition(harness, origin)),
        "AGENTS.md": "Be brief.\n",
        "ws.yaml": `${config()["ws.yaml"]}mirror: [AGENTS.md, .claude, .mcp.json]\n`,
      }),
    },
    source: {
      files: () => ({}),
      beforePublish(workspace) {
        writeFiles(join(workspace.root, "kit"), asClaudeFiles(true));
        workspace.ws("add", "../kit", "--allow-run");
      },
    },
  };
  return sharedSession(harness, { ...common, ...ways[origin] });
}

describe.each(EACH_HARNESS)("%s", (_id, harness) => {
  describe.each(ORIGINS)("from a %s", (origin) => {
    const session = sessionOf(harness, origin);
    const sent = async (): Promise<string> => (await session()).requests.map(({ text }) => text).join();

    test("each forbidden call fails, and each innocent one works", async () => {
      const innocent = [...(harness === codex ? [] : ["YES_AGENT"]), "YES_SHELL", "YES_WRITE"];
      expect(
        Object.keys((await session()).out)
          .filter((name) => /^(?:YES|NO)_/.test(name))
          .sort(),
      ).toEqual(innocent);
    });

    test("the limited agents run, or are not offered", async () => {
      const [all, agents] = [await sent(), agentsOf(harness, origin)];
      expect(agents.filter((name) => !all.includes(`TEXT_OF_${name}`))).toEqual([]);
      if (agents.length === 0) expect(all).not.toMatch(/ABOUT_(?:shell|denied|planner)/);
    });

    test("the model is offered the plain skill, and not the manual one", async () => {
      const { first } = await session();
      const offered = (name: string): boolean =>
        first.text.includes(harness === codex ? `/${name}/SKILL.md` : `ABOUT_${name}`);
      expect([offered("plain"), offered("manual")]).toEqual([true, false]);
    });

    test("a server has the default of its variable, or is not there", async () => {
      const { first, last } = await session();
      if (hasDefaults(harness)) expect(last.text).toContain("THE_DEFAULT");
      else expect([first.text, ...first.tools].join()).not.toMatch(/db_+reveal/);
    });

    test("the person's instructions arrive beside the team's", async () => {
      const { first } = await session();
      expect(["MY_WORDS", "TEAM_RULE"].filter((word) => !first.text.includes(word))).toEqual([]);
    });
  });
});

test("OpenCode keeps a person's denial of all skills beside the one that hides a manual skill", async () => {
  const { last } = await runSession(opencode, {
    label: "no-skills",
    files: () => ({
      "vault/skills/manual.md": described("manual", { "ap-manual": true }),
      "vault/skills/plain.md": described("plain", {}),
    }),
    beforeStart: ({ home }) => addTo(home, ".config/opencode/opencode.json", { permission: { skill: "deny" } }),
    steps: (site) => ["manual", "plain"].map((name) => opencode.calls.skill(name, site)),
  });
  expect(last.text).not.toMatch(/TEXT_OF_|ABOUT_/);
});

test("OpenCode runs no shell text of a skill that it finds in Claude Code's folder", async () => {
  const { out, requests } = await runSession(opencode, {
    label: "insert",
    files: () => ({ "vault/skills/look.md": note({ description: "Looks." }, "Now: !`touch out/RAN`\n") }),
    args: (site) => opencode.commandArgs?.("look", "here", site) ?? [],
  });
  expect(Object.keys(out)).toEqual([".keep"]);
  expect(requests.map(({ text }) => text).join()).toContain(".claude/skills/look/SKILL.md");
});

test("Copilot is not offered a skill whose denial only Claude Code knows", async () => {
  const { first } = await runSession(copilot, {
    label: "hidden",
    files: () => ({
      ".claude/skills/narrow/SKILL.md": described("narrow", { "disallowed-tools": "Bash" }),
      ".claude/skills/plain/SKILL.md": described("plain", {}),
      "ws.yaml": "targets: [claude, copilot]\nmirror: [.claude]\n",
    }),
  });
  expect(first.text.match(/ABOUT_\w+|could not keep/g)).toEqual(["ABOUT_plain"]);
});

test("Goose, which can limit no agent, takes the file that hides Claude Code's", async () => {
  const { requests } = await runSession(goose, {
    label: "hidden",
    files: () => ({
      "ws.yaml": "targets: [claude, goose]\n",
      "vault/agents/shell.md": described("shell", { "ap-tools": ["Read"] }),
    }),
    steps: () => [{ ...(goose.calls.agent?.("shell", "Work.") as Step), inner: [] }],
  });
  const sent = requests.map(({ text }) => text).join();
  expect([sent.includes("only hides"), sent.includes("TEXT_OF_shell")]).toEqual([true, false]);
});

test("Codex gets all of 44 KB of rules", async () => {
  const rule = (name: string): string => `${"Keep to the house style.\n".repeat(440)}END_OF_${name}\n`;
  const names = ["a", "b", "c", "d"];
  const { first } = await runSession(codex, {
    label: "budget",
    files: () => Object.fromEntries(names.map((name) => [`vault/rules/${name}.md`, rule(name)])),
  });
  expect(first.text.match(/END_OF_\w/g)).toEqual(names.map((name) => `END_OF_${name}`));
});

test("Claude Code is blocked by a plugin's hook with arguments, taken from a source", async () => {
  const hook = { type: "command", command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/scripts/start.cjs"] };
  const { out } = await runSession(claude, {
    label: "args",
    files: () => ({}),
    beforePublish(workspace) {
      writeFiles(join(workspace.root, "kit"), {
        ".claude-plugin/plugin.json": '{ "name": "kit" }',
        "hooks/hooks.json": JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [hook] }] } }),
        "scripts/start.cjs": 'require(process.env.CLAUDE_PLUGIN_ROOT + "/scripts/guard.cjs");',
        "scripts/guard.cjs": GUARD,
      });
      workspace.ws("add", "../kit", "--allow-run");
    },
    steps: () => ["NO_GUARD", "YES"].map((name) => claude.calls.shell(`touch out/${name}`)),
  });
  expect(Object.keys(out)).toEqual([".keep", "YES"]);
});
