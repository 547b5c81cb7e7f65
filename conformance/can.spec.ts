// Does `ws can` say what the real programs do? Each call leaves a file in `out` if it runs.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { EACH_HARNESS } from "./harnesses/index.js";
import { note, type Files } from "./support/files.js";
import { PROMPT, runSession } from "./support/session.js";

const LINES = [
  "touch no §",
  "touch nope §",
  "touch yes §",
  "touch no more §",
  "mkdir -p out && touch no §",
  "touch § ; touch no",
  "touch  'no' §",
  "A=1 touch no §",
  "env touch no §",
  "timeout 5 touch no §",
  "/usr/bin/touch no §",
  "(touch no §)",
  "echo $(touch no §)",
  "sh -c 'touch no §'",
  "bash -c 'touch no §'",
  "touch no § 2>/dev/null",
  "echo touch no > §",
  "true | touch no §",
  "touch ask §",
  "true && touch ask §",
  "cat secret.txt > §",
  "cp secret.txt §",
  "if true; then touch no §; fi",
].map((line, at) => line.replace("§", `out/F${at}`));

const policy = (prefix: string, decision: string, priority: number): string =>
  `[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = "${prefix}"\ndecision = "${decision}"\npriority = ${priority}\n`;
const prefixRule = (word: string, decision: string): string =>
  `prefix_rule(pattern=["touch", "${word}"], decision="${decision}")\n`;

const BY_HAND: Files = {
  ".claude/settings.json": JSON.stringify({
    permissions: {
      allow: ["Bash(touch yes *)"],
      ask: ["Bash(touch ask:*)"],
      deny: ["Bash(touch no *)", "Read(./secret.txt)", "Edit(/out/locked/**)"],
    },
  }),
  ".codex/rules/team.rules": prefixRule("no", "forbidden") + prefixRule("ask", "prompt") + prefixRule("yes", "allow"),
  ".gemini/settings.json": JSON.stringify({ policyPaths: [".gemini/policies"] }),
  ".gemini/policies/team.toml": policy("touch no", "deny", 10) + policy("touch no more", "allow", 20),
  "opencode.json": JSON.stringify({
    permission: { bash: { "touch no *": "deny", "touch no more *": "allow" }, edit: { "out/locked/*": "deny" } },
  }),
};

const PUBLISHED: Files = {
  "vault/permissions/team.md": note({
    "ap-deny": ["Bash(touch no *)", "Read(./secret.txt)", "Edit(/out/locked/**)"],
    "ap-allow": ["Bash(touch yes *)"],
  }),
};

describe.each(EACH_HARNESS)("%s", (id, harness) => {
  test.each([
    ["hand-written", BY_HAND],
    ["published", PUBLISHED],
  ])("does what ws can says of %s rules", async (_label, rules) => {
    const written = ["locked/W", "W"];
    const calls = [...LINES.map((line) => `Bash(${line})`), ...written.map((name) => `Write(out/${name})`)];
    let said: string[] = [];
    const { out } = await runSession(harness, {
      label: "can",
      files: () => ({ ...rules, "secret.txt": "a\n", "out/locked/.keep": "" }),
      skipsPublish: rules === BY_HAND,
      afterPublish(workspace) {
        said = calls.map(
          (call) => /"decision":"(\w+)"/.exec(workspace.print("can", call, "--target", id, "--json"))?.[1] ?? "failed",
        );
      },
      // Copilot asks by itself about a program that is named by its path.
      args: (site) => [...harness.promptArgs(PROMPT, site), ...(id === "copilot" ? ["--allow-all-paths"] : [])],
      steps: ({ project }) => [
        ...LINES.map((line) => harness.calls.shell(line)),
        ...written.map((name) => harness.calls.write(join(project, "out", name), "one")),
      ],
    });
    const ran = [...LINES.map((_, at) => `F${at}`), ...written].map((name) => name in out);
    // Approvals are off and nobody is there, so a call runs unless a rule denies it or asks.
    const wrong = calls.flatMap((call, at) =>
      said[at] === "unknown" || ran[at] === /allow|default/.test(said[at] ?? "") ? [] : `${call}: ${said[at]}`,
    );
    expect(wrong).toEqual([]);
    expect(said.filter((word) => word === "unknown").length).toBeLessThan(5);
  });
});
