import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { git, read, readTree, scratch, writeFiles } from "../../../../test-support/scratch.js";
import { checked, codes, imported, note, published, repo, tryPublish } from "../../../../test-support/workspace.js";

const SETTINGS = ".claude/settings.json";
const hooks = (event, matcher, ...entries) =>
  JSON.stringify({ hooks: { [event]: [{ matcher, hooks: entries.map((entry) => ({ type: "command", ...entry })) }] } });
const servers = (map) => JSON.stringify({ mcpServers: map });
const agent = (...lines) => note(["name: a", "description: d", ...lines]);

function moveIn(files, root = scratch()) {
  writeFiles(root, files);
  const result = imported(root);
  published(root);
  expect(checked(root)).toEqual([]);
  return { root, result };
}

describe("an import and a publish leave these as they were", () => {
  it.each([
    [
      "hooks that differ in a condition",
      {
        "ws.yaml": "targets: [claude, codex]\n",
        [SETTINGS]: hooks(
          "PreToolUse",
          "Bash",
          { command: "x", if: "Bash(rm *)" },
          { command: "x", if: "Bash(git *)" },
        ),
      },
    ],
    [
      "hooks that differ in arguments",
      {
        "ws.yaml": "targets: [claude, codex]\n",
        [SETTINGS]: hooks("Stop", undefined, { command: "node", args: ["a"] }, { command: "node", args: ["b"] }),
      },
    ],
    [
      "hooks that differ in a timeout",
      { [SETTINGS]: hooks("SessionEnd", undefined, { command: "x", timeout: 1 }, { command: "x", timeout: 2 }) },
    ],
    [
      "variants of one hook",
      {
        [SETTINGS]: hooks("PostToolUse", "Edit|Write", { command: "fmt" }),
        ".gemini/settings.json": hooks("AfterTool", "write_file", { command: "fmt" }),
      },
    ],
    [
      "servers that differ in case",
      { ".mcp.json": servers({ db: { command: "x" }, DB: { command: "x", env: { A: "b" } } }) },
    ],
    [
      "values that are not text",
      {
        ".mcp.json": servers({ a: { command: "a", env: { X: null, Y: "y" } }, b: { command: "b", args: [{}] } }),
        ".codex/config.toml": '[mcp_servers.c]\ncommand = "c"\nenv_vars = [{ name = "Y" }]\n',
      },
    ],
    [
      "a twin with a secret",
      {
        ".mcp.json": servers({ gh: { command: "x" } }),
        ".gemini/settings.json": servers({ gh: { command: "x", env: { TOKEN: "abcdefgh" } } }),
      },
    ],
    ["a twin that does not parse", { ".claude/agents/a.md": agent(), ".gemini/agents/a.md": "---\nname: [\n---\n" }],
    ["files that import each other", { "CLAUDE.md": "Shared\n", "GEMINI.md": "@CLAUDE.md\n\nExtra\n" }],
    [
      "a rule that is imported",
      { "CLAUDE.md": "Follow @.claude/rules/style.md\n", ".claude/rules/style.md": "Style\n" },
    ],
    ["names that flatten alike", { ".claude/commands/git/sync.md": "One\n", ".claude/commands/git-sync.md": "Two\n" }],
    ["a prompt file with an agent", { ".github/prompts/p.prompt.md": note("agent: ask") }],
  ])("%s", (_name, files) => expect(readTree(moveIn(files).root)).toMatchObject(files));
});

describe("no harness gets more than it had, unannounced", () => {
  it("takes the strictest of differing limits", () => {
    const { root, result } = moveIn({
      ".claude/agents/a.md": agent("tools: Read, Bash"),
      ".gemini/agents/a.md": agent("tools: [read_file]"),
    });
    expect(codes(result)).toEqual(["import-conflict"]);
    expect(read(root, ".github/agents/a.agent.md")).toContain("tools: [read]\n");
    expect(read(root, ".claude/agents/a.md")).toContain("tools: Read, Bash\n");
  });

  it("warns when an imported override outlives a narrowed limit", () => {
    const { root } = moveIn({
      "ws.yaml": "targets: [copilot]",
      ".github/agents/a.agent.md": agent("tools: [read, runCommands]"),
    });
    expect(codes(published(root))).toEqual([]);
    writeFiles(root, { "vault/agents/a.md": read(root, "vault/agents/a.md").replace("[Read, Bash]", "[Read]") });
    expect(published(root).diagnostics).toMatchObject([
      { code: "widening-override", message: expect.stringContaining("Bash") },
    ]);
  });

  it.each([
    { ".opencode/agents/a.md": agent("permission: { bash: ask }") },
    { ".opencode/agents/a.md": agent(), "opencode.json": '{"agent":{"a":{"permission":{"bash":"deny"}}}}' },
    { ".claude/agents/a.md": agent("hooks: { PreToolUse: [] }") },
  ])("keeps to one harness what only that can hold back (%#)", (files) => {
    const { root } = moveIn(files);
    expect(read(root, "vault/agents/a.md")).toMatch(/^ap-targets: \[(opencode|claude)\]$/m);
    expect(Object.keys(readTree(root)).filter((path) => /^\.(codex|gemini)\/agents/.test(path))).toEqual([]);
  });

  it("does not pass a pre-approval on", () => {
    const { root } = moveIn({
      ".claude/skills/a/SKILL.md": agent("allowed-tools: Bash"),
      ".github/skills/a/SKILL.md": agent(),
    });
    expect(read(root, ".github/skills/a/SKILL.md")).not.toContain("Bash");
  });

  it("keeps an SSE server to the harness that knows it is one", () => {
    expect(
      existsSync(
        join(moveIn({ ".mcp.json": servers({ s: { type: "sse", url: "https://example.com" } }) }).root, ".codex"),
      ),
    ).toBe(false);
  });

  it("leaves a hook with a secret, and keeps a skill's ignored file out of git", () => {
    const root = scratch({ ".gitignore": ".env\n" });
    git(root, "init");
    const files = {
      ".claude/skills/a/SKILL.md": agent(),
      ".claude/skills/a/.env": "A=b",
      [SETTINGS]: hooks("Stop", undefined, { command: 'curl -H "Authorization: Bearer abcdef123456"' }),
    };
    expect(codes(moveIn(files, root).result)).toEqual(["literal-secret"]);
    expect(read(root, "vault/skills/a/.env")).toBe("A=b");
    expect(git(root, "ls-files", "--others", "--exclude-standard")).not.toMatch(/\.env|hooks/);
  });

  it("shows no secret in a diff", () => {
    const root = repo(["claude"], {
      ".mcp.json": servers({ gh: { command: "x", env: { TOKEN: "hunter2" } } }),
      "vault/mcp/gh.md": note("ap-command: x"),
    });
    expect(tryPublish(root).diagnostics[0].diff).toMatch(/TOKEN.*\(secret\)/);
  });
});

describe("later imports", () => {
  const copies = (root) => read(root, "AGENTS.md").split("WORD").length - 1;

  it("know text that is already a rule, and give new text a name", () => {
    const { root } = moveIn({ "CLAUDE.md": "WORD\n" });
    moveIn({ "CLAUDE.md": "WORD\n" }, root);
    moveIn({ "AGENTS.md": `${read(root, "AGENTS.md")}\nMore\n` }, root);
    expect([copies(root), read(root, "vault/rules/instructions-2.md")]).toEqual([1, "More\n"]);
  });

  it("take edited text once its first note is deleted", () => {
    const root = scratch({ "AGENTS.md": "Old\n" });
    imported(root);
    rmSync(join(root, "vault/rules/instructions.md"));
    writeFiles(root, { "AGENTS.md": "WORD\n" });
    imported(root);
    published(root, { only: ["claude"] });
    expect(copies(root)).toBe(1);
  });

  it("do not adopt a file whose key the note overrides otherwise", () => {
    const root = repo(["claude"], {
      "vault/agents/a.md": agent("ap-overrides: { claude: { model: haiku } }"),
      ".claude/agents/a.md": agent("model: opus"),
    });
    expect(codes(imported(root))).toEqual(["import-conflict"]);
  });
});

it("takes a linked skills folder for one harness's", () => {
  const root = scratch({ ".agents/skills/a/SKILL.md": agent("model: opus") });
  mkdirSync(join(root, ".claude"));
  symlinkSync("../.agents/skills", join(root, ".claude/skills"));
  expect(codes(moveIn({}, root).result)).toEqual([]);
  expect(read(root, ".agents/skills/a/SKILL.md")).toContain("model: opus");
});

it.each([
  ["beside a skill that is linked", true],
  ["alone", false],
])("an edit of the note reaches a skill of the shared folder, %s, and makes no twin of it", (_case, isLinked) => {
  const skill = (name) => note([`name: ${name}`, "description: d"], "OLD");
  const root = scratch({ ".agents/skills/a/SKILL.md": skill("a"), ".agents/skills/b/SKILL.md": skill("b") });
  if (isLinked) {
    mkdirSync(join(root, ".claude/skills"), { recursive: true });
    symlinkSync("../../.agents/skills/a", join(root, ".claude/skills/a"));
  }
  expect(codes(moveIn({}, root).result)).toEqual([]);
  writeFiles(root, { "vault/skills/b.md": read(root, "vault/skills/b.md").replace("OLD", "NEW") });
  published(root);
  const copies = Object.entries(readTree(root)).filter(([path]) => /^\.\w+\/skills\/b\//.test(path));
  expect(Object.fromEntries(copies)).toEqual({
    ".agents/skills/b/SKILL.md": expect.stringContaining("NEW"),
    ".claude/skills/b/SKILL.md": expect.stringContaining("NEW"),
  });
});

it("backs up the settings that it adopts entries from", () => {
  const settings = hooks("Stop", "", { command: "x" });
  const { root, result } = moveIn({ [SETTINGS]: settings });
  expect(read(root, `${result.backup}/_${SETTINGS}.bak`)).toBe(settings);
});

it("names what a lost manifest has left behind", () => {
  const root = repo(["codex"], {
    "vault/rules/r.md": "Rule",
    "vault/hooks/h.md": note(["ap-event: Stop", "ap-protocol: native", "ap-command: h"]),
  });
  published(root);
  for (const path of [".ws/published.json", "vault/rules/r.md"]) rmSync(join(root, path));
  writeFiles(root, {
    "vault/hooks/h.md": note(["ap-event: Stop", "ap-protocol: native", "ap-command: h", "ap-timeout: 5"]),
  });
  expect(codes(published(root))).toEqual(["unowned-output", "unowned-output"]);
});

describe("agents and commands inside settings", () => {
  it.each([
    ["opencode.json", JSON.stringify({ agent: { build: { model: "m" } } }), "build"],
    [".opencode/opencode.jsonc", '// Mine\n{ "command": { "t": { "template": "Use {env:KEY}." } } }', "t"],
    [".codex/config.toml", '[agents]\nmax_threads = 2\n[agents.scout]\nconfig_file = "gone.toml"\n', "scout"],
  ])("that have no text of their own are named, and stay in %s", (file, text, name) => {
    const { root, result } = moveIn({ [file]: text });
    expect(result.diagnostics).toMatchObject([
      { code: "not-imported", file, message: expect.stringContaining(`"${name}"`) },
    ]);
    expect(read(root, file)).toBe(text);
  });

  it("are not replaced by another harness's agent of the same name", () => {
    const settings = JSON.stringify({ agent: { a: { prompt: "Mine.", permission: { bash: "deny" } } } });
    const { root } = moveIn({ "opencode.json": settings, ".claude/agents/a.md": agent() });
    expect([".opencode", ".gemini"].map((folder) => existsSync(join(root, folder, "agents/a.md")))).toEqual([
      false,
      true,
    ]);
  });
});
