import { execFileSync } from "node:child_process";
import { chmodSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { kit, packed } from "../../../test-support/pack.js";
import { git, scratch, writeFiles, writeLinks } from "../../../test-support/scratch.js";
import { note } from "../../../test-support/workspace.js";

const hook = (command, ...keys) => note(["ap-event: Stop", `ap-command: ${JSON.stringify(command)}`, ...keys], "");
const skill = (body, ...keys) => note(["description: Does it.", ...keys], body);
const carried = (tree) =>
  Object.keys(tree).flatMap((path) => /^plugins\/claude\/files\/(?!\.gitattributes)(.*)/.exec(path)?.[1] ?? []);
// Joined here, so that no scanner takes this file for a leak.
const TOKEN = ["ghp", "Zq8Lm2Vt6Rb4Nc9Kd3Hs7Wf1Jy5Ge0Pa"].join("_");

describe("a hook's script runs from wherever the plugin lies", () => {
  test.each([
    "./scripts/a.sh one",
    "scripts/a.sh one",
    "sh 'scripts/a.sh' one",
    'sh "./scripts/a.sh" one',
    '"$CLAUDE_PROJECT_DIR"/scripts/a.sh one',
    '"${CLAUDE_PROJECT_DIR}/scripts/a.sh" one',
    "$CLAUDE_PROJECT_DIR/scripts/a.sh one",
    "${CLAUDE_PLUGIN_ROOT}/scripts/a.sh one",
    '"$(git rev-parse --show-toplevel)/scripts/a.sh" one',
    'echo "$(./scripts/a.sh one)"',
    "cd / && X=1 bin/tool one",
    'sh "$CLAUDE_PROJECT_DIR/my tools/é b.sh" one',
    'export CLAUDE_PLUGIN_ROOT="$CLAUDE_PROJECT_DIR/vault/sources/x/.files/p"; sh "$CLAUDE_PROJECT_DIR/vault/sources/x/.files/p/c.sh" one',
  ])("%s", (command) => {
    const script = '#!/bin/sh\necho "ran $1"\n';
    const root = kit(
      {
        "vault/hooks/h.md": hook(command),
        "scripts/a.sh": script,
        "bin/tool": script,
        "my tools/é b.sh": script,
        "vault/sources/x/.files/p/c.sh": 'echo "$(cat "$CLAUDE_PLUGIN_ROOT/word.txt") $1"\n',
        "vault/sources/x/.files/p/word.txt": "ran",
      },
      ["claude"],
    );
    for (const path of ["scripts/a.sh", "bin/tool"]) chmodSync(join(root, path), 0o755);
    const { json, at, warnings } = packed(root);
    const [project, plugin] = [scratch(), join(scratch(), "it's a $plugin")];
    renameSync(at("plugins/claude"), plugin);
    const line = json("plugins/claude/hooks/hooks.json").hooks.Stop[0].hooks[0].command;
    const env = { PATH: process.env.PATH, CLAUDE_PLUGIN_ROOT: plugin, CLAUDE_PROJECT_DIR: project };
    expect([execFileSync("sh", ["-c", line], { cwd: project, env, encoding: "utf8" }), warnings]).toEqual([
      "ran one\n",
      [],
    ]);
  });
});

test("a script brings what it loads, and not the rest of its folder", () => {
  const root = kit({
    "vault/hooks/a.md": hook("node scripts/a.js && python3 scripts/b.py"),
    "scripts/a.js": 'require("./lib/one"); require("../shared/data.json");\n// See release.sh.\n',
    "scripts/lib/one.js": 'require("./two.cjs");',
    "scripts/lib/two.cjs": "",
    "shared/data.json": "{}",
    "scripts/b.py": "import os, util\nfrom tools.text import clean\n",
    "scripts/util.py": "",
    "scripts/tools/__init__.py": "",
    "scripts/tools/text.py": "",
    "scripts/release.sh": "",
  });
  const expected = "a.js b.py lib/one.js lib/two.cjs tools/__init__.py tools/text.py util.py".split(" ");
  expect(carried(packed(root).tree)).toEqual([...expected.map((name) => `scripts/${name}`), "shared/data.json"]);
});

test("the project's own files stay in the project, unless they are included", () => {
  const files = {
    "vault/hooks/lint.md": hook("node_modules/.bin/eslint --config eslint.config.js && cat docs/context.md"),
    "vault/skills/s.md": skill("Edit src/index.js, then test it.\n"),
    "node_modules/.bin/eslint": "#!/bin/sh\n",
    "eslint.config.js": "",
    "docs/context.md": "Context.\n",
    "src/index.js": "",
    test: "#!/bin/sh\n",
  };
  const plain = packed(kit(files, ["claude"]));
  expect([carried(plain.tree), plain.warnings]).toEqual([[], ["not-packed"]]);
  expect(plain.diagnostics[0]?.message).toContain("eslint.config.js and 1 more");

  const { tree, warnings } = packed(kit(files, ["claude"], "  include: [docs, eslint.config.js]\n"));
  expect([carried(tree), warnings]).toEqual([["docs/context.md", "eslint.config.js"], []]);
  expect(tree["plugins/claude/hooks/hooks.json"]).toContain("${CLAUDE_PLUGIN_ROOT}/files/docs/context.md");
});

test("a body reaches a file through the harness's variable, from its skill, or is reported", () => {
  const body = "Run `python3 tools/go.py`.\n";
  const { tree, warnings } = packed(
    kit({
      "vault/skills/s.md": skill(
        body,
        "allowed-tools: Bash(python3 tools/go.py *)",
        "ap-targets: [claude, codex, gemini-cli]",
      ),
      "vault/agents/a.md": skill(body, "ap-targets: [copilot, opencode]"),
      "tools/go.py": "",
    }),
  );
  expect(
    tree["plugins/claude/skills/s/SKILL.md"]?.split("python3 ${CLAUDE_PLUGIN_ROOT}/files/tools/go.py"),
  ).toHaveLength(3);
  expect(tree["skills/s/SKILL.md"]).toContain("${extensionPath}/files/tools/go.py");
  expect(tree["plugins/codex/skills/s/SKILL.md"]).toContain("python3 ../../files/tools/go.py");
  expect(tree["plugins/opencode/settings.json"]).toContain("${PLUGIN_ROOT}/files/tools/go.py");
  expect(tree["plugins/copilot/com.github.copilot/agents/a.agent.md"]).toContain(body);
  expect(warnings.filter((one) => one.startsWith("not-packed"))).toEqual(["not-packed copilot"]);
  expect(Object.keys(tree).filter((path) => path.endsWith("go.py"))).toEqual(
    [".ws-plugin/", "", "plugins/claude/", "plugins/codex/", "plugins/opencode/"].map(
      (folder) => `${folder}files/tools/go.py`,
    ),
  );
});

test("links lead to the plugin's copies, and one that cannot is reported", () => {
  const { tree, warnings } = packed(
    kit(
      {
        "vault/skills/a/SKILL.md": skill(
          "[own](ref.md) [b](../b.md) [guide](../../../docs/the%20guide.md#top)\nRun .claude/skills/a/scripts/x.py or scripts/x.py.\n",
        ),
        "vault/skills/a/ref.md": "",
        "vault/skills/a/scripts/x.py": "",
        "vault/skills/b.md": skill("[rule](../rules/r.md)\n"),
        "vault/rules/r.md": note("private: remark", "Be brief.\n"),
        "docs/the guide.md": "",
        "scripts/x.py": "",
      },
      ["claude"],
    ),
  );
  expect(tree["plugins/claude/skills/a/SKILL.md"]).toContain(
    "[own](ref.md) [b](../b/SKILL.md) [guide](../../files/docs/the%20guide.md#top)\nRun ${CLAUDE_PLUGIN_ROOT}/skills/a/scripts/x.py or scripts/x.py.",
  );
  expect([carried(tree), warnings]).toEqual([["docs/the guide.md"], ["broken-link"]]);
  expect(JSON.stringify(tree)).not.toContain("remark");
});

test("a server's program and its folder come along", () => {
  const { json, warnings } = packed(
    kit({
      "vault/mcp/a.md": note(["ap-command: uv", "ap-args: [run, tools/a.py, --data, .]"], ""),
      "vault/mcp/b.md": note(
        ["ap-command: node", "ap-args: [main.js]", "ap-cwd: tools/b", "ap-targets: [codex, copilot]"],
        "",
      ),
      "tools/a.py": "",
      "tools/b/main.js": "",
    }),
  );
  expect(json("plugins/claude/.mcp.json").mcpServers.a.args).toEqual([
    "run",
    "${CLAUDE_PLUGIN_ROOT}/files/tools/a.py",
    "--data",
    ".",
  ]);
  expect(json("plugins/codex/.mcp.json").mcpServers).toMatchObject({
    a: { args: ["run", "./files/tools/a.py", "--data", "."], cwd: "." },
    b: { args: ["main.js"], cwd: "./files/tools/b" },
  });
  expect(json("plugins/copilot/.mcp.json").mcpServers).toMatchObject({
    a: { cwd: "." },
    b: { cwd: "${PLUGIN_ROOT}/files/tools/b" },
  });
  expect(warnings).toEqual(["dropped-field codex"]);
});

test("a script is found by its absolute path too, and one that is not there is reported", () => {
  const root = kit({ "s.js": "", "vault/hooks/h.md": hook("sh scripts/gone.sh") }, ["claude"]);
  writeFiles(root, {
    "vault/mcp/s.md": note(["ap-command: /usr/bin/node", `ap-args: [${root}/s.js, /opt/other.js]`], ""),
  });
  const { json, warnings, diagnostics } = packed(root);
  expect(json("plugins/claude/.mcp.json").mcpServers.s).toEqual({
    command: "/usr/bin/node",
    args: ["${CLAUDE_PLUGIN_ROOT}/files/s.js", "/opt/other.js"],
  });
  expect([warnings, diagnostics[0]?.message]).toEqual([["not-packed"], expect.stringContaining("scripts/gone.sh")]);
});

test("a script that reaches another through the project's folder is reported", () => {
  const script = '. "$CLAUDE_PROJECT_DIR/lib/b.sh"; cat "$CLAUDE_PROJECT_DIR/ws.yaml"\n';
  const { warnings, diagnostics } = packed(
    kit({ "vault/hooks/h.md": hook("sh s/a.sh"), "s/a.sh": script, "lib/b.sh": "" }, ["claude"]),
  );
  expect([warnings, diagnostics[0]?.message]).toEqual([
    ["not-packed"],
    expect.stringContaining("s/a.sh looks for lib/b.sh in"),
  ]);
});

test("a server that is to start at the project's top does not start in Codex's plugin", () => {
  const { json, warnings } = packed(kit({ "vault/mcp/s.md": note(["ap-command: x", "ap-cwd: ."], "") }, ["codex"]));
  expect([json("plugins/codex/.mcp.json").mcpServers.s, warnings]).toEqual([{ command: "x" }, []]);
});

test("the repository's instructions are packed only on request, and bring the text that they import", () => {
  const files = {
    "CLAUDE.md": "Follow @docs/a.md always.\n",
    "docs/a.md": "One. @b.md\n",
    "docs/b.md": "Two. @a.md\n",
  };
  const unasked = packed(kit(files, ["gemini-cli"], "mirror: [CLAUDE.md]\n"));
  expect([Object.values(unasked.tree).join().includes("Follow"), unasked.warnings]).toEqual([false, ["not-packed"]]);
  const { tree, warnings } = packed(kit(files, ["gemini-cli"], "  include: [CLAUDE.md]\nmirror: [CLAUDE.md]\n"));
  expect([tree["rules/claude-instructions.md"], warnings]).toEqual([
    "Follow `docs/a.md` always.\n\nThe text of `docs/a.md`:\n\nOne. `docs/b.md`\n\nThe text of `docs/b.md`:\n\nTwo. `docs/a.md`\n",
    [],
  ]);
});

test("a source's notes bring its licence", () => {
  const files = { "vault/sources/x/skills/s/SKILL.md": skill("Go.\n"), "vault/sources/x/LICENSE": "Terms.\n" };
  expect(carried(packed(kit(files, ["claude"], "sources: { x: ../x }\n")).tree)).toEqual(["vault/sources/x/LICENSE"]);
});

test("a rule against a script that moves is reported", () => {
  const rules = note('ap-deny: ["Bash(./scripts/ship.sh *)", "Bash(./scripts/other.sh *)"]', "");
  const files = {
    "vault/permissions/p.md": rules,
    "vault/skills/s.md": skill("Run ./scripts/ship.sh.\n"),
    "scripts/ship.sh": "",
  };
  const { warnings, diagnostics } = packed(kit(files, ["claude"]));
  expect([warnings, diagnostics[0]?.message]).toEqual([
    ["weak-rule"],
    expect.stringMatching(/: Bash\(\.\/scripts\/ship\.sh \*\)\.$/),
  ]);
});

test.each([
  ["dist/", ["ignored-output"]],
  ["dist/\n/plugin/", []],
  ["/dist/", []],
])("with %j in .gitignore, a clone's missing part of the plugin is reported as %j", (rules, expected) => {
  const files = { ".gitignore": rules, "vault/hooks/h.md": hook("node dist/h.js"), "dist/h.js": "" };
  expect(packed(kit(files, ["claude"], "  include: [dist]\n")).warnings).toEqual(expected);
});

describe("nothing secret or personal is handed out", () => {
  test.each([
    ["a server's variable", { "vault/mcp/s.md": note(["ap-command: x", "ap-env: { API_KEY: hunter2 }"], "") }],
    [
      "an override",
      {
        "vault/mcp/s.md": note(
          ["ap-url: https://a.test", "ap-overrides: { codex: { http_headers: { Authorization: hunter2 } } }"],
          "",
        ),
      },
    ],
    [
      "an agent's server",
      {
        "vault/agents/a.md": skill(
          "Go.\n",
          "ap-overrides: { gemini-cli: { mcp_servers: { s: { command: x, env: { TOKEN: hunter2 } } } } }",
        ),
      },
    ],
    ["a hook's command", { "vault/hooks/h.md": hook("notify --token hunter2") }],
    ["a script", { "vault/hooks/h.md": hook("sh a.sh"), "a.sh": `curl -u ${TOKEN} hunter2\n` }],
    [
      "a file that a script loads",
      { "vault/hooks/h.md": hook("sh s/a.sh"), "s/a.sh": ". ./.env\n", "s/.env": "A=hunter2\n" },
    ],
    ["a file beside a skill", { "vault/skills/s/SKILL.md": skill("Go.\n"), "vault/skills/s/.env": "A=hunter2\n" }],
    [
      "a key beside a skill",
      {
        "vault/skills/s/SKILL.md": skill("Go.\n"),
        "vault/skills/s/k.pem": `-----BEGIN ${"PRIVATE"} KEY-----\n${"hunter2".repeat(9)}\n`,
      },
    ],
    ["a body", { "vault/rules/r.md": "Connect to postgres://admin:hunter2@db.acme.io/main.\n" }],
  ])("%s", (_what, files) => {
    const { tree, warnings, diagnostics } = packed(kit(files));
    expect(warnings).toEqual(["literal-secret"]);
    expect(JSON.stringify([tree, diagnostics])).not.toMatch(/hunter2|ghp_/);
  });

  test("examples and variables are no secrets, and include vouches for a file", () => {
    const files = {
      "vault/skills/s.md": skill(
        `Use postgres://user:password@localhost, sk-${"x".repeat(20)} or /-----BEGIN PRIVATE KEY-----/.\n`,
      ),
      "vault/mcp/s.md": note(["ap-command: x", 'ap-env: { API_KEY: "${API_KEY}" }'], ""),
      "vault/rules/r.md": `A revoked token looks like ${TOKEN}.\n`,
    };
    const { warnings, plugins } = packed(kit(files, ["claude"], "  include: [vault/rules/r.md]\n"));
    expect([warnings, plugins[0]?.noteCount]).toEqual([[], 3]);
  });

  test("what git ignores, what is excluded and what lies outside the workspace", () => {
    const root = kit(
      {
        ".gitignore": "mine*\n",
        "vault/rules/mine.md": "hunter2\n",
        "vault/rules/internal.md": "hunter2\n",
        "vault/skills/s/SKILL.md": skill("Run sh outside.sh.\n"),
        "vault/skills/s/mine.txt": "hunter2\n",
        "vault/skills/s/evals/e.json": "hunter2\n",
        "vault/hooks/h.md": hook("sh mine.sh"),
        "mine.sh": "hunter2\n",
      },
      ["claude"],
      '  exclude: [rules/intern*, "**/evals"]\n',
    );
    writeLinks(root, { "outside.sh": join(scratch({ "x.sh": "hunter2" }), "x.sh") });
    git(root, "init", "--quiet");
    const { tree, warnings, plugins } = packed(root);
    expect([warnings, plugins[0]?.noteCount]).toEqual([Array(3).fill("not-packed"), 1]);
    expect(JSON.stringify(tree)).not.toContain("hunter2");
  });
});
