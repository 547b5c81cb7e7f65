import { execFileSync } from "node:child_process";
import { symlinkSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { read, scratch, writeFiles } from "../../../../test-support/scratch.js";
import { accepted, workspace } from "../../test/workspace.js";
import { listRoots, readersOf } from "../index.js";

const words = (text: string) => text.trim().split(/\s+/);
const filesAt = (paths: string[]) => Object.fromEntries(paths.map((path) => [path, "x"]));

test("finds the roots of every harness, and nothing else", () => {
  const roots = words(`
    CLAUDE.md CLAUDE.local.md a/b/AGENTS.md a/claude.md AGENTS.override.md a/GEMINI.md CONTEXT.md .goosehints .mcp.json
    .claude/skills/s/SKILL.md .claude/skills/s/vendor/run.py .claude/skills/node_modules/SKILL.md pkg/.claude/rules/r.md
    .claude/settings.local.json .claude-plugin/plugin.json .codex/config.toml .codex/rules/a.rules .gemini/commands/a/b.toml
    .opencode/plugins/ws-hooks.js .opencode/agent/a.md opencode.jsonc .github/hooks/ws.json .vscode/mcp.json
    .agents/plugins/ws/hooks/hooks.json .cursor/rules/a.mdc .cursorrules .windsurf/rules/a.md .clinerules .roorules-code
    .roo/rules-x/a.md .kiro/steering/a.md .junie/guidelines.md .amazonq/mcp.json .rules .continue/mcpServers/a.yaml
    .aider.conf.yml .amp/plugins/a.ts QWEN.md .ws/rules/a.md ws.yaml vault/rules/a.md vault/skills/s/SKILL.md vault/skills/s/a.bin`);
  const others = words(`
    README.md .env src/a.ts node_modules/p/AGENTS.md vendor/p/CLAUDE.md .claude/agent-memory/a/AGENTS.md .claude/init-complete
    .claude/skills/s/node_modules/a.js .claude/skills/s/.DS_Store .github/workflows/ci.yml .opencode/.gitignore
    .ws/backups/1/CLAUDE.md .claude/worktrees/w/CLAUDE.md vault/.obsidian/workspace.json vault/.trash/a.md vault/picture.png`);
  expect(workspace(filesAt([...roots, ...others])).paths()).toEqual(roots.sort());
});

test("names who reads a path", () => {
  expect(readersOf(".codex/skills/a/SKILL.md")).toEqual(["codex", "cursor"]);
  expect(readersOf(".claude/settings.json")).toEqual(["claude", "copilot", "cursor"]);
  expect(readersOf(".ws/rules/a.md")).toEqual(expect.arrayContaining(["codex", "opencode", "goose"]));
  expect(readersOf("src/agents.ts")).toEqual([]);
});

test("follows imports, but not in code or out of the project", () => {
  const project = workspace({
    "CLAUDE.md": "See @docs/a.md, and @my\\ file.txt\n`@span.md`\n```\n@block.md\n```\nme@mail.md @../out.md @src",
    "docs/a.md": "@b.md @../CLAUDE.md",
    ...filesAt(["docs/b.md", "my file.txt", "span.md", "block.md", "mail.md", "src/a.ts"]),
  });
  expect(project.paths()).toEqual(["CLAUDE.md", "docs/a.md", "docs/b.md", "my file.txt"]);
  expect(listRoots(project.review())[2]).toMatchObject({
    via: ["docs/a.md"],
    readers: expect.arrayContaining(["claude"]),
  });
});

test("follows what configs name", () => {
  const named = words(
    "p/base.txt x/TEAM.md x/NOTES.md guides/a.md more/s/SKILL.md prompt.md bin/guard.sh bin/plain mcp/server.js style.md skills/a/SKILL.md",
  );
  const configs = {
    ".codex/config.toml": 'model_instructions_file = "../p/base.txt"\nproject_doc_fallback_filenames = ["TEAM.md"]',
    ".gemini/settings.json": '{ // note\n "context": { "fileName": ["NOTES.md"], }, }',
    "opencode.json": JSON.stringify({
      instructions: ["guides/*.md", "/**"],
      skills: { paths: ["more"] },
      agent: { a: { prompt: "{file:./prompt.md}" } },
    }),
    ".claude/settings.json": JSON.stringify({
      hooks: { Stop: [{ hooks: [{ command: '"$CLAUDE_PROJECT_DIR"/bin/guard.sh && ./bin/plain data.csv' }] }] },
    }),
    ".mcp.json": JSON.stringify({ mcpServers: { a: { command: "node", args: ["mcp/server.js"] } } }),
    ".aider.conf.yml": "read: [style.md]",
    ".claude-plugin/plugin.json": "{}",
    "deploy.yaml": "title: t\ndescription: d\nprompt: p",
  };
  const project = workspace({ ...configs, ...filesAt([...named, "data.csv", "guides/b.txt", "other.yaml"]) });
  expect(project.paths()).toEqual([...named, ...Object.keys(configs)].sort());
});

test("a file that is no longer imported is not reported as removed", () => {
  const project = accepted({ "CLAUDE.md": "@a.md", "a.md": "1" });
  project.write({ "CLAUDE.md": "none" });
  expect(project.changes()).toEqual(["'CLAUDE.md': content changed"]);
});

test("include and exclude adjust the set", () => {
  const settings = { include: ["README.md", "node_modules/p/*.md", "docs/"], exclude: ["fixtures", "!x", "ws.yaml"] };
  const files = ["README.md", "docs/a/b.txt", "node_modules/p/AGENTS.md", "ws.yaml"];
  expect(workspace(filesAt([...files, "fixtures/a/CLAUDE.md"]), { settings }).paths()).toEqual(files);
});

test("sees a link's target, and the content behind it", () => {
  const project = workspace({ "one.txt": "1", "two.txt": "1", "shared/skills/s/SKILL.md": "1" });
  symlinkSync("one.txt", join(project.root, "CLAUDE.md"));
  symlinkSync("shared", join(project.root, ".claude"));
  symlinkSync("..", join(project.root, "shared/skills/s/loop"));
  project.accept();
  project.write({ "one.txt": "2", "shared/settings.json": "{}" });
  expect(project.changes()).toEqual(["'.claude/settings.json': added", "'CLAUDE.md': content changed"]);
  project.remove("CLAUDE.md");
  symlinkSync("two.txt", join(project.root, "CLAUDE.md"));
  expect(project.changes()).toContain("'CLAUDE.md': symbolic link changed");
});

test("content outside the project is watched, but not committed", () => {
  const outside = scratch({ "a.md": "1" });
  const project = workspace({});
  symlinkSync(join(outside, "a.md"), join(project.root, "CLAUDE.md"));
  project.accept();
  expect(JSON.parse(read(project.root, ".ws/prompt-roots.json")).roots["CLAUDE.md"].hash).toBe("dangling");
  expect(read(project.root, ".ws/prompt-roots.json")).not.toContain(outside);
  writeFiles(outside, { "a.md": "2" });
  expect(project.changes()).toEqual(["'CLAUDE.md': content changed"]);
});

test("a FIFO, a huge file and a deeply nested config are reported without trouble", () => {
  const project = accepted({ "CLAUDE.md": "1", "GEMINI.md": "" });
  project.remove("CLAUDE.md");
  execFileSync("mkfifo", [join(project.root, "CLAUDE.md")]);
  symlinkSync("CLAUDE.md", join(project.root, "AGENTS.md"));
  truncateSync(join(project.root, "GEMINI.md"), 17 * 1024 * 1024);
  project.write({ ".mcp.json": `{"a":${"[".repeat(100_000)}${"]".repeat(100_000)}}` });
  expect(project.review().findings.map(({ path }) => path)).toEqual([
    ".mcp.json",
    "AGENTS.md",
    "CLAUDE.md",
    "GEMINI.md",
  ]);
});

test("uses bytes that the caller has already read", () => {
  const project = accepted({ "CLAUDE.md": "1" });
  project.options.readFile = () => Buffer.from("2");
  expect(project.changes()).toEqual(["'CLAUDE.md': content changed"]);
});

test.each([
  [".goose/recipes/a.yaml", () => `${"[".repeat(900_000)}cmd:`],
  [".mcp.json", () => `{"a":"${"x".repeat(12_000_000)}"}`],
])("an outsized %s is reported, and can be accepted", (path, text) => {
  const project = accepted({ [path]: "" });
  project.write({ [path]: text() });
  expect(project.accept().accepted).toMatchObject([{ path }]);
});
