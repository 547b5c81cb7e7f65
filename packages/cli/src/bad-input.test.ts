import { execFileSync } from "node:child_process";
import { mkdirSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { ws, wsJson } from "../../../test-support/cli.js";
import { readTree, scratch, writeFiles } from "../../../test-support/scratch.js";
import { FIVE, note, repo } from "../../../test-support/workspace.js";

const crlf = (text) => text.replaceAll("\n", "\r\n");
const SAVED_AS = {
  CRLF: crlf,
  "a BOM and CRLF": (text) => `\ufeff${crlf(text)}`,
  "UTF-16": (text) => Buffer.from(`\ufeff${crlf(text)}`, "utf16le"),
  "UTF-16, big-endian": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};
const saved = (files, save) => Object.fromEntries(Object.entries(files).map(([path, text]) => [path, save(text)]));
const under = (root, pattern) => Object.entries(readTree(root)).filter(([path]) => pattern.test(path));

describe.each(Object.entries(SAVED_AS))("files saved with %s", (_name, save) => {
  const run = (files, command, pattern) => {
    const root = join(scratch(), "mon dépôt 项目");
    writeFiles(root, files);
    expect(wsJson(root, [command])).toMatchObject({ ok: true });
    return under(root, pattern);
  };

  it("publish like clean ones", () => {
    const files = {
      "ws.yaml": `# ours\ntargets: [${FIVE}]\n`,
      "vault/skills/résumé 写作.md": note("description: Écrit", "Un\ndeux\n"),
      "vault/agents/a.md": note(["description: d", "ap-tools:", "  - Read"]),
      "vault/rules/r.md": "Règle\n",
    };
    const outputs = /^(?!vault|ws\.yaml|\.ws)/;
    expect(run(saved(files, save), "publish", outputs)).toEqual(run(files, "publish", outputs));
  });

  it("import like clean ones", () => {
    const files = {
      "CLAUDE.md": "Règle\ndeux\n",
      ".claude/agents/a.md": note(["name: a", "description: Écrit", "tools: Read"]),
      ".claude/settings.json": '{\n\t"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "é"}]}]}\n}\n',
      ".codex/config.toml": '[mcp_servers.db]\ncommand = "db"\n',
      ".gemini/commands/c.toml": 'prompt = """\nUn\ndeux\n"""\n',
    };
    const clean = run(files, "import", /^vault/);
    expect(clean).toHaveLength(5);
    expect(run(saved(files, save), "import", /^vault/)).toEqual(clean);
  });
});

describe("what cannot be read is named", () => {
  it.each([
    ["Windows-1252", Buffer.from(note("description: café"), "latin1")],
    ["UTF-16 without a BOM", Buffer.from(note("description: d"), "utf16le")],
  ])("%s", (_name, bytes) => {
    expect(wsJson(repo(FIVE, { "vault/agents/a.md": bytes }), ["publish"]).diagnostics).toMatchObject([
      { code: "invalid-encoding", file: "vault/agents/a.md" },
    ]);
  });

  it("a FIFO, which is never waited for", () => {
    const root = repo(FIVE, { "vault/agents/b.md": note("description: d") });
    execFileSync("mkfifo", [join(root, "vault/agents/a.md")]);
    expect(wsJson(root, ["publish"]).diagnostics).toMatchObject([{ code: "not-a-file", file: "vault/agents/a.md" }]);
  });

  it("a file where a folder must go", () => {
    const root = repo(["claude"], {
      "vault/agents/a.md": note("description: d"),
      "vault/rules/r.md": "Rule",
      ".claude/agents": "mine",
    });
    const before = readTree(root);
    expect(ws(root, ["publish", "--force"])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(".claude/agents"),
    });
    expect(readTree(root)).toEqual(before);
  });
});

describe("each limit is refused by name under a 256 MiB heap", () => {
  const MIB = 1024 * 1024;
  const server = { "vault/mcp/m.md": note("ap-command: m") };
  const laughs = Array.from({ length: 12 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  const sparse = (path) => (root) => (writeFiles(root, { [path]: "" }), truncateSync(join(root, path), 64 * MIB + 1));

  it.each([
    ["a note", { "vault/rules/r.md": "x".repeat(4 * MIB + 1) }, /4 MiB/],
    ["frontmatter", { "vault/rules/r.md": note(`description: ${"é".repeat(140_000)}`) }, /256 KiB/],
    ["ws.yaml", { "ws.yaml": `targets: [claude]\n#${"x".repeat(300_000)}` }, /256 KiB/],
    ["YAML nesting", { "vault/rules/r.md": note(`a: ${"[".repeat(100_000)}${"]".repeat(100_000)}`) }, /64 levels/],
    [
      "YAML block nesting",
      { "vault/rules/r.md": note(Array.from({ length: 70 }, (_, n) => `${" ".repeat(n)}a:`)) },
      /64 levels/,
    ],
    ["YAML aliases", { "vault/rules/r.md": note(["a0: &a0 [x]", ...laughs]) }, /100 times/],
    ["JSON nesting", { ...server, ".mcp.json": `{"a":${"[".repeat(500_000)}${"]".repeat(500_000)}}` }, /64 levels/],
    [
      "TOML nesting",
      { ...server, ".codex/config.toml": `a = ${"[".repeat(100_000)}${"]".repeat(100_000)}` },
      /64 levels/,
    ],
    ["TOML key nesting", { ...server, ".codex/config.toml": `[${"a.".repeat(50_000)}a]` }, /64 levels/],
    [
      "a file beside a skill",
      { "vault/skills/s/SKILL.md": note("description: d") },
      /64 MiB/,
      sparse("vault/skills/s/big"),
    ],
    ["a JSON data file", server, /64 MiB/, sparse(".ws/published.json")],
    [
      "notes in a vault",
      {},
      /50,000/,
      (root) => {
        mkdirSync(join(root, "vault/rules"), { recursive: true });
        for (let n = 0; n <= 50_000; n++) writeFileSync(join(root, `vault/rules/${n}.md`), "");
      },
    ],
  ])("%s", (_name, files, limit, prepare = () => {}) => {
    const root = repo(FIVE, files);
    prepare(root);
    const { status, diagnostics } = wsJson(root, ["publish"], { nodeFlags: ["--max-old-space-size=256"] });
    expect(status).toBe(1);
    expect(diagnostics).toContainEqual(
      expect.objectContaining({ code: "limit-exceeded", message: expect.stringMatching(limit) }),
    );
  });
});
