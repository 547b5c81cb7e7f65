// The settings and places that change what a harness loads, in the real programs.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Load } from "@ws/harnesses";
import { unique } from "@ws/repo";
import { expect, test } from "vitest";
import { claude } from "./harnesses/claude.js";
import { codex } from "./harnesses/codex.js";
import { copilot } from "./harnesses/copilot.js";
import { geminiCli } from "./harnesses/gemini-cli.js";
import { opencode } from "./harnesses/opencode.js";
import type { Harness } from "./harnesses/types.js";
import { packedSession } from "./plugin-install.js";
import { writeFiles, type Files } from "./support/files.js";
import { runSession, type Scenario } from "./support/session.js";
import type { Workspace } from "./support/workspace.js";

const MARKER = /SAYS_\w+/g;
const skill = (name: string): string => `---\nname: ${name}\ndescription: SAYS_${name}\n---\nText.\n`;

interface Case extends Partial<Scenario> {
  harness: Harness;
  project: Files;
  arrives: string[];
}

const git = ({ project, env }: Workspace, ...args: string[]): unknown =>
  execFileSync("git", ["-c", "user.name=a", "-c", "user.email=a@example.com", ...args], {
    cwd: project,
    env,
    stdio: "pipe",
  });

function addWorktree(workspace: Workspace, path: string): void {
  git(workspace, "add", "-A");
  git(workspace, "commit", "-m", "First");
  git(workspace, "worktree", "add", path);
  writeFiles(join(workspace.project, path), { "CLAUDE.md": "SAYS_worktree\n" });
}

const CASES: Record<string, Case> = {
  "an output style": {
    harness: claude,
    project: {
      ".claude/settings.json": '{ "outputStyle": "Brief" }',
      ".claude/output-styles/a.md": "---\nname: Brief\n---\nSAYS_chosen\n",
      ".claude/output-styles/b.md": "---\nname: Long\n---\nSAYS_other\n",
    },
    arrives: ["SAYS_chosen"],
  },
  "a CLAUDE.md above the repository": {
    harness: claude,
    project: { "AGENTS.md": "SAYS_shared\n" },
    beforeStart: ({ root }) => writeFiles(root, { "CLAUDE.md": "SAYS_above\n" }),
    arrives: ["SAYS_above"],
  },
  "a worktree in an ignored .claude": {
    harness: claude,
    project: {
      ".gitignore": ".claude/\n",
      "CLAUDE.md": "SAYS_main\n",
      ".claude/skills/a/SKILL.md": skill("a"),
      ".claude/agents/b.md": skill("b"),
    },
    afterPublish: (workspace) => addWorktree(workspace, ".claude/worktrees/one"),
    startIn: ".claude/worktrees/one",
    arrives: ["SAYS_a", "SAYS_b", "SAYS_worktree"],
  },
  "a worktree inside the project": {
    harness: claude,
    project: { "CLAUDE.md": "SAYS_main\n" },
    afterPublish: (workspace) => addWorktree(workspace, "trees/one"),
    startIn: "trees/one",
    arrives: ["SAYS_worktree"],
  },
  "a person's switch for a project's skill": {
    harness: claude,
    project: { ".claude/skills/a/SKILL.md": skill("a"), ".claude/skills/b/SKILL.md": skill("b") },
    beforeStart: ({ home }) => writeFiles(home, { ".claude/settings.json": '{ "skillOverrides": { "a": "off" } }' }),
    arrives: ["SAYS_b"],
  },
  "Codex's file of instructions, a person's other names, and skills that are switched off": {
    harness: codex,
    project: {
      ".codex/config.toml":
        'model_instructions_file = "base.md"\n[features]\nomit_skill_descriptions = false\n[[skills.config]]\nname = "b"\nenabled = false\n',
      ".codex/base.md": "SAYS_base\n",
      "TEAM.md": "SAYS_team\n",
      ".agents/skills/a/SKILL.md": skill("a"),
      ".agents/skills/b/SKILL.md": skill("b"),
    },
    beforeStart({ home, project }) {
      const off = `[[skills.config]]\npath = ${JSON.stringify(`${project}/.agents/skills/a/SKILL.md`)}\nenabled = false\n`;
      const config = readFileSync(join(home, ".codex/config.toml"), "utf8");
      writeFiles(home, { ".codex/config.toml": `project_doc_fallback_filenames = ["TEAM.md"]\n${config}${off}` });
    },
    arrives: ["SAYS_b", "SAYS_base", "SAYS_team"],
  },
  "OpenCode's further folders of skills": {
    harness: opencode,
    project: {
      "opencode.json": '{ "skills": { "paths": ["./tools"] } }',
      "tools/a/SKILL.md": skill("a"),
      "other/b/SKILL.md": skill("b"),
    },
    arrives: ["SAYS_a"],
  },
};

const loadsAt = (workspace: Workspace, { target }: Harness, start = "."): Load[] =>
  (JSON.parse(workspace.print("loads", target.id, "--user", "--json", "--cwd", start)) as { loads: Load[] }).loads;

test.concurrent.for(Object.entries(CASES))(
  "ws loads is right about %s",
  async ([, { harness, project, arrives, ...scenario }]) => {
    let predicted: string[] = [];
    const { first } = await runSession(harness, {
      ...scenario,
      label: "around",
      files: () => project,
      skipsPublish: true,
      beforeStart(workspace, site) {
        scenario.beforeStart?.(workspace, site);
        const start = join(workspace.project, scenario.startIn ?? ".");
        predicted = loadsAt(workspace, harness, start)
          .filter(({ startBytes, scope }) => startBytes > 0 && !scope)
          .flatMap(({ path }) => readFileSync(join(start, path), "utf8").match(MARKER) ?? []);
      },
    });
    expect({ real: unique(first.text.match(MARKER) ?? []).sort(), predicted: predicted.sort() }).toEqual({
      real: arrives,
      predicted: arrives,
    });
  },
);

test.concurrent("ws loads --user has the servers in a person's config.json for OpenCode", async () => {
  let loads: Load[] = [];
  const command = ["node", fileURLToPath(new URL("fixtures/mcp.mjs", import.meta.url)), "--stdio"];
  const { first } = await runSession(opencode, {
    label: "config-json",
    files: () => ({}),
    skipsPublish: true,
    beforeStart(workspace) {
      writeFiles(workspace.home, {
        ".config/opencode/config.json": JSON.stringify({ mcp: { own: { type: "local", command } } }),
      });
      loads = loadsAt(workspace, opencode);
    },
  });
  expect(first.tools.join()).toContain("own_");
  expect(loads).toMatchObject([{ kind: "mcp", name: "own" }]);
});

test.concurrent.for([claude, codex, geminiCli, copilot].map((harness) => [harness.target.id, harness] as const))(
  "ws loads --user has what a plugin brings to %s",
  async ([, harness]) => {
    let loads: Load[] = [];
    const { first } = await packedSession(harness, {
      label: "installed",
      notes: () => ({ "vault/skills/plain/SKILL.md": skill("plain") }),
      beforeStart: (workspace) => void (loads = loadsAt(workspace, harness)),
    })();
    const offered =
      harness === claude
        ? (first.text.match(/(?<=^- )kit:\w+/gm) ?? [])
        : harness.namesIn({ output: "", request: first.text, listing: "[]" }).skill;
    const names = loads.flatMap(({ reason, name }) => (reason.includes("plugin") ? name : []));
    expect(names).toHaveLength(1);
    expect(harness === copilot ? first.text : offered).toContain(
      harness === copilot ? `<name>${names[0]}</name>` : names[0],
    );
  },
);
