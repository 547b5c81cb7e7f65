import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ws, wsJson } from "../../../../test-support/cli.js";
import { homeEnv, readTree, scratch } from "../../../../test-support/scratch.js";
import { FIVE, note, repo } from "../../../../test-support/workspace.js";

const SETTINGS = ".claude/settings.json";
const settings = (value) => ({ [SETTINGS]: JSON.stringify(value) });
const answers = (root, ...args) =>
  Object.fromEntries(wsJson(root, ["can", ...args]).answers.map((one) => [one.target, one]));

test("hand-written rules are judged with no ws.yaml, and nothing is written", () => {
  const root = scratch({
    ...settings({ permissions: { allow: ["Bash(git *)"], deny: ["Bash(git push *)"] } }),
    "opencode.json": JSON.stringify({ permission: { bash: { "git push *": "deny", "git *": "allow" } } }),
  });
  const before = readTree(root);
  expect(answers(root, "Bash(ls && git push -f)")).toMatchObject({
    claude: { decision: "deny", rule: "Bash(git push *)", file: SETTINGS },
    codex: { decision: "default" },
  });
  // There the last rule wins.
  expect(answers(root, "Bash(git push -f)").opencode).toMatchObject({ decision: "allow", file: "opencode.json" });
  expect(readTree(root)).toEqual(before);
});

test("a rule in a file that the harness drops does not count", () => {
  const root = scratch(settings({ cleanupPeriodDays: "7", permissions: { deny: ["Bash(curl *)"] } }));
  expect(answers(root, "Bash(curl a)").claude).toMatchObject({
    decision: "default",
    why: expect.stringContaining("ignores all of"),
  });
});

test("a published rule holds everywhere, and --expect makes that a test", () => {
  const root = repo(FIVE, { "vault/permissions/team.md": note(['ap-deny: ["Read(./.env)"]'], "") });
  const expecting = () => ws(root, ["can", "Read(.env)", "--expect", "deny"]).status;
  expect(expecting()).toBe(1);
  ws(root, ["publish"]);
  expect(expecting()).toBe(0);
  expect(answers(root, "Read(.env)").codex.why).toContain("approve");
  expect(ws(root, ["preview", "vault/permissions/team.md"]).stdout.split("\n").length).toBeLessThan(120);
});

test("a hook of the repository runs only when asked", () => {
  const command = "touch ran; grep -q sudo && exit 2; exit 0";
  const root = scratch(
    settings({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] } }),
  );
  expect(answers(root, "Bash(sudo ls)").claude).toMatchObject({
    decision: "default",
    why: expect.stringContaining("may still decide"),
  });
  expect(existsSync(join(root, "ran"))).toBe(false);
  expect(["Bash(sudo ls)", "Bash(ls)"].map((call) => answers(root, call, "--run-hooks").claude.decision)).toEqual([
    "deny",
    "default",
  ]);
});

test.each(["git push", "Bsh(ls)", "Bash", "Bash(echo 'a)"])("%s is no call", (call) => {
  expect(wsJson(scratch(), ["can", call]).diagnostics).toMatchObject([{ code: "malformed-call" }]);
});

test("--at asks about a start in that folder, and --user adds the person's own rules", () => {
  const denying = (rule) => settings({ permissions: { deny: [rule] } });
  const root = scratch({ ...denying("Bash(rm *)"), "sub/a.txt": "" });
  const env = homeEnv(scratch(denying("Bash(curl *)")));
  const decision = (...args) =>
    JSON.parse(ws(root, ["can", ...args, "--target", "claude", "--json"], { env }).stdout).answers[0].decision;
  // Claude Code reads the settings of its start folder alone.
  expect([decision("Bash(rm a)"), decision("Bash(rm a)", "--at", "sub")]).toEqual(["deny", "default"]);
  expect([decision("Bash(curl a)"), decision("Bash(curl a)", "--user")]).toEqual(["default", "deny"]);
});
