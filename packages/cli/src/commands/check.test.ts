import { chmodSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { ws, wsJson } from "../../../../test-support/cli.js";
import { cloneOf, commitAll, gitRepo } from "../../../../test-support/git.js";
import { git, read, readTree, scratch, writeFiles, writeLinks } from "../../../../test-support/scratch.js";
import { note } from "../../../../test-support/workspace.js";

const SETTINGS = ".claude/settings.json";
const json = (value) => `${JSON.stringify(value, undefined, 2)}\n`;
const skill = (name, more = "", body = "Text.\n") =>
  note([`name: ${name}`, `description: About ${name}.`, more].filter(Boolean), body);
const guard = (command, matcher = "Bash") => ({ PreToolUse: [{ matcher, hooks: [{ type: "command", command }] }] });
const deny = { permissions: { deny: ["Bash(rm *)"] } };
const found = (root, ...args) =>
  wsJson(root, ["check", ...args]).diagnostics.filter(({ severity }) => severity !== "info");
const brief = (root, ...args) =>
  found(root, ...args).map(({ severity, code, file, line }) => `${severity} ${code} ${file}${line ? `:${line}` : ""}`);

describe("what a harness rejects", () => {
  it("names the line, what is lost and the fix, and counts none of it", () => {
    const root = gitRepo({ [SETTINGS]: json({ includeCoAuthoredBy: "false", ...deny, hooks: guard("true") }) });
    const before = readTree(root);
    expect(found(root)).toMatchObject([
      {
        code: "rejected-config",
        line: 2,
        target: "claude",
        message:
          "Claude Code ignores this whole file, so 1 deny rule and 1 hook are off. Correct it: includeCoAuthoredBy must be true or false.",
      },
    ]);
    expect(ws(root, ["check"]).status).toBe(1);
    expect(wsJson(root, ["loads", "claude"])).toMatchObject({
      status: 0,
      loads: [],
      permissions: [{ enforcement: "not enforced" }],
    });
    expect(readTree(root)).toEqual(before);
  });

  it.each([
    [SETTINGS, '{\n  // Ours\n  "model": "opus"\n}', 2],
    [SETTINGS, '{\n  "model": "opus",\n}', 2],
    [SETTINGS, json({ hooks: { PreToolUse: [{ type: "command", command: "true" }] } }), 4],
    [".mcp.json", json({ mcpServers: { a: { url: "https://example.com" } } }), 3],
    [".codex/config.toml", 'model = "a"\nsandbox_mode = "readonly"\n', 2],
    [".codex/config.toml", '[mcp_servers.a]\ncommand = "a"\n\n[mcp_servers.b]\ncommand = "b"\nargs = "c"\n', 6],
    [".codex/config.toml", 'model = "a"\nmodel = "b"\n', 2],
    [".gemini/settings.json", json({ hooks: guard("true") }), 3],
    ["opencode.json", json({ mcp: { a: { type: "local", command: "a" } } }), 5],
    [".opencode/agents/a.md", note(["description: A", "tools: Read, Grep"]), 3],
    [".github/copilot/settings.json", json({ deniedUrls: "example.com" }), 2],
    ["packages/a/.claude/settings.json", json({ model: 4 }), 2],
  ])("finds a fault in %s (%#)", (path, text, line) => {
    expect(brief(gitRepo({ "CLAUDE.md": path.includes("packages") ? "A\n" : "", [path]: text }))).toContain(
      `error rejected-config ${path}:${line}`,
    );
  });

  it("takes a file as people save it, an unknown key and a fixture for no fault", () => {
    const text = `\ufeff${json({ ...deny, tomorrow: 1 }).replaceAll("\n", "\r\n")}`;
    expect(brief(gitRepo({ [SETTINGS]: text, "test/fixtures/a/.claude/settings.json": "{" }), "--strict")).toEqual([]);
  });

  it("repeats no value", () => {
    const root = gitRepo({
      ".mcp.json": json({ mcpServers: { a: { command: "a", args: "--token hunter2hunter2" } } }),
    });
    expect(JSON.stringify(ws(root, ["check", "--verbose"]))).not.toContain("hunter2");
  });

  it.each([
    ["claude", SETTINGS, json({ model: 4 })],
    ["codex", ".codex/hooks.json", json({ hooks: {}, other: 1 })],
    ["opencode", "opencode.json", json({ share: "sometimes" })],
  ])("refuses to put a guard into a file that %s drops", (target, path, text) => {
    const root = gitRepo({
      "ws.yaml": `targets: [${target}]\n`,
      "vault/permissions/p.md": note('ap-deny: ["Bash(rm *)"]'),
      [path]: text,
    });
    expect(wsJson(root, ["publish"])).toMatchObject({ status: 1, codes: expect.arrayContaining(["dead-guard"]) });
    expect(read(root, path)).toBe(text);
  });
});

describe("guards that cannot guard", () => {
  const withHook = (command, matcher?) => {
    const root = gitRepo({
      [SETTINGS]: json({ hooks: guard(command, matcher) }),
      "run.sh": "exit 2\n",
      "plain.sh": "exit 2\n",
      ".gitignore": "dist/\n",
    });
    chmodSync(join(root, "run.sh"), 0o755);
    return found(root).map(({ severity, code }) => `${severity} ${code}`);
  };

  it.each([
    ['"$CLAUDE_PROJECT_DIR"/gone.sh', ["error dead-guard"]],
    ['uv run "${CLAUDE_PROJECT_DIR}/gone.py"', ["error dead-guard"]],
    ["$CLAUDE_PROJECT_DIR/plain.sh", ["error dead-guard"]],
    ["bash plain.sh", ["warning dead-guard"]],
    ['bash "$CLAUDE_PROJECT_DIR/plain.sh"', []],
    ['cd "$CLAUDE_PROJECT_DIR" && ./run.sh', []],
    ['node "$CLAUDE_PROJECT_DIR/dist/built.js"', []],
    ['[ -x "$CLAUDE_PROJECT_DIR/gone.sh" ] && "$CLAUDE_PROJECT_DIR/gone.sh"', []],
    ["~/bin/mine.sh", []],
  ])("judges %s", (command, expected) => expect(withHook(command)).toEqual(expected));

  it.each([
    ["mcp__db", 1],
    ["mcp__db__.*", 0],
    ["mcp__db__query", 0],
    ["Edit|Write", 0],
    ["Bash(git *)", 1],
  ])("judges the matcher %s", (matcher, count) => expect(withHook("true", matcher)).toHaveLength(count));

  it("names a deny rule that stops nothing, unless another does its job", () => {
    const rules = ["Write(gen/*)", "Edit(/home/sam/x/**)", "Write(lib/*)", "Edit(lib/*)", "Edit(//etc/**)"];
    expect(brief(gitRepo({ [SETTINGS]: json({ permissions: { deny: rules } }) }))).toEqual(
      [4, 5].map((line) => `error dead-guard ${SETTINGS}:${line}`),
    );
  });
});

it("names files in a place where nothing reads them, unless a loaded file names them", () => {
  const misplaced = {
    ".claude/.mcp.json": "{}",
    ".claude/skills/a/b/SKILL.md": skill("b"),
    ".claude/skills/c/skill.md": skill("c"),
    ".claude/skills/flat.md": skill("flat"),
    ".cursor/rules/x.md": "X\n",
  };
  const root = gitRepo({
    ...misplaced,
    "CLAUDE.md": "@.cursor/rules/y.md\n",
    ".cursor/rules/y.md": "Y\n",
    ".claude/skills/README.md": "About\n",
    ".claude/skills/empty/notes.md": "Notes\n",
    ".claude/skills/common/terms.md": "Terms\n",
    ".claude/skills/good/SKILL.md": skill("good", "", "See [terms](../common/terms.md).\n"),
  });
  expect(brief(root).sort()).toEqual(
    [...Object.keys(misplaced), ".claude/skills/empty"].sort().map((path) => `warning misplaced-file ${path}`),
  );
});

describe("dead references", () => {
  function withHistory() {
    const lines = [
      "@docs/gone.md",
      "See [the guide](docs/guide.md).",
      "The parser is in `src/old.ts`.",
      "Use the `deploy` skill.",
      "Not these: `src/never.ts`, `src/kept.ts`, [built](dist/api.md), [one](path/to/file.md), @types/node, the `other` skill.",
      "```\n[in code](nowhere.md)\n```",
    ];
    const root = gitRepo({
      "CLAUDE.md": `${lines.join("\n")}\n`,
      ".gitignore": "dist/\n",
      "src/old.ts": "",
      "src/kept.ts": "",
      ".claude/skills/deploy/SKILL.md": skill("deploy"),
    });
    commitAll(root);
    git(root, "rm", "-rq", "src/old.ts", ".claude/skills/deploy");
    writeLinks(root, { ".claude/skills/linked": "../../.agents/skills/linked" });
    commitAll(root);
    return root;
  }
  const lines = (...numbers) =>
    [".claude/skills/linked", ...numbers.map((line) => `CLAUDE.md:${line}`)].map(
      (place) => `warning dead-reference ${place}`,
    );

  it("are imports, links, and what git once had", () => expect(brief(withHistory())).toEqual(lines(1, 2, 3, 4)));

  it("are only imports and links in a shallow clone", () => {
    const clone = scratch();
    git(clone, "clone", "-q", "--depth=1", `file://${withHistory()}`, ".");
    expect(brief(clone)).toEqual(lines(1, 2));
  });
});

it("shows the lines in which twins differ, and passes over a restyled one", () => {
  const root = gitRepo({
    ".claude/rules/api.md": "Use REST.\n",
    ".cursor/rules/api.mdc": note("alwaysApply: true", "Use GraphQL.\n"),
    ".claude/rules/same.md": "Claude Code must\nbe brief.\n",
    ".cursor/rules/same.mdc": note("alwaysApply: true", "Cursor must be brief.\r\n"),
  });
  expect(found(root)).toMatchObject([
    { code: "drifted-twin", diff: expect.stringContaining("-Use REST.\n+Use GraphQL.") },
  ]);
});

it("says how many descriptions are shown, with a setting that mends it, and names the largest start text", () => {
  const skills = Array.from({ length: 96 }, (_, index) => [
    `.claude/skills/s${index}/SKILL.md`,
    note([`name: s${index}`, `description: ${"word ".repeat(60)}`]),
  ]);
  const root = gitRepo({ ...Object.fromEntries(skills), "CLAUDE.md": "Be brief.\n".repeat(20_000) });
  const [budget, large] = found(root);
  expect(budget.message).toMatch(/shows its model 76 of 96/);
  expect(large).toMatchObject({
    code: "instruction-budget",
    message: expect.stringContaining("CLAUDE.md (195.3 KiB)"),
  });
  writeFiles(root, { [SETTINGS]: `{ ${/"skillListingBudgetFraction": [\d.]+\d/.exec(budget.message)} }` });
  expect(found(root)).toEqual([large]);
});

describe("the report", () => {
  const many = Object.fromEntries(
    Array.from({ length: 60 }, (_, index) => [`.claude/rules/r${index}.md`, `[a](gone-${index}.md)\n`]),
  );

  it("has the worst first, on one screen", () => {
    const { stderr } = ws(gitRepo({ ...many, [SETTINGS]: json({ model: 4 }) }), ["check"]);
    expect(stderr).toMatch(/^error rejected-config[^]*Not shown: \d+ dead-reference warnings/);
    expect(stderr.split("\n").length).toBeLessThan(40);
  });

  it("fails on a warning only under --strict, and not on one that is acknowledged", () => {
    const root = gitRepo({ "CLAUDE.md": "@docs/gone.md\n" });
    const statuses = () =>
      [["check"], ["check", "--strict"], ["check", "--strict", "--format", "sarif"]].map(
        (args) => ws(root, args).status,
      );
    expect(statuses()).toEqual([0, 1, 1]);
    expect(ws(root, ["check", "--format", "github"]).stdout).toMatch(
      /^::warning file=CLAUDE.md,line=1,title=dead-reference::/,
    );
    writeFiles(root, { "ws.yaml": "targets: [claude]\nmirror: [CLAUDE.md]\nacknowledge: [dead-reference]\n" });
    expect(wsJson(root, ["publish"]).codes).not.toContain("unused-acknowledgement");
    expect(statuses()).toEqual([0, 0, 0]);
    writeFiles(root, { "docs/gone.md": "Back.\n" });
    expect(wsJson(root, ["check"]).codes).toContain("unused-acknowledgement");
  });

  it("agrees with ws status about a guard that has lost its run bit", () => {
    const root = gitRepo({
      "ws.yaml": "targets: [claude]\n",
      [SETTINGS]: json({ hooks: guard("$CLAUDE_PROJECT_DIR/g.sh") }),
      "g.sh": "",
      "vault/rules/a.md": "A\n",
    });
    chmodSync(join(root, "g.sh"), 0o755);
    ws(root, ["publish"]);
    expect(ws(root, ["check"]).status).toBe(0);
    chmodSync(join(root, "g.sh"), 0o644);
    expect(ws(root, ["check"]).status).toBe(1);
    expect(ws(root, ["status"]).stdout).toContain("A setting or a guard has no effect");
  });
});

describe("the gate", () => {
  function adopted(files) {
    const root = gitRepo(files);
    for (const command of ["mirror", "publish"]) expect(ws(root, [command]).status).toBe(0);
    commitAll(root);
    git(root, "branch", "base");
    return cloneOf(root);
  }
  const gate = (root) => brief(root, "--since", "origin/base");

  it("fails only on the errors that a change brings", () => {
    const root = adopted({
      "CLAUDE.md": "@gone.md\nA\n",
      [SETTINGS]: json({ hooks: guard("$CLAUDE_PROJECT_DIR/gone.sh") }),
    });
    writeFiles(root, {
      "CLAUDE.md": "B\n\n@gone.md\n",
      [SETTINGS]: json({ model: "opus", hooks: guard("$CLAUDE_PROJECT_DIR/gone.sh") }),
    });
    commitAll(root);
    expect([ws(root, ["check"]).status, gate(root)]).toEqual([1, []]);
    writeFiles(root, { ".codex/config.toml": 'sandbox_mode = "readonly"\n' });
    expect(gate(root)).toEqual(["error rejected-config .codex/config.toml:1"]);
  });

  it("takes a publish that is due for a mirrored file for a notice, and names a file that came later", () => {
    const root = adopted({ "AGENTS.md": "A\n" });
    writeFiles(root, {
      "pkg/AGENTS.md": "B\n",
      ".claude/skills/a/SKILL.md": skill("a"),
      ".mcp.json": json({ mcpServers: { a: { command: "a" } } }),
    });
    expect(gate(root)).toEqual(["warning unmirrored .claude/skills/a/SKILL.md"]);
    expect(wsJson(root, ["check", "--since", "origin/base"])).toMatchObject({
      status: 0,
      codes: expect.arrayContaining(["missing-output"]),
    });
  });

  it("fails where the folder's link loses a later skill's limit, until a publish links each skill", () => {
    const root = adopted({ ".claude/skills/a/SKILL.md": skill("a") });
    writeFiles(root, { ".claude/skills/b/SKILL.md": skill("b", "", "Do $ARGUMENTS.\n") });
    expect(brief(root)).toEqual([]);
    writeFiles(root, { ".claude/skills/c/SKILL.md": skill("c", "disable-model-invocation: true") });
    expect(gate(root)).toContain("error lost-limit .claude/skills/c/SKILL.md");
    expect(ws(root, ["publish"]).status).toBe(0);
    expect(found(root).filter(({ severity }) => severity === "error")).toEqual([]);
    expect(read(root, ".claude/skills/c/SKILL.md")).toBe(skill("c", "disable-model-invocation: true"));
    rmSync(join(root, ".claude/skills/c"), { recursive: true });
    expect(ws(root, ["publish"]).stdout).toContain(".agents/skills -> ../.claude/skills");
  });

  it("says which fetch a shallow clone needs", () => {
    const origin = adopted({ "AGENTS.md": "A\n" });
    git(origin, "branch", "base");
    commitAll(origin);
    const clone = scratch();
    git(clone, "clone", "-q", "--depth=1", `file://${origin}`, ".");
    const [, fetch] = /run "git (fetch .*?)"/i.exec(found(clone, "--since", "origin/base")[0].message);
    git(clone, ...fetch.split(" "));
    expect(gate(clone)).toEqual([]);
  });
});
