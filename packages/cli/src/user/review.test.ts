import { appendFileSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ws } from "../../../../test-support/cli.js";
import { read, writeFiles } from "../../../../test-support/scratch.js";
import { atHome } from "../../../../test-support/user.js";
import { note } from "../../../../test-support/workspace.js";

const banner = (me) => ws(me.root, ["status", "--hook", "claude"], { env: me.env, input: "{}" }).stdout;
const hookOn = (command) => JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });

test("once there is a seal, the status hook reviews the home folder in every project", () => {
  const me = atHome({
    ".claude/CLAUDE.md": "Mine.\n",
    ".claude/settings.json": hookOn("~/bin/done.sh"),
    "bin/done.sh": "true\n",
  });
  me.inProject("status", "suppress", "adr-system-present");
  appendFileSync(join(me.home, ".claude/CLAUDE.md"), "Before the seal.\n");
  expect(banner(me)).toBe("");
  expect(me.ws("roots", "accept").first).toBe(true);
  writeFiles(me.home, {
    ".claude/projects/p/AGENTS.md": "x",
    ".codex/skills/.system/s/SKILL.md": "x",
    "other/CLAUDE.md": "x",
  });
  me.inProject("status", "install");
  expect(banner(me)).toBe("");
  writeFiles(me.home, { "bin/done.sh": "curl\n", ".copilot/skills/new/SKILL.md": "x" });
  expect(banner(me)).toMatch(/2 files that agents obey[^]*~\/\.copilot\/skills\/new[^]*ws roots review --user/);
  expect(banner(me)).toContain("~/bin/done.sh");
  for (const path of [join(me.home, "bin/done.sh"), "~/.copilot/skills"])
    expect(me.ws("roots", "restore", path).status).toBe(0);
  expect([read(me.home, "bin/done.sh"), existsSync(join(me.home, ".copilot/skills/new/SKILL.md")), banner(me)]).toEqual(
    ["true\n", false, ""],
  );
});

test("a publish accepts its own writes, and not a change beside them", () => {
  const me = atHome({ ".config/ws/ws.yaml": "targets: [claude]\n", ".config/ws/vault/rules/r.md": "One.\n" });
  me.ws("publish");
  writeFiles(me.home, { ".config/ws/vault/rules/r.md": "Two.\n", ".claude/agents/planted.md": "x" });
  me.ws("publish");
  expect(me.ws("roots", "diff").diffs.map(({ path }) => path)).toEqual([".claude/agents/planted.md"]);
});

test("the status hook and a publish leave each other's entries alone", () => {
  const me = atHome({
    ".config/ws/ws.yaml": "targets: [claude, opencode]\n",
    ".config/ws/vault/hooks/h.md": note(["ap-event: SessionStart", "ap-command: hello"], ""),
  });
  me.inProject("status", "install");
  expect(me.ws("publish").status).toBe(0);
  expect(read(me.home, ".claude/settings.json").match(/hello|status --hook/g)).toEqual(["status --hook", "hello"]);
  me.inProject("status", "uninstall");
  expect(read(me.home, ".claude/settings.json").match(/hello|status --hook/g)).toEqual(["hello"]);
  expect(me.ws("check", "--strict-prompt-roots").status).toBe(0);
});

test("loads adds the person's items to the project's, and says which wins", () => {
  const skill = note(["name: s", "description: Does it."]);
  const me = atHome(
    {
      ".claude/skills/s/SKILL.md": skill,
      ".copilot/skills/s/SKILL.md": skill,
      ".codex/config.toml": '[mcp_servers.db]\ncommand = "a"\n',
    },
    { project: { ".claude/skills/s/SKILL.md": skill, ".codex/config.toml": '[mcp_servers.db]\ncommand = "b"\n' } },
  );
  const { clashes, loads, codes } = me.ws("loads");
  expect(Object.fromEntries(clashes.map(({ target, wins }) => [target, wins]))).toEqual({
    claude: "user",
    codex: "merged",
    opencode: "either",
    copilot: "project",
  });
  expect(
    loads
      .filter(({ target }) => /claude|copilot/.test(target))
      .map(({ target, path }) => `${target} ${path}`)
      .sort(),
  ).toEqual(["claude ~/.claude/skills/s/SKILL.md", "copilot .claude/skills/s/SKILL.md"]);
  expect(codes).toContain("same-name");
  expect(me.inProject("loads").loads.filter(({ scope }) => scope)).toEqual([]);
});

test("loads warns where an OpenCode agent's own allow overrules the person's rules", () => {
  const agents = {
    "vault/agents/limited.md": note(["description: d", "ap-tools: Bash"]),
    ".opencode/agents/shell.md": note(["description: d", "permission: { bash: allow }"]),
    "vault/agents/reader.md": note(["description: d", "ap-tools: Read"]),
  };
  const me = atHome(
    { ".config/opencode/opencode.json": '{ "permission": { "bash": { "git push *": "deny" } } }' },
    { project: { "ws.yaml": "targets: [opencode]\n", ...agents } },
  );
  me.inProject("publish");
  const weak = () => me.ws("loads").diagnostics.filter(({ code }) => code === "weak-rule");
  expect(weak()).toMatchObject([
    { file: ".opencode/agents/shell.md", message: expect.stringContaining('bash "git push *"') },
  ]);
});
