// What a server or a hook needs in order to work, and the names and limits that must not be lost.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { findLoads } from "@ws/loads";
import { parseNote, renderFrontmatter, renderHooksJson, renderNote } from "@ws/overrides-render";
import { describe, expect, test } from "vitest";
import { gitRepo } from "../../../../test-support/git.js";
import { read, readTree, scratch, writeFiles } from "../../../../test-support/scratch.js";
import {
  ALL,
  FIVE,
  checked,
  codes,
  imported,
  mirrored,
  note,
  published,
  repo,
} from "../../../../test-support/workspace.js";

const json = (root, path) => JSON.parse(read(root, path));
const outputsWith = (root, word) =>
  Object.entries(readTree(root)).flatMap(([path, text]) =>
    text.includes(word) && !/^(?:vault|\.ws)\//.test(path) ? path : [],
  );

function movedIn(files) {
  const root = scratch(files);
  const said = [...imported(root).diagnostics, ...published(root).diagnostics];
  expect(checked(root)).toEqual([]);
  return { root, said };
}

describe("a server", () => {
  test("gets its working folder wherever that can be set, and is withheld elsewhere", () => {
    const root = repo([...FIVE.slice(1), "cursor"], {
      ".codex/config.toml": '[mcp_servers.s]\ncommand = "srv"\ncwd = "tools/sub"\n',
      ".vscode/mcp.json": "{}",
    });
    imported(root);
    expect(read(root, "vault/mcp/s.md")).toContain("ap-cwd: tools/sub");
    expect(published(root).diagnostics).toMatchObject([{ code: "withheld", target: "cursor" }]);
    expect(outputsWith(root, "tools/sub")).toEqual(outputsWith(root, "srv"));
    expect(json(root, ".vscode/mcp.json").servers.s.cwd).toBe("${workspaceFolder}/tools/sub");
  });

  test("gets its client id in each harness's key", () => {
    const { root } = movedIn({
      ".cursor/mcp.json": JSON.stringify({
        mcpServers: { s: { url: "https://example.com/mcp", auth: { CLIENT_ID: "app" } } },
      }),
    });
    expect(json(root, ".mcp.json").mcpServers.s).toMatchObject({ oauth: { clientId: "app" }, oauthClientId: "app" });
    expect(read(root, ".codex/config.toml")).toContain('oauth = { client_id = "app" }');
  });

  test.each([
    [".cursor/mcp.json", { command: "srv", envFile: ".env" }],
    [".cursor/mcp.json", { command: "srv", args: ["${workspaceFolder}/s.js"] }],
    [".cursor/mcp.json", { command: "srv", disabled: true }],
    [".mcp.json", { command: "srv", disabled: true }],
    [".mcp.json", { type: "http", url: "https://srv.example", oauth: { clientId: "app", callbackPort: 8080 } }],
    [".gemini/settings.json", { command: "srv" }, { mcp: { excluded: ["s"] } }],
    [".vscode/mcp.json", { type: "stdio", command: "srv", envFile: ".env" }],
    [".vscode/mcp.json", { type: "stdio", command: "srv", env: { KEY: "${input:key}" } }],
  ])("stays in %s alone with %j, and that is said", (path, s, more = {}) => {
    const text = JSON.stringify({ [path.includes("vscode") ? "servers" : "mcpServers"]: { s }, ...more });
    const { root, said } = movedIn({ [path]: text });
    expect([outputsWith(root, "srv"), read(root, path)]).toEqual([[path], text]);
    expect(said.some(({ code, message }) => code === "kept-to-source" && message.includes("only"))).toBe(true);
  });

  test("in VS Code's file is imported or mirrored, and that file gets the others", () => {
    const files = {
      ".vscode/mcp.json": '{ "servers": { "s": { "command": "srv", "env": { "K": "${env:K}" } } } }',
      "vault/mcp/t.md": note("ap-command: other", ""),
    };
    const mirror = gitRepo(files);
    mirrored(mirror, { to: FIVE });
    published(mirror);
    for (const root of [movedIn(files).root, mirror]) {
      expect(json(root, ".mcp.json").mcpServers.s).toEqual({ command: "srv", env: { K: "${K}" } });
      expect(json(root, ".vscode/mcp.json").servers).toEqual({
        s: { command: "srv", env: { K: "${env:K}" } },
        t: { type: "stdio", command: "other" },
      });
    }
  });
});

describe("a hook", () => {
  const hook = (...lines) => note(["ap-event: PreToolUse", ...lines], "");

  test("stays in the background, or that is said", () => {
    const { root, said } = movedIn({
      ".claude/settings.json": JSON.stringify({
        hooks: { Stop: [{ hooks: [{ type: "command", command: "log", async: true }] }] },
      }),
    });
    expect(json(root, ".codex/hooks.json").hooks.Stop[0].hooks[0].async).toBe(true);
    expect(said.filter(({ message }) => message.includes("background")).map(({ target }) => target)).toEqual([
      "gemini-cli",
      "opencode",
      "copilot",
    ]);
  });

  test.each(["", "apps/it's web/"])("finds the workspace in its command and its script, in %j", (below) => {
    const top = gitRepo();
    const root = join(top, below).replace(/\/$/, "");
    writeFiles(root, {
      "ws.yaml": "targets: [codex]\n",
      "src/a.txt": "",
      "g.sh": 'printf %s "$CLAUDE_PROJECT_DIR"\n',
      "vault/hooks/h.md": hook(`ap-command: sh "\${CLAUDE_PROJECT_DIR:-.}"/g.sh`, "ap-protocol: native"),
    });
    published(root);
    const { command } = json(root, ".codex/hooks.json").hooks.PreToolUse[0].hooks[0];
    expect(execFileSync("/bin/sh", ["-c", command], { cwd: join(root, "src"), encoding: "utf8" })).toBe(root);
  });

  test("on Bash matches Goose's shell, and no other tool", () => {
    const { matcher } = renderHooksJson(hook("ap-matcher: Bash", "ap-command: g"), "goose").fields.hooks.PreToolUse[0];
    expect(["shell", "developer__shell", "db__shell", "write"].map((name) => new RegExp(matcher).test(name))).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });

  test("runs once in Cursor, whose loader strips comments from strings too", () => {
    const command = "curl https://example.com/a && lint src/**/*.ts";
    const root = repo(["claude", "cursor"], { "vault/hooks/h.md": hook(`ap-command: ${command}`) });
    published(root);
    const stripped = read(root, ".cursor/hooks.json")
      .replace(/\/\/.*$/gm, "")
      .replace(/\/\*[^]*?\*\//g, "");
    expect(JSON.parse(stripped).hooks.preToolUse).toEqual([{ command }]);
    expect(json(root, ".claude/settings.json").hooks.PreToolUse[0].hooks[0].command).toBe(command);
    expect([findLoads(root, { only: ["cursor"] }).loads.length, checked(root)]).toEqual([1, []]);
  });
});

describe("a name that a harness keeps or refuses", () => {
  const said = (path, target, ...lines) =>
    renderNote(note(["description: d", ...lines]), target, { path }).diagnostics.flatMap(({ code, severity }) =>
      severity === "info" ? [] : code,
    );

  test.each([
    ["agents/build.md", "opencode", []],
    ["agents/x.md", "opencode", ["name: plan"]],
    ["agents/generalist.md", "gemini-cli", []],
    ["commands/help.md", "gemini-cli", []],
    ["mcp/s.md", "codex", ["name: Stock DB", "ap-command: s", "ap-targets: codex"]],
  ])("%s is withheld from %s unless the note asks for it", (path, target, lines) => {
    expect(said(path, target, ...lines)).toEqual(["reserved-name"]);
    expect(said(path, target, ...lines, `ap-allow-widening: ${target}`)).toEqual([]);
  });

  test("OpenCode keeps its own change to a built-in agent", () => {
    const text = note(["description: d", "mode: primary"]);
    expect(read(movedIn({ ".opencode/agents/build.md": text }).root, ".opencode/agents/build.md")).toBe(text);
  });
});

describe("a limit is never lost to a spelling", () => {
  const parse = (kind, key) => parseNote(note(["description: d", `${key}: [Read]`]), { kind });

  test.each([
    "ap–tools",
    "ap—tools",
    "ap‑tools",
    "ap-\u200btools",
    "ａｐ-tools",
    "ар-tools",
    "apTools",
    "ap-denied-tools",
    "ap-deny",
    "ap-tools-allowed",
    "ap-blocked-tools",
    "ap-readonly",
    "denied_tools",
    "ap-target",
  ])("%s is refused", (key) => {
    expect(parse("agent", key)).toMatchObject({ ok: false, diagnostics: [{ code: "misplaced-key" }] });
  });

  test("also in a map under the stem, and for a skill", () => {
    expect(parseNote(note(["description: d", "ap: { tools: [Read] }"]), { kind: "agent" }).ok).toBe(false);
    expect(["ap–manual", "ap-manual-only", "ap-user-invocable"].map((key) => parse("skill", key).ok)).toEqual([
      false,
      false,
      false,
    ]);
  });

  test("other people's keys stay theirs", () => {
    expect(
      ["api-tools", "tags", "toolchain", "approvers", "allowed-tools"].map((key) => parse("skill", key).ok),
    ).not.toContain(false);
  });

  test.each(["skills/x.md", "commands/x.md"])("Goose's model does not get %s to run", (path) => {
    const text = note(["description: d", ...(path.startsWith("skills") ? ["ap-manual: true"] : [])]);
    expect(renderNote(text, "goose", { path })).toMatchObject({ withheld: true, files: [] });
  });
});

test.each([
  ["globs: {app,lib}/**/*.php", ["{app,lib}/**/*.php"]],
  ["globs: *.ts,*.js", ["*.ts", "*.js"]],
  ["globs:", undefined],
])("Cursor's %j is read as Cursor writes it", (line, paths) => {
  const root = repo(["cursor"], { ".cursor/rules/a.mdc": note(["description:", line, `alwaysApply: ${!paths}`]) });
  expect(imported(root).diagnostics).toEqual([]);
  expect(parseNote(read(root, "vault/rules/a.md"), { kind: "rule" }).note.fields.paths).toEqual(paths);
});

describe("advice", () => {
  const warned = (targets, files) =>
    published(repo(targets, files)).diagnostics.filter(({ severity }) => severity === "warning");

  test("a description that is too long for Copilot costs it the skill", () => {
    const found = warned(["claude", "copilot"], { "vault/skills/s.md": note(`description: ${"word ".repeat(252)}`) });
    expect(found).toMatchObject([{ code: "withheld", target: "copilot" }]);
  });

  test("a note that goes nowhere is named", () => {
    const found = warned(["claude"], { "vault/skills/s.md": note(["description: d", "ap-targets: codex"]) });
    expect(found).toMatchObject([{ code: "not-loaded", file: "vault/skills/s.md", line: 3 }]);
  });

  test("OpenCode's shell insert is named by its two characters", () => {
    const [{ message }] = warned(["opencode"], {
      "vault/skills/s.md": note("description: d", "Use `vec!` and `x`.\n"),
    });
    expect(message).toMatch(/"!" right before a backtick.*Put a space/);
  });

  test("renderFrontmatter gives nothing to write when the note is not meant for the target", () => {
    const result = renderFrontmatter(note(["description: d", "ap-targets: codex"]), "claude");
    expect(result).toMatchObject({
      ok: false,
      withheld: true,
      diagnostics: [{ code: "not-a-target" }],
    });
  });

  test("ws.yaml can name another publisher's target", () => {
    const text = note(["description: d", "ap-overrides: { wiki: { space: ops } }"]);
    const root = repo(ALL.slice(0, 1), {
      "vault/skills/s.md": text,
      "vault/skills/w.md": note(["description: d", "ap-targets: wiki"]),
    });
    expect(checked(root)).toContain("unknown-target");
    writeFiles(root, { "ws.yaml": "targets: [claude]\notherTargets: [wiki]\n" });
    expect(codes(published(root))).toEqual([]);
    expect(outputsWith(root, "Body.")).toEqual([".claude/skills/s/SKILL.md"]);
  });
});
