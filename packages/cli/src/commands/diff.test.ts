import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { ws, wsJson } from "../../../../test-support/cli.js";
import { commitAll, gitRepo } from "../../../../test-support/git.js";
import { scratch, writeFiles, writeLinks } from "../../../../test-support/scratch.js";
import { note } from "../../../../test-support/workspace.js";

const SETTINGS = ".claude/settings.json";
const SKILL = ".claude/skills/release/SKILL.md";
const AGENT = ".claude/agents/a.md";
const json = (value) => JSON.stringify(value);
const rules = (permissions) => ({ [SETTINGS]: json({ permissions }) });
const skill = (...keys) => ({ [SKILL]: note(["name: release", "description: Releases.", ...keys]) });
const agent = (...keys) => ({ [AGENT]: note(["name: a", "description: A.", ...keys]) });
const hooks = {
  [SETTINGS]: json({
    hooks: {
      PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "sh $CLAUDE_PROJECT_DIR/g/a.sh" }] }],
    },
  }),
};
const server = (more) => ({ ".mcp.json": json({ mcpServers: { db: { command: "db", ...more } } }) });

/** A file that `after` sets to `null` is removed. */
function changed(before, after) {
  const root = gitRepo(before);
  commitAll(root);
  for (const [path, text] of Object.entries(after)) {
    if (text === null) rmSync(join(root, path));
    else writeFiles(root, { [path]: text });
  }
  return root;
}

it.each([
  [{}, rules({ allow: ["Bash(git:*)"] }), "Claude Code may now run any git command", true],
  [rules({ deny: ["Read(.env)"] }), rules({ ask: ["Read(.env)"] }), "no longer blocks Read(.env)", true],
  [rules({ ask: ["Read(.env)"] }), rules({ deny: ["Read(.env)"] }), "now blocks Read(.env)", false],
  [rules({ deny: ["Bash(rm -rf *)"] }), rules({ deny: ["Bash(rm *)"] }), "now blocks Bash(rm *)", false],
  [
    rules({ deny: ["Bash(rm *)"] }),
    rules({ deny: ["Bash(rm *)"], defaultMode: "yolo" }),
    `now ignores all of ${SETTINGS}`,
    true,
  ],
  [{}, rules({ defaultMode: "bypassPermissions" }), "permissions.defaultMode set to bypassPermissions", true],
  [{}, { "pkg/.claude/settings.json": json({ permissions: { allow: ["Bash"] } }) }, "may now run any command", true],
  [
    {},
    { ".codex/rules/a.rules": "prefix_rule(\n  pattern = ['gh', ['pr', 'issue']],\n)\n" },
    "Codex may now run gh pr *",
    true,
  ],
  [{}, { ".codex/config.toml": 'sandbox_mode = "danger-full-access"\n' }, "Codex now has sandbox_mode", true],
  [
    {},
    { ".gemini/settings.json": json({ tools: { allowed: ["run_shell_command(npm)"] } }) },
    "Gemini CLI may now run any npm command",
    true,
  ],
  [
    { "opencode.json": json({ permission: { bash: { "*": "allow", "rm *": "deny" } } }) },
    { "opencode.json": json({ permission: { bash: { "rm *": "deny", "*": "allow" } } }) },
    "OpenCode no longer blocks bash(rm *)",
    true,
  ],
  [{}, { ".opencode/plugins/a.js": "export {};\n" }, "OpenCode now runs the code in .opencode/plugins/a.js", true],
  [skill(), skill("argument-hint: a: b"), "Copilot now rejects the release skill", false],
  [skill(), { [SKILL]: null }, "Copilot no longer load the release skill", false],
  [skill("disable-model-invocation: true"), skill(), "the model may invoke it", true],
  [skill(), skill("allowed-tools: Bash(git *)"), "it may use Bash(git *) unasked", true],
  [skill(), { [SKILL]: `${skill()[SKILL]}!\`env\`\n` }, "it runs env", true],
  [agent("tools: Read"), agent("tools: Read, Bash"), "the agent has Bash", true],
  [agent("tools: Read, Bash"), agent("tools: Read"), "a changed version of the a agent (tools)", false],
  [{ "AGENTS.md": "A\n" }, { "CLAUDE.md": "B\n" }, "Claude Code no longer loads AGENTS.md, which is now hidden", false],
  [
    { "AGENTS.md": "a ".repeat(4096) },
    { "AGENTS.md": "a ".repeat(36_864) },
    "start text that grows from 8 to 72 KiB",
    false,
  ],
  [hooks, { [SETTINGS]: "{}" }, "no longer run sh", true],
  [
    { ...hooks, "g/a.sh": ". ./lib.sh\n", "g/lib.sh": "exit 2\n" },
    { "g/lib.sh": "exit 0\n" },
    "with a change to g/lib.sh",
    true,
  ],
  [{}, server(), "now start the MCP server db (db)", true],
  [server(), server({ env: { A: "b" } }), "with a change to env", true],
  [{ ".ws/prompt-roots.json": "{}" }, { ".ws/prompt-roots.json": null }, "no longer has the team's baseline", true],
])("says what a change does (%#)", (before, after, words, widens) => {
  const root = changed(before, after);
  const { status, stdout } = ws(root, ["diff"]);
  expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining(words) });
  const flags = wsJson(root, ["diff"]).changes.map((change) => change.widens);
  expect([flags.includes(true), flags]).toEqual([widens, flags.toSorted().reverse()]);
});

it("has no row for a reordering, a restyling, a move behind a link, or a person's ignored file", () => {
  const root = changed(
    {
      ...rules({ deny: ["Bash(a:*)", "Bash(b)"] }),
      ...agent("tools: Read, Grep"),
      "CLAUDE.md": "* One *long*\n  line\n",
      ".gitignore": "*.local.json\n",
    },
    {
      [SETTINGS]: JSON.stringify({ permissions: { deny: ["Bash(b)", "Bash(a *)"] } }, undefined, 4),
      ...agent("tools: [Grep, Read]"),
      "CLAUDE.md": null,
      "docs/main.md": "- One _long_ line\r\n",
      ".claude/settings.local.json": json({ permissions: { allow: ["Bash"] } }),
    },
  );
  writeLinks(root, { "CLAUDE.md": "docs/main.md" });
  expect(wsJson(root, ["diff"]).changes).toEqual([]);
});

it("hides secrets, and keeps a file's text inside code spans", () => {
  const token = `ghp_${"aB3dE5".repeat(6)}`;
  const root = changed(
    { "ws.yaml": "targets: [" },
    { ...server({ args: ["--token", token] }), ...rules({ allow: ["Bash(echo `` @octocat <img src=x>\n# Heading)"] }) },
  );
  const { stdout } = ws(root, ["diff", "--format", "markdown"]);
  expect(stdout + ws(root, ["diff", "--json"]).stdout).not.toContain(token);
  expect(stdout).toContain("@octocat");
  expect(stdout.replace(/(`+).*?(?<!`)\1(?!`)/g, "")).not.toMatch(/[@<`]|Heading/);
});

it("says why it has nothing to compare with", () => {
  expect(wsJson(changed({}, {}), ["diff", "nowhere"])).toMatchObject({ status: 1, codes: ["unknown-revision"] });
  expect(wsJson(scratch(), ["diff"]).codes).toEqual(["unknown-revision"]);
  expect(wsJson(gitRepo({ "AGENTS.md": "A\n" }), ["diff"]).changes).toContainEqual(
    expect.objectContaining({ target: "codex", change: "gained" }),
  );
});
