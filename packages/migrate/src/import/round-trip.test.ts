// A harness's own file never changes its meaning, whatever keys it has.
import fc from "fast-check";
import { parse as parseToml, stringify as toToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { parse as parseYaml, stringify as toYaml } from "yaml";
import { read, readTree, scratch, writeFiles } from "../../../../test-support/scratch.js";
import {
  ALL,
  checked,
  codes,
  imported,
  note,
  published,
  repo,
  tryPublish,
} from "../../../../test-support/workspace.js";

const word = fc.stringMatching(/^[a-z][a-z ]{0,6}[a-z]$/);
const value = fc.oneof(word, fc.nat(99), fc.boolean(), fc.array(word, { maxLength: 2 }), fc.record({ inner: word }));
const unknownKeys = fc.dictionary(fc.constantFrom("future", "x.y", "Soon_2", "env"), value, {
  minKeys: 1,
  noNullPrototype: true,
});
const variable = fc.constantFrom(
  "plain",
  "${KEY}",
  "${KEY:-x}",
  "${env:KEY}",
  "{env:KEY}",
  "${workspaceFolder}/s.js",
  "${env:userHome}",
  "${input:k}",
);

const markdown = (keys) => `---\n${toYaml(keys)}---\nBody.\n`;
const named = { name: "a", description: "Does it.", license: "MIT", version: "1.0.0" };
const program = (arg, more) => ({ command: "server", args: [arg], ...more, env: { A: arg } });
const grouped = (event, matcher) => (more) => ({
  hooks: {
    [event]: [
      { matcher, ...(more.future && { note: more.future }), hooks: [{ type: "command", command: "./g.sh", ...more }] },
    ],
  },
});

/** By path: a file with these further keys, and this text where the harness takes variables. */
const FILES = {
  ...Object.fromEntries(
    ["claude", "codex", "gemini", "opencode", "github", "cursor", "goose", "agents"].map((name) => [
      `.${name}/skills/a/SKILL.md`,
      (more) => ({ ...named, ...more }),
    ]),
  ),
  ...Object.fromEntries(
    [
      ".claude/agents/a.md",
      ".gemini/agents/a.md",
      ".github/agents/a.agent.md",
      ".cursor/agents/a.md",
      ".goose/agents/a.md",
    ].map((path) => [path, (more) => ({ ...named, ...more })]),
  ),
  ".opencode/agents/a.md": (more) => ({ ...named, mode: "primary", ...more }),
  ".codex/agents/a.toml": (more) => ({ ...named, developer_instructions: "Body.\n", ...more }),
  ".claude/commands/a.md": (more) => ({ description: "Does it.", ...more }),
  ".opencode/commands/a.md": (more) => ({ description: "Does it.", ...more }),
  ".cursor/commands/a.md": (more) => ({ description: "Does it.", ...more }),
  ".gemini/commands/a.toml": (more) => ({ prompt: "Body.\n", ...more }),
  ".goose/recipes/a.yaml": (more) => ({ title: "a", description: "Does it.", prompt: "Body.\n", ...more }),
  ".claude/rules/a.md": (more) => ({ paths: ["src/**"], ...more }),
  ".github/instructions/a.instructions.md": (more) => ({ applyTo: "src/**", ...more }),
  ".cursor/rules/a.mdc": (more) => ({ globs: "src/**", alwaysApply: true, ...more }),
  ".claude/settings.json": grouped("PreToolUse", "Bash"),
  ".codex/hooks.json": grouped("PreToolUse", "Bash"),
  ".gemini/settings.json": (more, arg) => ({
    ...grouped("BeforeTool", "run_shell_command")(more),
    mcpServers: { s: program(arg, more) },
  }),
  ".github/hooks/ws.json": (more) => ({
    version: 1,
    hooks: { preToolUse: [{ type: "command", command: "./g.sh", ...more }] },
  }),
  ".cursor/hooks.json": (more) => ({ version: 1, hooks: { stop: [{ command: "./g.sh", ...more }] } }),
  ".mcp.json": (more, arg) => ({ mcpServers: { s: program(arg, { cwd: "tools", ...more }) } }),
  ".cursor/mcp.json": (more, arg) => ({ mcpServers: { s: program(arg, more) } }),
  ".vscode/mcp.json": (more, arg) => ({ servers: { s: program(arg, { type: "stdio", ...more }) } }),
  ".codex/config.toml": (more, arg) => ({ mcp_servers: { s: program(arg, more) } }),
  "opencode.json": (more, arg) => ({
    mcp: { s: { type: "local", command: ["server", arg], environment: { A: arg }, ...more } },
  }),
};

const FORMATS = {
  json: [(data) => JSON.stringify(data), (text) => JSON.parse(text)],
  toml: [toToml, (text) => structuredClone(parseToml(text))],
  yaml: [toYaml, parseYaml],
  md: [markdown, (text) => parseYaml(text.split("---\n")[1])],
};

test.each(Object.keys(FILES))("%s says the same after an import, also once it is written anew", (path) => {
  const [write, parse] = FORMATS[path.split(".").at(-1)] ?? FORMATS.md;
  fc.assert(
    fc.property(unknownKeys, variable, (more, arg) => {
      const text = write(FILES[path](more, arg));
      // Beside Copilot, a hook of Claude Code's gains a test that makes it stand aside there.
      const root = repo(
        ALL.filter((id) => id !== "copilot" || path !== ".claude/settings.json"),
        { [path]: text },
      );
      expect(imported(root).notes.length).toBeGreaterThan(0);
      published(root);
      expect(parse(read(root, path))).toEqual(parse(text));

      const notes = Object.entries(readTree(root)).filter(([name]) => /^vault\/|^ws\.yaml$/.test(name));
      const anew = scratch({ ...Object.fromEntries(notes), ...(path.startsWith(".vscode") && { [path]: "{}" }) });
      published(anew);
      expect({ ...parse(read(anew, path)), $schema: undefined }).toEqual(parse(text));
    }),
    { seed: 1, numRuns: Number(process.env.WS_RUNS ?? 4), endOnFailure: true },
  );
});

test("an entry keeps its own spelling until its note changes", () => {
  const text = '{"mcpServers":{"s":{"type":"stdio","command":"server","args":[],"future":1}}}';
  const root = scratch({ ".mcp.json": text });
  imported(root);
  published(root);
  expect([read(root, ".mcp.json"), checked(root)]).toEqual([text, []]);
  writeFiles(root, { "vault/mcp/s.md": read(root, "vault/mcp/s.md").replace("server", "other") });
  published(root);
  expect(JSON.parse(read(root, ".mcp.json")).mcpServers.s).toEqual({ command: "other", future: 1 });
});

test("a typo in an override is still refused", () => {
  const keys = ["description: d", "ap-native: { claude: { future: 1 } }", "ap-overrides: { claude: { modle: opus } }"];
  expect(codes(tryPublish(repo(["claude"], { "vault/agents/a.md": note(keys) })))).toEqual(["unknown-override-key"]);
});

describe("what settings define", () => {
  function movedIn(files) {
    const root = scratch(files);
    expect(codes(imported(root))).toEqual([]);
    published(root);
    expect([checked(root), imported(root).notes]).toEqual([[], []]);
    return root;
  }

  test("OpenCode's agents and commands get files, and keep their limits", () => {
    const root = movedIn({
      "opencode.json": JSON.stringify({
        model: "m",
        agent: { scout: { description: "Looks.", prompt: "{file:./prompts/scout.txt}", permission: { bash: "deny" } } },
        command: { fix: { template: "Fix $1.", agent: "scout" } },
      }),
      "prompts/scout.txt": "Look around.",
    });
    expect(JSON.parse(read(root, "opencode.json"))).toEqual({ model: "m" });
    expect(read(root, ".opencode/agents/scout.md")).toMatch(/bash: deny[^]*Look around\./);
    expect(read(root, ".claude/agents/scout.md")).toContain("disallowedTools: Bash");
    expect(read(root, ".opencode/commands/fix.md")).toMatch(/agent: scout[^]*Fix \$1\./);
    expect(read(root, ".claude/commands/fix.md")).toContain("Fix $0.");
  });

  test("Codex's agents and hooks leave its config, and the rest stays", () => {
    const hook = (command) => `[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "${command}"\n`;
    const root = movedIn({
      ".codex/config.toml": `# Ours.\nmodel = "m"\n\n[agents.scout]\ndescription = "Looks."\nconfig_file = "agents/scout.toml"\n\n[[hooks.Stop]]\n${hook("./a.sh")}${hook("./b.sh")}\n[features]\nx = true\n`,
      "a.sh": "",
      "b.sh": "",
      ".codex/agents/scout.toml": 'model = "small"\ndeveloper_instructions = "Look around."\n',
    });
    expect(read(root, ".codex/config.toml")).toBe('# Ours.\nmodel = "m"\n\n[features]\nx = true\n');
    expect(parseToml(read(root, ".codex/agents/scout.toml"))).toMatchObject({
      name: "scout",
      description: "Looks.",
      model: "small",
    });
    expect(read(root, ".claude/agents/scout.md")).toContain("Look around.");
    for (const path of [".codex/hooks.json", ".claude/settings.json"])
      expect(read(root, path).match(/\.\/[ab]\.sh/g)).toEqual(["./a.sh", "./b.sh"]);
  });
});
