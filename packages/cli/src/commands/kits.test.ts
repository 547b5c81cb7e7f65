import { existsSync, lstatSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ws, wsJson } from "../../../../test-support/cli.js";
import { commitAll, gitRepo } from "../../../../test-support/git.js";
import { git, read, readTree, scratch, writeFiles } from "../../../../test-support/scratch.js";
import { upstream } from "../../../../test-support/sources.js";
import { codes, FIVE, repo } from "../../../../test-support/workspace.js";

const KIT = "vault/sources/kit";
const MANIFEST = ".claude-plugin/plugin.json";
const json = JSON.stringify;
const doc = (name, body = "Text.", ...keys) =>
  `---\n${[`name: ${name}`, "description: Does it.", ...keys].join("\n")}\n---\n${body}\n`;
const hooks = (command) =>
  json({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] } });
const market = (...plugins) => ({ ".claude-plugin/marketplace.json": json({ name: "m", plugins }) });
const PLUGIN = { [MANIFEST]: json({ name: "kit", version: "1.0.0", description: "A kit." }) };

function add(files, ...flags) {
  const [root, source] = [repo(FIVE, {}), upstream(files)];
  const result = wsJson(root, ["add", source.url, "--name", "kit", ...flags]);
  return { root, source, result, taken: result.sources[0]?.taken };
}

test.each([
  [
    "a marketplace that names its own repository",
    {
      ...PLUGIN,
      ...market({ name: "kit", source: { source: "github", repo: "a/kit" } }),
      "skills/s/SKILL.md": doc("s"),
    },
  ],
  ["an entry that is a skill", { ...market({ name: "p", source: "./p" }), "p/SKILL.md": doc("s") }],
  ["a plugin that is a skill", { ...PLUGIN, "SKILL.md": doc("s"), "hooks/hooks.json": hooks("true") }],
  ["a folder that no harness reads", { ".apm/skills/s/SKILL.md": doc("s") }],
])("the skill of %s is taken", (_what, files) => expect(add(files).taken).toEqual(["skills/s"]));

test("an --exclude that matches nothing is named, beside --only too", () => {
  const kit = { ...PLUGIN, "skills/s/SKILL.md": doc("s"), "agents/r.md": doc("r") };
  const idle = (...flags) =>
    add(kit, ...flags).result.diagnostics.flatMap(({ code, message }) => (code === "no-such-note" ? message : []));
  expect(idle("--only", "skills/*", "--exclude", "skills/typo,agents/r")).toEqual([
    expect.stringContaining("skills/typo"),
  ]);
});

test("what is not taken is named", () => {
  const source = upstream({
    ...PLUGIN,
    ".lsp.json": "{}",
    "skills/s/SKILL.md": doc("s"),
    "skills/s/big.bin": "version https://git-lfs.example/spec/v1\noid sha256:0\n",
  });
  git(source.root, "update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},skills/more`);
  git(source.root, "commit", "-qm", "More");
  const root = repo(FIVE, {});
  const { diagnostics } = wsJson(root, ["add", source.url, "--name", "kit"]);
  expect(diagnostics.map(({ message }) => /taken: (.+?),/.exec(message)?.[1])).toEqual([
    "skills/more",
    "skills/s/big.bin",
    '"lspServers" of kit',
  ]);
  expect(existsSync(join(root, KIT, "skills/s/big.bin"))).toBe(false);
});

test("files that a test runner would run wait for consent, and the skill does not", () => {
  const files = {
    "skills/s/SKILL.md": doc("s"),
    "skills/s/conftest.py": "",
    "skills/s/a.test.ts": "",
    "skills/s/a.py": "",
  };
  const beside = ({ root }) => Object.keys(readTree(join(root, KIT, "skills/s"))).sort();
  const unasked = add(files);
  expect([codes(unasked.result), beside(unasked)]).toEqual([["needs-allow-run"], ["SKILL.md", "a.py"]]);
  expect(beside(add(files, "--allow-run"))).toHaveLength(4);
});

test("a plugin that runs comes whole, but for what would be live in the project", () => {
  const { root } = add(
    {
      ...PLUGIN,
      "hooks/hooks.json": hooks('python3 "${CLAUDE_PLUGIN_ROOT}/hooks/h.py"'),
      "skills/s/SKILL.md": doc("s", "Run `helper --all`."),
      ...Object.fromEntries(
        "hooks/h.py core/a.py bin/helper CLAUDE.md .claude/rules/a.md .gitignore core/test_a.py"
          .split(" ")
          .map((path) => [path, "#\n"]),
      ),
    },
    "--allow-run",
  );
  expect(Object.keys(readTree(join(root, KIT, ".files/kit"))).sort()).toEqual([
    MANIFEST,
    "bin/helper",
    "core/a.py",
    "hooks/h.py",
    "hooks/hooks.json",
    "skills/s/SKILL.md",
  ]);
  expect(read(root, `${KIT}/skills/s/SKILL.md`)).toContain(`${KIT}/.files/kit/bin/helper`);
});

describe("names", () => {
  const NAMED = {
    ...PLUGIN,
    "skills/plan/SKILL.md": doc(
      "plan",
      "Use kit:review, /kit:go, `kit:tester` and kit:other. See [it](../review/SKILL.md).\n\n```\nkit:review\n```",
      "context: fork",
      "agent: tester",
    ),
    "skills/review/SKILL.md": doc("review", "Then the `plan` skill."),
    "agents/tester.md": doc("tester"),
    "commands/go.md": "Go.\n",
  };

  test("lose the plugin's name outside code blocks", () => {
    expect(read(add(NAMED).root, `${KIT}/skills/plan/SKILL.md`)).toMatch(
      /Use review, \/go, `tester` and kit:other\.[^]*```\nkit:review/,
    );
  });

  test("follow a prefix, also through an update", () => {
    const { root, source, taken } = add(NAMED, "--prefix", "x");
    expect(taken.toSorted()).toEqual(["agents/x-tester", "commands/x-go", "skills/x-plan", "skills/x-review"]);
    source.change({ "skills/review/SKILL.md": doc("review", "Now the `plan` skill.") });
    expect([ws(root, ["update"]).status, ws(root, ["publish"]).status, ws(root, ["outdated"]).status]).toEqual([
      0, 0, 0,
    ]);
    expect(read(root, ".claude/skills/x-plan/SKILL.md")).toMatch(
      /agent: x-tester[^]*Use x-review, \/x-go, `x-tester`.*\.\.\/x-review\//,
    );
    expect(read(root, ".claude/skills/x-review/SKILL.md")).toContain("Now the `x-plan` skill");
  });

  test("that clash are settled as the message says", () => {
    const both = {
      ...market({ name: "a", source: "./a" }, { name: "b", source: "./b" }),
      "a/agents/r.md": doc("r", "One."),
      "b/agents/r.md": doc("r", "Two."),
    };
    const [, glob] = /--exclude (\S+),/.exec(add(both).result.diagnostics[0].message);
    expect(add(both, "--exclude", glob).taken).toEqual(["agents/r"]);
    expect(add(both, "--prefix", "x").taken).toEqual(["agents/x-a-r", "agents/x-b-r"]);
  });
});

test("a new workspace is named, and has one copy of each skill", () => {
  const [root, { url }] = [gitRepo({}), upstream({ "skills/s/SKILL.md": doc("s") })];
  expect(ws(root, ["add", url, "--target", "claude,copilot"]).stdout).toMatch(
    /Created ws\.yaml, with the targets claude, copilot\.\n.*claude 1 of 1/,
  );
  ws(root, ["publish"]);
  expect(
    [".claude/skills/s", ".agents/skills/s"].filter((path) =>
      lstatSync(join(root, path), { throwIfNoEntry: false })?.isDirectory(),
    ).length,
  ).toBeLessThan(2);
  expect(codes(wsJson(root, ["add", url, "--target", "codex"]))).toEqual(["source-invalid"]);
});

test("a pasted URL may have a slash in its branch, and a pinned source hears of a newer tag", () => {
  const [root, source] = [repo(FIVE, {}), upstream({ "skills/s/SKILL.md": doc("s") })];
  git(source.root, "branch", "feat/new-skills");
  for (const tag of ["v1", "v2", "v10", "v11-rc"]) git(source.root, "tag", tag);
  const env = {
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: `url.${source.url}.insteadOf`,
    GIT_CONFIG_VALUE_0: "https://example.test/a/kit.git",
  };
  expect(
    ws(root, ["add", "https://example.test/a/kit/tree/feat/new-skills/skills", "--name", "kit"], { env }).status,
  ).toBe(0);
  expect(read(root, "ws.yaml")).toMatch(/ref: feat\/new-skills,?\s+path: skills/);
  ws(root, ["remove", "kit"]);
  ws(root, ["add", source.url, "--ref", "v1"]);
  expect(ws(root, ["outdated"])).toMatchObject({ status: 0, stdout: expect.stringContaining("v10 exists") });
});

describe("a strict check fails once a kit's limit is", () => {
  const LIMITED = {
    ".claude/settings.json": json({
      permissions: { deny: ["Bash(curl *)", "Bash(sudo *)"] },
      ...JSON.parse(hooks("sh hooks/g.sh")),
    }),
    "hooks/g.sh": "exit 0\n",
    ".claude/agents/r.md": doc("r", "Text.", "tools: Read"),
  };
  const only = (root, folder) => `${KIT}/${folder}/${Object.keys(readTree(join(root, KIT, folder)))[0]}`;
  const edit = (root, path, from, to) => writeFiles(root, { [path]: read(root, path).replace(from, to) });

  test.each([
    ["deleted", (root) => rmSync(join(root, only(root, "permissions")))],
    ["edited", (root) => edit(root, only(root, "permissions"), "curl", "wget")],
    ["a guard that is gone", (root) => rmSync(join(root, only(root, "hooks")))],
    ["a guard with another script", (root) => edit(root, only(root, ".files"), "exit", "true")],
    ["amended", (root) => edit(root, "ws.yaml", /$/, "amend:\n  agents/r: { ap-tools: [Read, Bash] }\n")],
  ])("%s", (_how, lift) => {
    const { root } = add(LIMITED, "--allow-run");
    const lifted = () => codes(wsJson(root, ["check"])).filter((code) => code === "source-limit-lifted");
    expect(lifted()).toEqual([]);
    lift(root);
    ws(root, ["publish"]);
    expect([lifted().length, ws(root, ["check", "--strict"]).status]).toEqual([1, 1]);
  });
});

describe("a repository that is a plugin", () => {
  const CODEX = ".codex-plugin/plugin.json";

  test("gets manifests and no copies, and what was written by hand stays", () => {
    const byHand =
      '\ufeff{\n\t"name": "kit",\n\t"version": "0.9.0",\n\t"description": "For Codex.",\n\t"interface": {"a": 1}\n}\n';
    const root = gitRepo({ ...PLUGIN, [CODEX]: byHand, "skills/s/SKILL.md": doc("s") });
    commitAll(root);
    expect([ws(root, ["mirror"]).status, ws(root, ["pack", "--check"]).status, ws(root, ["pack"]).status]).toEqual([
      0, 1, 0,
    ]);
    expect(codes(wsJson(root, ["pack"]))).toEqual([]);
    expect(read(root, CODEX)).toBe(byHand.replace("0.9.0", "1.0.0"));
    commitAll(root);
    writeFiles(root, { [MANIFEST]: json({ name: "kit", version: "1.1.0", description: "More." }) });
    expect([
      ws(root, ["pack", "--check"]).status,
      ws(root, ["pack"]).status,
      ws(root, ["pack", "--check"]).status,
    ]).toEqual([1, 0, 0]);
    expect(JSON.parse(read(root, "gemini-extension.json"))).toEqual({
      name: "kit",
      version: "1.1.0",
      description: "More.",
    });
    expect(Object.keys(readTree(root)).filter((path) => path.endsWith("SKILL.md"))).toHaveLength(1);
  });

  test("is checked as that plugin", () => {
    const root = scratch({
      ...PLUGIN,
      "skills/s/SKILL.md": doc("s"),
      "hooks/hooks.json": hooks('"${CLAUDE_PLUGIN_ROOT}/hooks/gone.sh"'),
    });
    expect(ws(root, ["loads", "claude"]).stdout).toContain("kit:s");
    expect(codes(wsJson(root, ["check"]))).toContain("dead-guard");
  });
});

describe("a packed plugin", () => {
  const authored = (name, more = {}) =>
    gitRepo({
      "ws.yaml": `targets: [claude, gemini-cli]\nplugin: { name: ${name}, version: 1.0.0 }\n`,
      "vault/hooks/h.md": "---\nap-event: Stop\nap-command: sh scripts/a.sh\n---\n",
      "scripts/a.sh": "true\ntrue\n",
      ...more,
    });

  test("cannot have a name that Claude Code refuses", () =>
    expect(ws(authored("agent-skills"), ["pack"]).status).toBe(1));

  test("names what stays behind beside a script", () => {
    expect(wsJson(authored("kit", { "scripts/table.csv": "" }), ["pack"]).diagnostics).toMatchObject([
      { code: "not-packed", message: expect.stringContaining("scripts/table.csv") },
    ]);
  });

  test("keeps its scripts' line ends, and needs a new version for new content", () => {
    const [root, clone] = [authored("kit"), scratch()];
    ws(root, ["pack"]);
    commitAll(root);
    git(clone, "clone", "-q", "-c", "core.autocrlf=true", root, ".");
    for (const folder of ["plugin", "plugin/plugins/claude"])
      expect(read(clone, `${folder}/files/scripts/a.sh`)).toBe("true\ntrue\n");
    const said = () => codes(wsJson(root, ["pack", "--check"]));
    expect(said()).toEqual([]);
    writeFiles(root, { "scripts/a.sh": "false\n" });
    ws(root, ["pack"]);
    commitAll(root);
    expect(said()).toEqual(["same-version"]);
    writeFiles(root, { "ws.yaml": read(root, "ws.yaml").replace("1.0.0", "1.0.1") });
    ws(root, ["pack"]);
    expect(said()).toEqual([]);
  });
});
