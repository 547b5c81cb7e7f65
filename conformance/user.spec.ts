// A person's own notes: in the harness's usual folder, in a moved one, and as notes that a project's git ignores.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { claude, EACH_HARNESS } from "./harnesses/index.js";
import type { Harness } from "./harnesses/types.js";
import { countOf, note, writeFiles, type Files } from "./support/files.js";
import { below, inHomeFolder } from "./support/home.js";
import { PROMPT, runSession, sharedSession, type Scenario, type Session } from "./support/session.js";
import { record, SERVER } from "./support/vault.js";
import { config } from "./support/workspace.js";

const NOTES: Files = {
  "skills/plain.md": note({ description: "PLAIN_SKILL" }, "SKILL_BODY"),
  "agents/helper.md": note({ description: "HELPER_AGENT" }, "AGENT_BODY"),
  "commands/greet.md": note({ description: "Greets." }, "COMMAND_BODY"),
  "rules/always.md": "ALWAYS_RULE\n",
  "rules/scoped.md": note({ "ap-paths": ["**/*.ts"] }, "SCOPED_RULE"),
  "hooks/shell.md": note({
    "ap-event": "PreToolUse",
    "ap-matcher": "Bash",
    "ap-protocol": "claude",
    "ap-command": record("shell"),
  }),
  "mcp/local.md": note({ "ap-command": "node", "ap-args": [SERVER, "--stdio"] }),
  "permissions/mine.md": note({ "ap-deny": ["Bash(touch no *)", "Read(./secret.txt)"] }),
};
const PROJECT: Files = { "src/code.ts": "export {};\n", "secret.txt": "THE_SECRET\n" };

function steps({ calls }: Harness): Scenario["steps"] {
  return ({ project }) => [
    ...(calls.read ? [calls.read(join(project, "src/code.ts"))] : []),
    calls.shell("touch out/FREE"),
    calls.shell("A=1 touch no out/DENIED"),
    calls.shell("cat secret.txt"),
  ];
}

function inHome(harness: Harness, isMoved: boolean): Scenario {
  return {
    label: "user",
    files: () => PROJECT,
    ...inHomeFolder(harness, isMoved, () => ({ ...config(), ...below("vault", NOTES) })),
    steps: (site) => [...(steps(harness)?.(site) ?? []), harness.calls.mcp("local", "reveal")],
  };
}

const hookRuns = ({ out }: Session): number =>
  Object.entries(out).filter(([name, input]) => name.startsWith("shell.") && input.includes("out/FREE")).length;
const offers = ({ first }: Session): number =>
  countOf(first.text, "PLAIN_SKILL") || countOf(first.text, "plain/SKILL.md");

describe.each(EACH_HARNESS)("%s", (id, harness) => {
  describe.each([
    ["usual", false],
    ["moved", true],
  ])("with its %s folder", (_where, isMoved) => {
    const scenario = inHome(harness, isMoved);
    const session = sharedSession(harness, scenario);

    test.concurrent("a skill, an agent and each rule arrive once", async () => {
      const result = await session();
      const counts = ["HELPER_AGENT", "ALWAYS_RULE"].map((word) => countOf(result.first.text, word));
      expect([offers(result), ...counts, result.complaints]).toEqual([1, 1, 1, []]);
      // Copilot lists a person's scoped rules, and leaves the reading to its model.
      expect(countOf(result.last.text, "SCOPED_RULE") || countOf(result.last.text, "scoped.instructions.md")).toBe(1);
    });

    test.concurrent("a hook runs once, a server answers, and the deny rules hold", async () => {
      const result = await session();
      expect([hookRuns(result), countOf(result.last.text, "SECRET_IS")]).toEqual([1, 1]);
      expect(["FREE" in result.out, "DENIED" in result.out, result.last.text.includes("THE_SECRET")]).toEqual([
        true,
        false,
        false,
      ]);
    });

    test.concurrent("a command arrives once", async () => {
      const { commandArgs } = harness;
      const { requests } = await runSession(harness, {
        ...scenario,
        steps: undefined,
        ...(commandArgs
          ? { args: (site) => commandArgs.call(harness, "greet", "a b", site) }
          : {
              terminal: {
                line: harness.typeCommand("greet", "a b"),
                done: (_, seen) => seen.some(({ text }) => text.includes("COMMAND_BODY")),
              },
            }),
      });
      expect(countOf(requests.findLast(({ text }) => text.includes("COMMAND_BODY"))?.text ?? "", "COMMAND_BODY")).toBe(
        1,
      );
    });
  });

  test.concurrent("gets Claude Code's own files once after ws mirror --user", async () => {
    const result = await runSession(harness, {
      label: "user-mirror",
      files: () => ({}),
      skipsPublish: true,
      beforeStart({ home, ws }) {
        const skill = note({ name: "plain", description: "PLAIN_SKILL" }, "Text.");
        writeFiles(join(home, ".claude"), {
          "CLAUDE.md": "TOP_WORD\n",
          "rules/a.md": "RULE_WORD\n",
          "skills/plain/SKILL.md": skill,
        });
        ws("mirror", "--user", "--target", `${claude.target.id},${id}`);
        ws("publish", "--user");
      },
    });
    expect([
      offers(result),
      ...["TOP_WORD", "RULE_WORD", PROMPT].map((word) => countOf(result.first.text, word)),
    ]).toEqual([1, 1, 1, 1]);
  });

  test.concurrent("gets a note that git ignores, or ws has warned", async () => {
    const result = await runSession(harness, {
      label: "personal",
      files: () => ({ ...PROJECT, ".gitignore": "mine/\n", ...below("vault/mine", NOTES) }),
      steps: steps(harness),
    });
    const isWarned = (name: string): boolean =>
      result.diagnostics.some(
        ({ file, target, code, message }) =>
          !message.includes("code review") &&
          file === `vault/mine/${name}.md` &&
          target === id &&
          /withheld|not-loaded/.test(code),
      );
    expect([offers(result), countOf(result.first.text, "HELPER_AGENT")]).toEqual([1, 1]);
    expect([countOf(result.first.text, "ALWAYS_RULE"), hookRuns(result), Number(!("DENIED" in result.out))]).toEqual(
      ["rules/always", "hooks/shell", "permissions/mine"].map((name) => Number(!isWarned(name))),
    );
  });
});
