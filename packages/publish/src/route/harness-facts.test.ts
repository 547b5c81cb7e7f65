// What the real harnesses need, as the conformance suite shows. These tests hold ws to it without running them.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { read, type Files } from "../../../../test-support/scratch.js";
import {
  checked,
  codes,
  FIVE,
  imported,
  note,
  published,
  repo,
  tryPublish,
} from "../../../../test-support/workspace.js";

function publishFiles(targets: string[], files: Files) {
  const root = repo(targets, files);
  const { diagnostics } = published(root);
  const warned = diagnostics.filter(({ severity }) => severity === "warning");
  return { root, warned, json: (path: string) => JSON.parse(read(root, path)) };
}

function hook(matcher: string, command = "./check.sh", ...more: string[]): Files {
  const lines = [
    "ap-event: PreToolUse",
    "ap-protocol: native",
    `ap-matcher: ${JSON.stringify(matcher)}`,
    `ap-command: ${JSON.stringify(command)}`,
  ];
  return { "vault/hooks/check.md": note([...lines, ...more], "") };
}

describe("hook matchers", () => {
  test("Codex gets both of its names for the tool that starts an agent", () => {
    const { json } = publishFiles(["codex"], hook("Agent"));
    expect(json(".codex/hooks.json").hooks.PreToolUse[0].matcher).toBe("spawn_agent|collaborationspawn_agent");
  });

  test("Copilot gets its own names for skills and MCP tools", () => {
    const { json } = publishFiles(["copilot"], hook("Bash|Skill|mcp__git__push"));
    expect(json(".github/hooks/ws.json").hooks.PreToolUse[0].matcher).toBe("Bash|skill|git-push");
  });

  test("beside Claude Code, Copilot gets one entry for the names that the shared one misses, which serves VS Code too", () => {
    const { json } = publishFiles(["claude", "copilot"], hook("Bash|mcp__git__.*"));
    expect(json(".claude/settings.json").hooks.PreToolUse).toMatchObject([
      { matcher: "Bash|mcp__git__.*", hooks: [{ command: "./check.sh" }] },
    ]);
    expect(json(".github/hooks/ws.json").hooks.PreToolUse).toMatchObject([
      { matcher: "git-.*", command: expect.stringContaining("hook-runner.cjs") },
    ]);
  });

  test("a group inside an MCP tool's name stays whole", () => {
    const { json, warned } = publishFiles(["gemini-cli"], hook("Bash|mcp__git__(push|merge)"));
    expect(json(".gemini/settings.json").hooks.BeforeTool[0].matcher).toBe("run_shell_command|mcp_git_(push|merge)");
    expect(warned).toEqual([]);
  });
});

describe("hook commands", () => {
  test("Gemini gets the spelling of the project's folder that it leaves to the shell", () => {
    const { json } = publishFiles(["gemini-cli"], hook("Bash", '"$CLAUDE_PROJECT_DIR"/check.sh'));
    expect(json(".gemini/settings.json").hooks.BeforeTool[0].hooks[0].command).toBe('"${CLAUDE_PROJECT_DIR}"/check.sh');
  });

  test.each([
    ['echo \'{"hookSpecificOutput":{"permissionDecision":"deny"}}\'', ["gemini-cli"]],
    ['[ "$(jq -r .tool_name)" = Bash ] && exit 2', ["gemini-cli"]],
    ["jq -r .tool_input.file_path | grep -q secret && exit 2", ["codex", "copilot"]],
    ['path = data.get("tool_input", {}).get("file_path")', ["codex", "copilot"]],
    ["jq -r .tool_input.command | grep -q sudo && exit 2", []],
  ])("a script with %s warns for %j", (text, targets) => {
    const files = { ...hook("Bash|Edit", 'sh "$CLAUDE_PROJECT_DIR"/scripts/check.sh'), "scripts/check.sh": text };
    const { warned } = publishFiles(FIVE, files);
    expect(warned.map(({ target }) => target)).toEqual(targets);
    for (const { message } of warned) expect(message).toContain("scripts/check.sh");
  });

  test("a command of the harness's own ends the warning", () => {
    const command = "echo permissionDecision";
    expect(publishFiles(FIVE, hook("Bash", command)).warned).toHaveLength(1);
    expect(
      publishFiles(FIVE, hook("Bash", command, "ap-overrides: { gemini-cli: { command: ./own.sh } }")).warned,
    ).toEqual([]);
  });

  test("words that are no readable script are passed over", () => {
    const command = `cat ./vault ../outside /etc/absent ./binary ./${"x".repeat(400)}`;
    expect(publishFiles(FIVE, { ...hook("Bash", command), binary: new Uint8Array([0xff, 0, 0xfe]) }).warned).toEqual(
      [],
    );
  });
});

describe("an @word in a rule", () => {
  test("warns for Gemini, at its line", () => {
    const { warned } = publishFiles(FIVE, { "vault/rules/java.md": "Style.\nAlways write @Override here.\n" });
    expect(warned).toMatchObject([{ code: "dropped-field", target: "gemini-cli", line: 2, column: 14 }]);
  });

  test.each([
    ["in code", "Write `x @Override` and\n```\n@Test\n```\n"],
    ["in an address", "Write to a@b.example.\n"],
    ["naming a file", "See @./docs/style.md too.\n"],
    ["in a scoped rule, which the model reads itself", note('ap-paths: ["*.java"]', "Write @Override.\n")],
  ])("is fine %s", (_, text) => {
    expect(
      publishFiles(["claude", "gemini-cli"], { "vault/rules/java.md": text, "docs/style.md": "Style.\n" }).warned,
    ).toEqual([]);
  });
});

describe("an OpenCode agent's tools", () => {
  const agent = (tools: string, ...more: string[]): Files => ({
    "vault/agents/a.md": note(["description: d", `ap-tools: [${tools}]`, ...more]),
  });
  const permissionIn = (root: string) => parse(read(root, ".opencode/agents/a.md").split("---\n")[1]!).permission;
  /** The agent's rules once OpenCode has run the plugin on these settings. */
  async function withPlugin(root: string, settings, own = {}) {
    const source = encodeURIComponent(read(root, ".opencode/plugins/ws-agents.js"));
    const { WsAgents } = await import(`data:text/javascript,${source}`);
    const config = { ...settings, agent: { a: { permission: { ...own, ...permissionIn(root) } } } };
    await (await WsAgents()).config(config);
    return config.agent.a.permission;
  }

  test.each([
    [{}, "Bash", { bash: "allow" }],
    [{ permission: { bash: "ask" } }, "Bash, Grep", { bash: "ask", grep: "allow" }],
    [{ permission: "ask" }, "Bash", { bash: "ask" }],
    [{ permission: { "*": "deny", grep: "allow" } }, "Bash, Grep", { bash: "deny", grep: "allow" }],
    [{ permission: { bash: { "rm *": "deny" } } }, "Bash", { bash: { "*": "allow", "rm *": "deny" } }],
    [{ permission: { git_push: "ask" } }, "mcp__git", { "git_*": "allow", git_push: "ask" }],
    [{ tools: { write: false } }, "Edit, Write", { edit: "deny" }],
    [{}, "Read", { read: { "*": "allow", "*.env": "ask", "*.env.*": "ask", "*.env.example": "allow" } }],
  ])("under %j, %s keep the outer rules, in order", async (settings, tools, expected) => {
    const { root } = publishFiles(["opencode"], agent(tools));
    expect(Object.values(permissionIn(root))).not.toContain("allow");
    expect(JSON.stringify(await withPlugin(root, settings))).toBe(JSON.stringify({ "*": "deny", ...expected }));
  });

  test("a person's own rule for that agent holds too", async () => {
    const { root } = publishFiles(["opencode"], agent("Bash"));
    expect(await withPlugin(root, {}, { bash: "ask" })).toEqual({ "*": "deny", bash: "ask" });
  });

  test("an override is the author's word", () => {
    const files = agent("Bash", "ap-overrides: { opencode: { permission: { bash: allow } } }");
    const { root } = publishFiles(["opencode"], { ...files, "opencode.json": '{"permission":{"bash":"ask"}}' });
    expect(permissionIn(root).bash).toBe("allow");
  });

  test("a manual skill stays denied, and the denial goes with its note in one publish", async () => {
    const skill = { "vault/skills/m.md": note(["description: d", "ap-manual: true"]) };
    const { root } = publishFiles(["claude", "opencode"], { ...agent("Skill"), ...skill });
    expect((await withPlugin(root, JSON.parse(read(root, "opencode.json")))).skill).toEqual({
      "*": "allow",
      m: "deny",
    });
    expect(checked(root)).toEqual([]);
    rmSync(join(root, "vault/skills/m.md"));
    published(root);
    expect(existsSync(join(root, "opencode.json"))).toBe(false);
    expect(checked(root)).toEqual([]);
  });
});

test("Codex is not given a server key that only a user's own settings may hold", () => {
  const lines = ["ap-url: https://example.com/mcp", "ap-overrides: { codex: { http_headers_helper_env_vars: [A] } }"];
  expect(codes(tryPublish(repo(["codex"], { "vault/mcp/s.md": note(lines, "") })))).toEqual(["unknown-override-key"]);
});

describe("Copilot", () => {
  test("is said to list a command twice when its name is not its file's", () => {
    const files = { "vault/commands/file.md": note("name: other"), "vault/commands/same.md": note("name: same") };
    expect(publishFiles(["claude", "copilot"], files).warned).toMatchObject([
      { code: "cross-read", target: "copilot", file: "vault/commands/file.md" },
    ]);
  });

  test.each([
    ["agents/a", "description: d", "mcp-servers: { s: { type: local, command: x } }"],
    ["mcp/s", "ap-url: https://example.com/mcp", "oauthScopes: []"],
  ])("is not given a value for which it would reject %s", (path, line, override) => {
    const root = repo(["copilot"], {
      [`vault/${path}.md`]: note([line, `ap-overrides: { copilot: { ${override} } }`]),
    });
    expect(codes(tryPublish(root))).toEqual(["bad-override-value"]);
  });

  test("import keeps such a value in the note, and says so", () => {
    const root = repo(["copilot"], {
      ".github/agents/a.agent.md": note(["description: d", "mcp-servers: { s: { command: x } }"]),
    });
    expect(imported(root).diagnostics.some(({ message }) => message.includes("mcp-servers"))).toBe(true);
    expect(read(root, "vault/agents/a.md")).toContain("mcp-servers");
  });
});
