import { chmodSync, existsSync, lstatSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { parseNote } from "@ws/overrides-render";
import { loadWorkspace } from "@ws/workspace";
import { parse as parseToml } from "smol-toml";
import { describe, expect, it } from "vitest";
import { read, readTree, scratch, writeFiles } from "../../../../test-support/scratch.js";
import { ALL, FIVE, checked, codes, imported, note, published, repo } from "../../../../test-support/workspace.js";
import { planImport } from "../index.js";

const noteAt = (root, path) => parseNote(read(root, path), { path }).note;
const json = (root, path) => JSON.parse(read(root, path));

/** Imports and publishes; the workspace must then be settled, so that a second import changes nothing. */
function moveIn(files) {
  const root = scratch(files);
  const result = imported(root);
  published(root);
  expect(checked(root)).toEqual([]);
  const before = readTree(root);
  expect(imported(root).notes).toEqual([]);
  expect(readTree(root)).toEqual(before);
  return { root, result };
}

describe("documents", () => {
  it("splits a Claude agent into canonical fields, overrides and the rest", () => {
    const source = note([
      "name: Code Reviewer # shown",
      "description: Reviews",
      "tools: Read, Bash",
      "color: red",
      "allowed-tools: Read",
      "team: core",
    ]);
    const { root, result } = moveIn({ ".claude/agents/Review.md": source });
    expect(read(root, "ws.yaml")).toBe(
      `# yaml-language-server: $schema=./.ws/ws.schema\ntargets: [${FIVE.join(", ")}]\n`,
    );
    expect(noteAt(root, "vault/agents/Review.md").frontmatter).toEqual({
      name: "code-reviewer",
      description: "Reviews",
      "ap-tools": ["Read", "Bash"],
      "ap-overrides": { claude: { name: "Code Reviewer", color: "red" } },
      "ap-native": { claude: { "allowed-tools": "Read", team: "core" } },
    });
    expect(read(root, "vault/agents/Review.md")).toContain("# shown");
    expect(codes(result)).toEqual(["unshared-restriction"]);
    expect(read(root, `${result.backup}/_.claude/agents/Review.md.bak`)).toBe(source);
    expect(read(root, ".gemini/agents/Review.md")).toBe(
      note(["name: code-reviewer", "description: Reviews", "tools: [read_file, run_shell_command]"]),
    );
  });

  it("takes a command without frontmatter, a loose hint, and a skill with its files", () => {
    const root = scratch({
      ".claude/commands/git/sync.md": "Sync $ARGUMENTS\n",
      ".claude/commands/hint.md": note("argument-hint: [a] [b]"),
      ".claude/skills/s/SKILL.md": note(["description: d", "disable-model-invocation: true"]),
      ".claude/skills/s/run.sh": "x\r\n",
    });
    chmodSync(join(root, ".claude/skills/s/run.sh"), 0o755);
    imported(root);
    published(root);
    expect(read(root, ".claude/commands/git/sync.md")).toBe("Sync $ARGUMENTS\n");
    expect(noteAt(root, "vault/commands/hint.md").fields["argument-hint"]).toBe("[a] [b]");
    expect(noteAt(root, "vault/skills/s/SKILL.md").fields.manual).toBe(true);
    expect([read(root, "vault/skills/s/run.sh"), statSync(join(root, "vault/skills/s/run.sh")).mode & 0o100]).toEqual([
      "x\r\n",
      0o100,
    ]);
  });

  it.each([
    [
      ".github/agents/a.agent.md",
      note(["description: d", "tools: [read, search, github/*, read/problems]"]),
      "tools: Read, Grep, Glob, mcp__github",
    ],
    [".github/agents/a.agent.md", note(["description: d", "tools: [unheard-of]"]), "tools: []"],
    [".gemini/agents/a.md", note(["name: a", "description: d", "tools: [read_file, list_directory]"]), "tools: Read"],
    [".opencode/agent/a.md", note(["description: d", 'permission: { "*": deny, read: allow }']), "tools: Read"],
    [
      ".opencode/agents/a.md",
      note(["description: d", 'permission: { bash: { "*": deny, "git *": allow } }', "tools: { write: false }"]),
      "disallowedTools: Edit, Write, Bash",
    ],
    [
      ".codex/agents/a.toml",
      'name = "a"\ndescription = "d"\nsandbox_mode = "read-only"\ndeveloper_instructions = "Body"',
      "disallowedTools: Edit, Write, NotebookEdit",
    ],
    [".cursor/agents/a.md", note(["description: d", "readonly: true"]), "disallowedTools: Edit, Write, NotebookEdit"],
  ])("keeps %s restricted on Claude (%#)", (path, text, limit) => {
    const { root } = moveIn({ [path]: text });
    expect(read(root, ".claude/agents/a.md")).toContain(`\n${limit}\n`);
    expect(existsSync(join(root, path.replace("/agent/", "/agents/")))).toBe(true);
  });

  it.each([
    [".gemini/commands/c.toml", 'prompt = "Fix {{args}} after !{git diff}"', "Fix $ARGUMENTS after !`git diff`"],
    [".gemini/commands/c.toml", 'prompt = "See @{README.md}"', "See @{README.md}"],
    [".opencode/commands/c.md", "From $1 to $2 !`ls`", "From $0 to $1 !`ls`"],
    [".goose/recipes/c.yaml", "title: C\ndescription: d\nprompt: Go", "Go"],
  ])("translates the placeholders of %s back (%#)", (path, text, body) => {
    const { root } = moveIn({ [path]: text });
    expect(noteAt(root, "vault/commands/c.md").body).toBe(body);
    if (path.endsWith(".toml")) expect(parseToml(read(root, path))).toEqual(parseToml(text));
    else expect(read(root, path)).toContain(text);
  });

  it("makes one note of the same item, and reports one that differs", () => {
    const { root, result } = moveIn({
      ".claude/agents/a.md": note(["name: a", "description: d", "model: opus"]),
      ".opencode/agents/a.md": note(["description: other", "model: x/y", "mode: subagent"], "\nBody.\n\n"),
      ".github/agents/a.agent.md": note("description: d", "Different.\n"),
    });
    expect(noteAt(root, "vault/agents/a.md")).toMatchObject({
      overrides: { claude: { model: "opus" }, opencode: { description: "other", model: "x/y" } },
      targets: ["claude", "codex", "gemini-cli", "opencode"],
    });
    expect(result.diagnostics).toMatchObject([{ code: "import-conflict", file: ".github/agents/a.agent.md" }]);
    expect(read(root, ".github/agents/a.agent.md")).toContain("Different.");
  });

  it("names a bad file and imports the rest", () => {
    const { result } = moveIn({
      ".claude/agents/bad.md": "---\nname: [\n---\n",
      ".claude/agents/README.md": "About",
      ".claude/commands/good.md": "Go",
      ".gemini/settings.json": "{",
    });
    expect(result.diagnostics.map(({ code, file }) => [code, file])).toEqual([
      ["not-imported", ".claude/agents/README.md"],
      ["invalid-yaml", ".claude/agents/bad.md"],
      ["invalid-json", ".gemini/settings.json"],
    ]);
    expect(result.notes.map(({ path }) => path)).toEqual(["vault/commands/good.md"]);
  });

  it("adopts a file for a note that exists, and never overwrites the note", () => {
    const mine = note("description: d # mine");
    const root = repo(["claude"], {
      "vault/agents/a.md": mine,
      "vault/agents/b.md": mine,
      "vault/agents/c.md": "---\n",
    });
    for (const [id, body] of Object.entries({ a: "Body.\n", b: "Other", c: "Other" }))
      writeFiles(root, { [`.claude/agents/${id}.md`]: note([`name: ${id}`, "description: d", "model: opus"], body) });
    expect(codes(imported(root))).toEqual(["import-conflict", "not-imported"]);
    expect(noteAt(root, "vault/agents/a.md").overrides).toEqual({ claude: { model: "opus" } });
    expect([read(root, "vault/agents/b.md"), read(root, "vault/agents/c.md")]).toEqual([mine, "---\n"]);
  });

  it("leaves the files of a target that is off to their owner", () => {
    const root = repo(["codex"], { ".claude/commands/c.md": "Go" });
    expect(codes(imported(root))).toEqual(["not-adopted"]);
    published(root);
    expect(read(root, ".claude/commands/c.md")).toBe("Go");
  });

  it("writes nothing while planning", () => {
    const root = scratch({ ".claude/commands/c.md": "Go" });
    expect(planImport(loadWorkspace(root)).notes).toHaveLength(1);
    expect(Object.keys(readTree(root))).toEqual([".claude/commands/c.md"]);
  });
});

describe("rules", () => {
  const holders = (root, word) =>
    Object.entries(readTree(root))
      .filter(([path, text]) => !/^(vault|\.ws\/backups)\//.test(path) && text.includes(word))
      .map(([path, text]) => [path, text.split(word).length - 1]);

  it.each([
    [{ "AGENTS.md": "WORD\n" }],
    [{ "CLAUDE.md": "WORD\r\n" }],
    [{ "CLAUDE.md": "WORD\n", "GEMINI.md": "WORD", ".github/copilot-instructions.md": "WORD\n" }],
    [{ "AGENTS.md": "WORD\n", "CLAUDE.md": "@AGENTS.md\n" }],
    [{ ".claude/rules/r.md": "WORD\n" }],
    [{ ".github/instructions/r.instructions.md": note('applyTo: "**"', "WORD\n") }],
    [{ ".cursor/rules/r.mdc": note(["globs:", "alwaysApply: true"], "WORD\n") }],
  ])("%j ends up once for each harness", (files) =>
    expect(holders(moveIn(files).root, "WORD")).toEqual([
      [".claude/CLAUDE.md", 1],
      ["AGENTS.md", 1],
    ]),
  );

  it("keeps a link to AGENTS.md", () => {
    const root = scratch({ "AGENTS.md": "WORD\n" });
    symlinkSync("AGENTS.md", join(root, "CLAUDE.md"));
    expect(imported(root).notes).toHaveLength(1);
    published(root);
    expect([lstatSync(join(root, "CLAUDE.md")).isSymbolicLink(), holders(root, "WORD")]).toEqual([
      true,
      [["AGENTS.md", 1]],
    ]);
  });

  it("keeps differing instruction files to their readers, and says so", () => {
    const { root, result } = moveIn({ "AGENTS.md": "ALL\n", "CLAUDE.md": "@AGENTS.md\n\nONE\n" });
    expect(codes(result)).toEqual(["import-conflict"]);
    expect(noteAt(root, "vault/rules/claude-instructions.md")).toMatchObject({
      body: "ONE\n",
      targets: ["claude", "opencode", "copilot"],
    });
    expect(read(root, "AGENTS.md")).not.toContain("ONE");
  });

  it("stops when imported text is edited before the publish", () => {
    const root = scratch({ "CLAUDE.md": "WORD\n" });
    imported(root);
    writeFiles(root, { "CLAUDE.md": "WORD\nmore\n" });
    expect(checked(root)).toContain("edited-output");
  });

  it.each([
    [".github/instructions/r.instructions.md", "applyTo: ['*']", ["*"]],
    [".github/instructions/r.instructions.md", "applyTo: '**/*.{a,b}, docs/*'", ["**/*.{a,b}", "docs/*"]],
    [".cursor/rules/r.mdc", "globs: *.ts,*.tsx\nalwaysApply: false", ["*.ts", "*.tsx"]],
  ])("reads the scope of %s: %s", (path, line, paths) => {
    expect(noteAt(moveIn({ [path]: note(line) }).root, "vault/rules/r.md")).toMatchObject({
      fields: { paths },
      overrides: {},
    });
  });

  it("keeps a rule that applies on request from loading everywhere", () => {
    expect(holders(moveIn({ ".cursor/rules/r.mdc": note("description: d", "WORD") }).root, "WORD")).toEqual([
      [".cursor/rules/r.mdc", 1],
    ]);
  });
});

describe("hooks and servers", () => {
  const entry = (command, more) => ({ type: "command", command, ...more });

  it("joins the same hook from two harnesses, and leaves their files as they were", () => {
    const files = {
      ".claude/settings.json": JSON.stringify({
        model: "m",
        hooks: {
          PreToolUse: [
            { matcher: "Bash", hooks: [entry("./guard.sh", { timeout: 30 }), { type: "prompt", prompt: "Safe?" }] },
          ],
        },
      }),
      ".gemini/settings.json": `// mine\n${JSON.stringify({ hooks: { BeforeTool: [{ matcher: "run_shell_command", hooks: [entry("./guard.sh", { timeout: 30000, name: "g" })] }] } })}`,
      "guard.sh": "",
    };
    const { root, result } = moveIn(files);
    expect(result.notes).toHaveLength(2);
    expect(noteAt(root, "vault/hooks/pre-tool-use-guard.md")).toMatchObject({
      fields: { matcher: "Bash", timeout: 30 },
      overrides: { "gemini-cli": { name: "g" } },
      targets: undefined,
    });
    expect(readTree(root)).toMatchObject(files);
  });

  it("moves a Copilot hook into ws's file under its own event name", () => {
    const { root } = moveIn({
      ".github/hooks/mine.json": JSON.stringify({
        version: 1,
        hooks: { preToolUse: [{ type: "command", bash: "./x.sh", matcher: "bash", timeoutSec: 5 }] },
      }),
    });
    expect(json(root, ".github/hooks/ws.json").hooks.preToolUse).toMatchObject([
      { bash: "./x.sh", matcher: "bash", timeoutSec: 5 },
    ]);
    expect(existsSync(join(root, ".github/hooks/mine.json"))).toBe(false);
    expect(json(root, ".claude/settings.json").hooks.PreToolUse[0].matcher).toBe("Bash");
  });

  it("joins the same server from every harness", () => {
    const files = {
      ".mcp.json": '{"mcpServers":{"db":{"command":"npx","args":["db"],"env":{"T":"${T}"}}}}',
      ".codex/config.toml":
        '# mine\n[mcp_servers.db]\ncommand = "npx"\nargs = ["db"]\nenv_vars = ["T"]\nstartup_timeout_sec = 20\n',
      "opencode.json": '{"mcp":{"db":{"type":"local","command":["npx","db"],"environment":{"T":"{env:T}"}}}}',
      ".cursor/mcp.json": '{"mcpServers":{"db":{"command":"npx","args":["db"],"env":{"T":"${env:T}"}}}}',
    };
    const { root } = moveIn(files);
    expect(noteAt(root, "vault/mcp/db.md").frontmatter).toEqual({
      "ap-command": "npx",
      "ap-args": ["db"],
      "ap-env": { T: "${T}" },
      "ap-overrides": { codex: { startup_timeout_sec: 20 } },
    });
    expect(readTree(root)).toMatchObject(files);
  });

  it("carries an entry's comments into the note, and may then rewrite the entry", () => {
    const { root } = moveIn({ ".codex/config.toml": '[mcp_servers.db]\ncommand = "db" # ask Ops\n' });
    expect(read(root, "vault/mcp/db.md")).toBe("---\nap-command: db\n# ask Ops\n---\n");
    writeFiles(root, { "vault/mcp/db.md": note("ap-command: db2") });
    expect(published(root).ok).toBe(true);
  });

  it("does not take an argument for a missing command", () => {
    expect(codes(imported(scratch({ ".mcp.json": '{"mcpServers":{"db":{"args":["x"]}}}' })))).toEqual(["not-imported"]);
  });

  it("keeps a server with a tool limit to its harness", () => {
    const { root } = moveIn({
      ".gemini/settings.json": '{"mcpServers":{"db":{"command":"db","includeTools":["read"]}}}',
    });
    expect(noteAt(root, "vault/mcp/db.md").targets).toEqual(["gemini-cli"]);
  });

  it.each([
    { command: "x", env: { API_KEY: "hunter2hunter2" } },
    { command: "x", env: { API_KEY: "${K:-hunter2hunter2}" } },
    { command: "x", args: ["--token", "hunter2hunter2"] },
    { command: "x", args: ["postgres://me:hunter2hunter2@localhost/db"] },
    { type: "http", url: "https://example.com/?api_key=hunter2hunter2" },
    { type: "http", url: "https://example.com", headers: { Authorization: "Bearer hunter2hunter2" } },
  ])("does not copy a literal secret: %j", (server) => {
    const { root, result } = moveIn({ ".mcp.json": JSON.stringify({ mcpServers: { s: server } }) });
    expect(codes(result)).toEqual(["literal-secret"]);
    expect(JSON.stringify(result.diagnostics)).not.toContain("hunter2");
    expect(
      Object.entries(readTree(root))
        .filter(([, text]) => text.includes("hunter2"))
        .map(([path]) => path),
    ).toEqual([".mcp.json"]);
  });
});

it.each(ALL)("what ws publishes for %s imports to notes that publish the same", (target) => {
  const root = repo([target], {
    "vault/skills/s/SKILL.md": note(["description: S", "license: MIT"]),
    "vault/skills/s/ref.md": "ref",
    "vault/agents/a.md": note(["description: A", "ap-tools: [Read, Bash]", `ap-allow-widening: ${target}`]),
    "vault/commands/c.md": note("description: C", "Fix $ARGUMENTS\n"),
    "vault/hooks/h.md": note([
      "ap-event: PreToolUse",
      "ap-matcher: Bash",
      "ap-command: h",
      "ap-timeout: 3",
      "ap-targets: [claude, codex, gemini, copilot, cursor, goose]",
    ]),
    "vault/mcp/m.md": note(["ap-url: https://example.com", "ap-headers:", "  Authorization: Bearer ${T}"]),
  });
  published(root);
  for (const folder of ["vault", ".ws"]) rmSync(join(root, folder), { recursive: true });
  const before = readTree(root);
  const result = imported(root, { from: [target] });
  expect([codes(result), result.notes.length > 0]).toEqual([[], true]);
  published(root);
  expect(readTree(root)).toMatchObject(before);
});
