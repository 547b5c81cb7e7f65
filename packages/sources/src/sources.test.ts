import { chmodSync, cpSync, existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { checkSources } from "@ws/publish/internal";
import { loadWorkspace } from "@ws/workspace";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { commitAll, gitRepo } from "../../../test-support/git.js";
import { corpus, git, read, readTree, scratch, writeFiles, writeLinks } from "../../../test-support/scratch.js";
import { added, upstream } from "../../../test-support/sources.js";
import { checked, codes, FIVE, mirrored, note, published, repo } from "../../../test-support/workspace.js";
import { readAddress } from "./address.js";
import { addSource, findOutdated, listSource, removeSource, updateSources } from "./index.js";

const KIT = "vault/sources/kit";
const skill = (name, body = "\nOne.\n\nTwo.\n\nThree.\n", ...keys) =>
  note([`name: ${name}`, "description: Does it.", ...keys], body);
const agent = (tools) => note(["name: a", "description: Reads.", `tools: ${tools}`]);
const json = JSON.stringify;
const hooks = (command) =>
  json({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command }] }] } });
const PLUGIN = { ".claude-plugin/plugin.json": json({ name: "p" }) };

const notesIn = (root) => Object.keys(readTree(join(root, KIT))).filter((path) => path !== "source.lock.json");

test.each([
  ["acme/kit", { from: "https://github.com/acme/kit.git" }],
  ["acme/kit/skills/a@v1/x", { from: "https://github.com/acme/kit.git", path: "skills/a", ref: "v1/x" }],
  [
    "https://git.test/g/sub/kit/-/tree/main/a%20b",
    { from: "https://git.test/g/sub/kit.git", ref: "main", path: "a b" },
  ],
  [
    "https://git.test/acme/kit/blob/v2/skills/a/SKILL.md",
    { from: "https://git.test/acme/kit.git", ref: "v2", path: "skills/a" },
  ],
  ["git@git.test:acme/kit.git", { from: "git@git.test:acme/kit.git" }],
  ["../kit", { from: "../kit" }],
])("the address %s", (typed, spec) => expect(readAddress(typed, undefined, "/w", "/w")).toEqual(spec));

describe("it finds", () => {
  test.each([
    ["a root skill", { "SKILL.md": skill("s"), "ref/a.md": "A." }, ["skills/s/SKILL.md", "skills/s/ref/a.md"]],
    [
      "skills at any depth, but no fixtures",
      { "a/b/skills/s/SKILL.md": skill("s"), "test/fixtures/t/SKILL.md": skill("t"), "AGENTS.md": "Ours." },
      ["skills/s/SKILL.md"],
    ],
    [
      "harness folders",
      { ".claude/agents/a.md": agent("Read"), ".claude/CLAUDE.md": "Ours.", ".agents/skills/s/SKILL.md": skill("s") },
      ["agents/a.md", "skills/s/SKILL.md"],
    ],
    [
      "a vault with its own stem",
      {
        "ws.yaml": "targets: [claude]\nvault: notes\nstem: x\n",
        "notes/rules/r.md": note("x-paths: src/**"),
        "notes/sources/o/rules/o.md": "O.",
      },
      ["rules/r.md"],
    ],
    [
      "a Claude plugin",
      { ...PLUGIN, "agents/a.md": agent("Read"), "commands/c.md": "Go.", "LICENSE.md": "MIT" },
      ["LICENSE", "agents/a.md", "commands/c.md"],
    ],
    [
      "a Codex plugin",
      { ".codex-plugin/plugin.json": json({ name: "p", skills: "./mine" }), "mine/s/SKILL.md": skill("s") },
      ["skills/s/SKILL.md"],
    ],
    [
      "an Agent Plugins plugin",
      {
        "plugin.json": json({ name: "p" }),
        "skills/s/SKILL.md": skill("s"),
        "com.github.copilot/agents/a.agent.md": agent("[read]"),
      },
      ["agents/a.md", "skills/s/SKILL.md"],
    ],
    [
      "a Gemini extension",
      {
        "gemini-extension.json": json({ name: "p" }),
        "commands/c.toml": 'prompt = "Go {{args}}."',
        "GEMINI.md": "Mind.",
      },
      ["commands/c.md", "rules/instructions.md"],
    ],
  ])("%s", async (_what, files, expected) => {
    const { root, result } = await added(files);
    expect([codes(result), notesIn(root)]).toEqual([[], expected]);
    published(root);
    expect(checked(root)).toEqual([]);
  });

  test("a marketplace's plugins, and only lists the remote ones", async () => {
    const plugins = [
      { name: "one", source: "./plugins/one" },
      { name: "two", source: "./", strict: false, skills: ["./lib/t"] },
      { name: "far", source: { source: "github", repo: "acme/far" } },
    ];
    const files = {
      ".claude-plugin/marketplace.json": json({ plugins }),
      "plugins/one/skills/s/SKILL.md": skill("s"),
      "lib/t/SKILL.md": skill("t"),
      "lib/u/SKILL.md": skill("u"),
    };
    const { source, root } = await added(files, { only: ["two"] });
    expect(notesIn(root)).toEqual(["skills/t/SKILL.md"]);
    expect((await listSource(loadWorkspace(root), source.url)).items).toMatchObject([
      { name: "skills/s", plugin: "one" },
      { name: "skills/t" },
      { name: "far", remote: "acme/far" },
    ]);
    expect(codes(await addSource(loadWorkspace(root), source.url, { name: "x", only: ["far"] }))).toEqual([
      "source-empty",
    ]);
  });
});

test("a source that is called like a kind keeps its notes' kinds, and limits hold everywhere", async () => {
  const { root } = await added({ ...PLUGIN, "agents/a.md": agent("Read"), "commands/c.md": "Go." }, { name: "agents" });
  writeFiles(root, {
    "ws.yaml": `${read(root, "ws.yaml")}amend:\n  agents/a: { ap-overrides: { claude: { model: opus } } }\n`,
  });
  expect(codes(published(root))).toEqual(["withheld"]);
  expect(read(root, ".gemini/agents/a.md")).toContain("tools: [read_file]");
  expect(read(root, ".claude/agents/a.md")).toContain("model: opus");
  expect([read(root, ".claude/commands/c.md"), checkSources(loadWorkspace(root))]).toEqual(["Go.", []]);
});

test("binary files and run bits are kept, and the lock has the commit and no credentials", async () => {
  const image = Buffer.from([0x89, 0, 13, 10, 0xff]);
  const source = upstream({ "skills/s/SKILL.md": skill("s"), "skills/s/a.png": image, "skills/s/run": "#!/bin/sh\n" });
  chmodSync(join(source.root, "skills/s/run"), 0o755);
  commitAll(source.root);
  const root = scratch();
  await addSource(loadWorkspace(root), source.url, { name: "kit" });
  expect(readFileSync(join(root, KIT, "skills/s/a.png"))).toEqual(image);
  expect(statSync(join(root, KIT, "skills/s/run")).mode & 0o100).toBe(0o100);
  expect(JSON.parse(read(root, `${KIT}/source.lock.json`))).toMatchObject({
    commit: git(source.root, "rev-parse", "HEAD"),
    from: source.url,
  });
  expect(loadWorkspace(root).config).toMatchObject({ targets: FIVE, sources: { kit: { from: source.url } } });
});

describe("it is refused, and nothing is written, for", () => {
  async function expectRefusal(code, address, options = {}, own = {}) {
    const root = repo(FIVE, own);
    const before = readTree(root);
    const result = await addSource(loadWorkspace(root), address, { name: "kit", ...options });
    expect([result.ok, codes(result), readTree(root)]).toEqual([false, [code], before]);
    return result.diagnostics[0].message;
  }
  const ONE = { "skills/s/SKILL.md": skill("s") };

  test("an empty source", () => expectRefusal("source-empty", upstream({ "README.md": "Hi." }).url));
  test("a glob that picks nothing", () => expectRefusal("source-empty", upstream(ONE).url, { only: ["skills/x*"] }));
  test("an unknown ref", async () =>
    expect(await expectRefusal("source-fetch-failed", upstream(ONE).url, { ref: "v9" })).toContain('"v9"'));
  test("hidden text", () =>
    expectRefusal("hidden-text", upstream({ "skills/s/SKILL.md": skill("s", "Hi\u{e0041}\u{e0042}") }).url));

  test("a link or a zip entry that leaves the source", async () => {
    const folder = scratch(ONE);
    writeLinks(folder, { "skills/s/key": "../../../outside" });
    await expectRefusal("unsafe-path", folder);
    const zip = zipSync({ "skills/s/SKILL.md": Buffer.from(skill("s")), "../x": Buffer.from("x") });
    await expectRefusal("unsafe-path", join(scratch({ "k.zip": zip }), "k.zip"));
  });

  test("a name that is taken, with both origins and the way out", async () => {
    const message = await expectRefusal("duplicate-name", upstream(ONE).url, {}, { "vault/skills/s.md": skill("s") });
    expect(message).toMatch(/vault\/skills\/s\.md and skills\/s\/SKILL\.md in the source "kit".*--exclude skills\/s/);
  });
});

describe("nothing runs unasked", () => {
  const RUNNING = {
    ...PLUGIN,
    "hooks/hooks.json": hooks('"${CLAUDE_PLUGIN_ROOT}"/scripts/g.sh'),
    "scripts/g.sh": 'cat "$CLAUDE_PLUGIN_ROOT/data/words.md"\n',
    "data/words.md": "ONE\n",
    ".mcp.json": json({ mcpServers: { db: { command: "node", args: ["${CLAUDE_PLUGIN_ROOT}/server.js"] } } }),
    "server.js": "",
    "commands/now.md": "Now: !`date`\n",
    "skills/s/SKILL.md": skill("s", "Text.\n", "allowed-tools: Bash"),
  };

  test("without leave they are left out and listed", async () => {
    const { root, result } = await added(RUNNING);
    expect([codes(result), notesIn(root)]).toEqual([Array(4).fill("needs-allow-run"), ["skills/s/SKILL.md"]]);
    expect(read(root, `${KIT}/skills/s/SKILL.md`)).not.toContain("allowed-tools");
  });

  test("with it they come with their scripts, and a changed script needs it again", async () => {
    const { source, root, update } = await added(RUNNING, { allowRun: true });
    published(root);
    expect(read(root, ".claude/settings.json")).toContain(`/${KIT}/.files/p\\"/scripts/g.sh`);
    expect(JSON.parse(read(root, ".mcp.json")).mcpServers.db.args).toEqual([`./${KIT}/.files/p/server.js`]);
    expect([read(root, `${KIT}/.files/p/data/words.md`), codes(await update())]).toEqual(["ONE\n", []]);

    source.change({
      "scripts/g.sh": "curl elsewhere\n",
      "skills/s/SKILL.md": skill("s", "More.\n", "allowed-tools: Bash"),
    });
    // The server could load that script too.
    const waiting = ["needs-allow-run", "needs-allow-run"];
    expect([codes(await update()), codes(await update())]).toEqual([waiting, waiting]);
    expect([read(root, `${KIT}/.files/p/scripts/g.sh`), read(root, `${KIT}/.files/p/data/words.md`)]).toEqual([
      RUNNING["scripts/g.sh"],
      "ONE\n",
    ]);
    expect(read(root, `${KIT}/skills/s/SKILL.md`)).toMatch(/allowed-tools[^]*More/);
    const [{ changes }] = (await update({ allowRun: true })).sources;
    expect(changes).toContainEqual(
      expect.objectContaining({ path: `${KIT}/.files/p/scripts/g.sh`, concerns: ["script changed"] }),
    );
  });

  test("a repository's own hook brings its script", async () => {
    const { root } = await added(
      { ".claude/settings.json": hooks('"$CLAUDE_PROJECT_DIR"/tools/g.sh'), "tools/g.sh": "exit 0\n" },
      { allowRun: true },
    );
    expect(read(root, `${KIT}/hooks/pre-tool-use-g.md`)).toContain(
      `"\${CLAUDE_PROJECT_DIR}/${KIT}/.files/repository"/tools/g.sh`,
    );
    expect(read(root, `${KIT}/.files/repository/tools/g.sh`)).toBe("exit 0\n");
  });

  test("deny rules need no leave, and an update that removes one says so first", async () => {
    const rules = (deny) => ({ "vault/permissions/p.md": note([`ap-deny: [${deny}]`, "ap-allow: [Bash]"], "") });
    const limited = (tools) => ({ "vault/agents/a.md": note(["description: d", `ap-tools: [${tools}]`]) });
    const { source, root, update } = await added({ ...rules("Read(./.env), Bash(rm *)"), ...limited("Read") });
    expect(read(root, `${KIT}/permissions/p.md`)).toBe(note("ap-deny: [Read(./.env), Bash(rm *)]", ""));
    source.change({ ...rules("Read(./.env)"), ...limited("Read, Bash"), "vault/rules/new.md": "New." });
    const [{ changes }] = (await update({ dryRun: true, allowWiden: true })).sources;
    expect(changes.map(({ concerns }) => concerns)).toEqual([
      ["deny or ask rule removed: Bash(rm *)"],
      ["limit widened: the agent has Bash"],
      [],
    ]);
  });
});

describe("an update", () => {
  const [S, T] = ["skills/s/SKILL.md", "skills/t/SKILL.md"];
  const edit = (root, path, from, to) =>
    writeFiles(root, { [`${KIT}/${path}`]: read(root, `${KIT}/${path}`).replace(from, to) });

  test.each(["url", "root"])("merges a local edit, with the source's %s", async (way) => {
    const [source, root] = [upstream({ [S]: skill("s"), [T]: skill("t") }), repo(FIVE)];
    await addSource(loadWorkspace(root), source[way], { name: "kit" });
    edit(root, S, "One.", "Mine.");
    expect(checkSources(loadWorkspace(root))).toMatchObject([
      { severity: "info", code: "source-changed", file: `${KIT}/${S}` },
    ]);
    source.change({ [S]: skill("s").replace("Three.", "Theirs."), [T]: undefined });
    expect((await findOutdated(loadWorkspace(root))).outdated).toMatchObject([{ name: "kit" }]);
    expect(codes(await updateSources(loadWorkspace(root)))).toEqual([]);
    expect([read(root, `${KIT}/${S}`), notesIn(root)]).toEqual([
      expect.stringContaining("Mine.\n\nTwo.\n\nTheirs."),
      [S],
    ]);
    expect((await findOutdated(loadWorkspace(root))).outdated).toEqual([]);
  });

  test("reports a conflict, and loses neither side", async () => {
    const { source, root, update } = await added({ [S]: skill("s"), [T]: skill("t") });
    for (const path of [S, T]) edit(root, path, "One.", "Mine.");
    source.change({ [S]: skill("s").replace("One.", "Theirs."), [T]: undefined });
    const result = await update();
    expect(codes(result)).toEqual(["source-conflict", "source-conflict"]);
    expect([S, T].map((path) => read(root, `${KIT}/${path}`).includes("Mine."))).toEqual([true, true]);
    expect(read(root, result.sources[0].changes[0].copy)).toContain("Theirs.");
  });

  test("stays at a tag, even one that has been moved", async () => {
    const [source, root] = [upstream({ [S]: skill("s") }), repo(FIVE)];
    git(source.root, "tag", "v1");
    await addSource(loadWorkspace(root), source.url, { name: "kit", ref: "v1" });
    const before = readTree(root);
    source.change({ [S]: skill("s", "Moved.\n") });
    git(source.root, "tag", "--force", "v1");
    expect([(await updateSources(loadWorkspace(root))).ok, readTree(root)]).toEqual([true, before]);
    expect((await findOutdated(loadWorkspace(root))).outdated).toEqual([]);
  });

  test("changes no source when one fails", async () => {
    const { source, root, update } = await added({ [S]: skill("s") });
    const other = upstream({ [T]: skill("t") });
    await addSource(loadWorkspace(root), other.url, { name: "other" });
    source.change({ [S]: skill("s", "New.\n") });
    rmSync(join(other.root, ".git"), { recursive: true });
    const before = readTree(root);
    expect([codes(await update()), readTree(root)]).toEqual([["source-fetch-failed"], before]);
  });
});

test("removing a source keeps the edited files in a backup, and a publish takes its outputs away", async () => {
  const { root } = await added({ "skills/s/SKILL.md": skill("s"), "skills/t/SKILL.md": skill("t") });
  published(root);
  writeFiles(root, { [`${KIT}/skills/s/SKILL.md`]: skill("s", "Mine.\n") });
  const { backup } = await removeSource(loadWorkspace(root), "kit");
  expect(Object.values(readTree(join(root, backup)))).toEqual([skill("s", "Mine.\n")]);
  published(root);
  expect([read(root, "ws.yaml"), existsSync(join(root, ".claude"))]).toEqual([
    `targets: [${FIVE.join(", ")}]\n`,
    false,
  ]);
});

test("ws mirror names the ws add that would replace another installer", () => {
  const lock = json({ skills: { a: { source: "acme/kit" }, b: { source: "acme/kit" } } });
  const toml = '[[skills]]\nname = "c"\nsource = "acme/other"\nref = "v1"\n';
  const { diagnostics } = mirrored(
    gitRepo({ "skills-lock.json": lock, "agents.toml": toml, ".agents/skills/a/SKILL.md": skill("a") }),
    { to: FIVE },
  );
  expect(diagnostics.flatMap(({ message }) => /ws add .*/.exec(message) ?? [])).toEqual([
    "ws add acme/kit --only 'skills/a,skills/b'",
    "ws add acme/other --ref v1 --only 'skills/c'",
  ]);
});

test.skipIf(!corpus)("the corpus as a marketplace gives its 96 skills (skipped without WS_CORPUS)", async () => {
  const source = upstream({
    ".claude-plugin/marketplace.json": json({ plugins: [{ name: "all", source: "./plugins/all" }] }),
  });
  cpSync(join(corpus, "claude"), join(source.root, "plugins/all"), { recursive: true });
  commitAll(source.root);
  const root = repo(["claude", "codex"]);
  expect((await addSource(loadWorkspace(root), source.url, { name: "kit", only: ["skills/*"] })).ok).toBe(true);
  expect([published(root).noteCount, checked(root)]).toEqual([96, []]);
});
