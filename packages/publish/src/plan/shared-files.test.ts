import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { describe, expect, it } from "vitest";
import { read, readTree, writeFiles } from "../../../../test-support/scratch.js";
import { ALL, checked, codes, note, published, repo, tryPublish } from "../../../../test-support/workspace.js";
import fc from "fast-check";

const SETTINGS = ".claude/settings.json";
const hook = (command, ...lines) => note(["ap-event: PreToolUse", `ap-command: ${command}`, ...lines]);
const NOTES = {
  "vault/hooks/a.md": hook("./ours.sh"),
  "vault/hooks/b.md": note(["ap-event: Stop", "ap-command: ./stop.sh"]),
  "vault/mcp/db.md": note(["ap-command: db", "ap-env: { A: b }"]),
  "vault/mcp/web.md": note("ap-url: https://example.com"),
  "vault/rules/a.md": "First rule.\n",
  "vault/rules/b.md": "Second rule.\n",
};

/** Adds every note, changes some, and removes them one publish at a time. Gives the file's text at its fullest. */
function roundTrip(root, path, order = Object.keys(NOTES)) {
  const original = readFileSync(join(root, path));
  writeFiles(root, NOTES);
  published(root);
  writeFiles(root, {
    "vault/hooks/a.md": hook("./ours.sh", "ap-matcher: Bash"),
    "vault/mcp/db.md": note("ap-command: db2"),
    "vault/rules/a.md": "Changed.\n",
  });
  published(root);
  expect(checked(root)).toEqual([]);
  const fullest = read(root, path);
  for (const file of order) {
    rmSync(join(root, file));
    published(root);
  }
  expect(readFileSync(join(root, path)).toString("latin1")).toBe(original.toString("latin1"));
  return fullest;
}

describe("adding and removing restores the bytes of", () => {
  it.each([
    ["AGENTS.md", "mine"],
    ["AGENTS.md", "\ufeff# Mine\r\n\r\ntext  \r\n\r\n\r\n"],
    ["AGENTS.md", Buffer.from("\ufeffmine\r\n", "utf16le")],
    ["AGENTS.md", ""],
    ["AGENTS.md", "\n"],
    ["GEMINI.md", "<!-- AGENTTEAMS:BEGIN a v=1 -->\nx\n<!-- AGENTTEAMS:END a -->\n"],
    [SETTINGS, ""],
    [SETTINGS, "{}"],
    [SETTINGS, '{"hooks":{"PreToolUse":[]}}'],
    [SETTINGS, '{\r\n\t"z": 1.0,\r\n\t"hooks": {\r\n\t}\r\n}'],
    [
      ".gemini/settings.json",
      '// top\n{\n    "a": 1, // one\n    "mcpServers": { /* none */ } /* two */\n    // last\n}\n',
    ],
    ["opencode.jsonc", '{\n  "mcp": {\n    // soon\n  }\n}\n'],
    [
      ".codex/config.toml",
      'model = "m" # why\nratio = 1.0\nnote = """\n[mcp_servers.db]\n"""\n\n[mcp_servers.mine]\ncommand = "x"\n# trailing',
    ],
    [".codex/config.toml", "# only a comment\r\n"],
  ])("%s holding %j", (path, content) => {
    roundTrip(repo(ALL, { [path]: content }), path);
    roundTrip(repo(ALL, { [path]: content }), path, Object.keys(NOTES).reverse());
  });

  it("any layout of JSON", () => {
    const gap = fc.constantFrom("", " ", "\n", "\n  ", "\r\n\t", " /* c */ ", " // c\n", "\n// c\n");
    const shapes = [
      "{~}",
      '{~"a"~:~[~1~]~}',
      '{~"a":1~}',
      '{~"hooks":{~}~,~"b":2~}',
      '{~"hooks":{~"BeforeTool":[~]~}~}',
      '{~"hooks":{~"BeforeTool":[~{"hooks":[]}~]~},"mcpServers":{~"x":{}~}~}',
    ];
    fc.assert(
      fc.property(
        fc.constantFrom(...shapes),
        fc.infiniteStream(gap),
        fc.shuffledSubarray(Object.keys(NOTES), { minLength: 6 }),
        (shape, gaps, order) => {
          const root = repo(["gemini-cli"], {
            ".gemini/settings.json": shape.replaceAll("~", () => gaps.next().value),
          });
          const settings = parseJsonc(roundTrip(root, ".gemini/settings.json", order));
          expect([settings.mcpServers.db, settings.hooks.BeforeTool.at(-1).matcher]).toEqual([
            { command: "db2" },
            "run_shell_command",
          ]);
        },
      ),
      { numRuns: Number(process.env.WS_RUNS ?? 40) },
    );
  });

  it("any mix of TOML lines", () => {
    const lines = [
      "",
      "# [x] '",
      "a = [\n  [1], # c\n]",
      "b = '''\n[y]\n'''",
      'c = "\\"#"',
      "[t] # c",
      '["q r".s]',
      "[[list]]",
      "[mcp_servers]",
      "  ",
    ];
    fc.assert(
      fc.property(fc.shuffledSubarray(lines), fc.constantFrom("\n", "\r\n"), (chosen, lineEnd) => {
        const root = repo(["codex"], { ".codex/config.toml": chosen.join("\n").replaceAll("\n", lineEnd) });
        expect(parseToml(roundTrip(root, ".codex/config.toml")).mcp_servers.db.command).toBe("db2");
      }),
      { numRuns: Number(process.env.WS_RUNS ?? 25) },
    );
  });

  it("a repository without any such file", () => {
    const root = repo(ALL, NOTES);
    published(root);
    for (const file of Object.keys(NOTES)) rmSync(join(root, file));
    published(root);
    expect(Object.keys(readTree(root))).toEqual([".ws/.gitignore", ".ws/published.json", "ws.yaml"]);
  });
});

describe("entries", () => {
  const theirs = {
    permissions: { deny: ["Bash(rm *)"] },
    hooks: { PreToolUse: [{ hooks: [{ type: "command", command: "./guard.sh" }] }] },
  };
  const start = () => {
    const root = repo(["claude"], {
      [SETTINGS]: JSON.stringify(theirs, null, 2),
      "vault/hooks/a.md": hook("./ours.sh"),
    });
    published(root);
    return root;
  };
  const change = (root, edit) => {
    const settings = JSON.parse(read(root, SETTINGS));
    edit(settings.hooks.PreToolUse);
    writeFiles(root, { [SETTINGS]: JSON.stringify(settings, null, 2) });
  };
  const commands = (root) =>
    JSON.parse(read(root, SETTINGS)).hooks.PreToolUse.flatMap(({ hooks }) => hooks.map(({ command }) => command));

  it("changes only its own, also when a person's hook joins its group", () => {
    const root = start();
    change(root, (groups) => groups[1].hooks.push({ type: "command", command: "./joined.sh" }));
    writeFiles(root, { "vault/hooks/a.md": hook("./new.sh") });
    published(root);
    expect(commands(root)).toEqual(["./guard.sh", "./new.sh", "./joined.sh"]);
    rmSync(join(root, "vault/hooks/a.md"));
    published(root);
    expect(commands(root)).toEqual(["./guard.sh", "./joined.sh"]);
    expect(JSON.parse(read(root, SETTINGS)).permissions).toEqual(theirs.permissions);
  });

  it.each([
    ["a new key", (groups) => (groups[1].hooks[0].timeout = 5)],
    ["a matcher", (groups) => (groups[1].matcher = "Bash")],
    ["an argument", (groups) => (groups[1].hooks[0].command += " --fast")],
  ])("knows its hook after a hand edit: %s", (_name, edit) => {
    const root = start();
    change(root, edit);
    expect(codes(tryPublish(root))).toEqual(["edited-output"]);
    published(root, { force: true });
    expect(commands(root)).toEqual(["./guard.sh", "./ours.sh"]);
  });

  it("puts back a hook that was deleted", () => {
    const root = start();
    change(root, (groups) => groups.pop());
    expect(checked(root)).toEqual(["missing-output"]);
  });

  it("does not drop a comment that a person put inside its entry", () => {
    const root = repo(["codex"], { "vault/mcp/db.md": note("ap-command: db") });
    published(root);
    writeFiles(root, { ".codex/config.toml": '[mcp_servers.db]\n# ask Ops first\ncommand = "db"\n' });
    expect(checked(root)).toEqual([]);
    writeFiles(root, { "vault/mcp/db.md": note("ap-command: db2") });
    expect(codes(tryPublish(root))).toEqual(["edited-output"]);
  });

  it("refuses a person's server of the same name", () => {
    const root = repo(["claude"], {
      ".mcp.json": '{"mcpServers":{"db":{"command":"mine"}}}',
      "vault/mcp/db.md": note("ap-command: db"),
    });
    expect(codes(tryPublish(root))).toEqual(["foreign-file"]);
  });

  it("writes a variable's name and never its value", () => {
    process.env.WS_TEST_TOKEN = "s3cret-value";
    const root = repo(ALL, {
      "vault/mcp/db.md": note(["ap-command: db", "ap-env:", "  WS_TEST_TOKEN: ${WS_TEST_TOKEN}"]),
    });
    published(root);
    expect(read(root, "opencode.json")).toContain("{env:WS_TEST_TOKEN}");
    expect(JSON.stringify(readTree(root))).not.toContain("s3cret-value");
  });

  it("warns when a comment makes the harness ignore the file", () => {
    expect(
      codes(published(repo(["claude"], { [SETTINGS]: "{ // c\n}", "vault/hooks/b.md": NOTES["vault/hooks/b.md"] }))),
    ).toEqual(["unreadable-output"]);
  });
});

describe("a file that cannot be edited stops everything", () => {
  it.each([
    [".mcp.json", '{"a":', { code: "invalid-json", line: 1, column: 6 }],
    [".mcp.json", "[]", { code: "wrong-shape" }],
    [".mcp.json", '{"mcpServers": []}', { code: "wrong-shape" }],
    [".mcp.json", Buffer.from([0x7b, 0xe9, 0x7d]), { code: "invalid-encoding" }],
    [".codex/config.toml", "a = 1\n[b", { code: "invalid-toml", line: 2 }],
    [".codex/config.toml", 'mcp_servers = { a = { command = "x" } }', { code: "cannot-edit" }],
    ["AGENTS.md", "x\n<!-- WS:BEGIN a v=1 -->\n", { code: "broken-fence", line: 2 }],
    ["AGENTS.md/inner", "", { code: "not-a-file" }],
  ])("%s holding %j", (path, content, expected) => {
    const root = repo(["claude", "codex"], { ...NOTES, [path]: content });
    expect(tryPublish(root, { force: true }).diagnostics).toMatchObject([{ severity: "error", ...expected }]);
    expect(existsSync(join(root, ".claude"))).toBe(false);
  });
});
