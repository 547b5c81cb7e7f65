import { spawnSync } from "node:child_process";
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { findLoads } from "@ws/loads";
import { loadWorkspace } from "@ws/workspace";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { read, readTree, scratch, writeFiles } from "../../../test-support/scratch.js";
import { added } from "../../../test-support/sources.js";
import { codes, note, published } from "../../../test-support/workspace.js";
import { addSource, findOutdated } from "./index.js";

const KIT = "vault/sources/kit";
const json = JSON.stringify;
const SETTINGS = ".claude/settings.json";
const PLAIN = { ".claude/skills/plain/SKILL.md": note(["name: plain", "description: Plain."]) };
const agent = (...keys) => note(["name: a", "description: Reads.", ...keys]);
const entries = (command, matcher = "Bash") => ({ PreToolUse: [{ matcher, hooks: [{ type: "command", command }] }] });
const guard = (script, matcher?) => ({
  [SETTINGS]: json({ hooks: entries(`sh "$CLAUDE_PROJECT_DIR"/${script}`, matcher) }),
  [script]: "exit 2\n",
});
const denying = (...deny) => ({ [SETTINGS]: json({ permissions: { deny } }) });
const filesIn = (root) => ({ ...readTree(join(root, KIT)), "source.lock.json": undefined });
const isOutdated = async (root) => (await findOutdated(loadWorkspace(root))).outdated.length > 0;

test.each([
  ["a deny rule goes", denying("Bash(rm *)", "Read(./.env)"), denying("Read(./.env)")],
  ["all deny rules go", denying("Bash(rm *)"), { [SETTINGS]: undefined }],
  ["a deny becomes an ask", denying("Bash(rm *)"), { [SETTINGS]: json({ permissions: { ask: ["Bash(rm *)"] } }) }],
  ["a list of tools goes", { ".claude/agents/a.md": agent("tools: Read") }, { ".claude/agents/a.md": agent() }],
  ["a mode goes", { ".claude/agents/a.md": agent("permissionMode: plan") }, { ".claude/agents/a.md": agent() }],
  [
    "an agent is renamed, and gains a tool",
    { ".claude/agents/a.md": agent("tools: Read") },
    {
      ".claude/agents/a.md": undefined,
      ".claude/agents/b.md": agent("tools: Read, Bash").replace("name: a", "name: b"),
    },
  ],
  [
    "an override grants more",
    { "vault/agents/a.md": agent("ap-tools: Read") },
    { "vault/agents/a.md": agent("ap-tools: Read", "ap-overrides: { claude: { tools: 'Read, Bash' } }") },
  ],
  [
    "a skill is no longer manual",
    { ".claude/skills/a/SKILL.md": agent("disable-model-invocation: true") },
    { ".claude/skills/a/SKILL.md": agent(), ".claude/skills/a/new.txt": "New." },
  ],
  ["a guard goes", guard("tools/g.sh"), { [SETTINGS]: undefined, "tools/g.sh": undefined }],
  ["a guard checks fewer tools", guard("tools/g.sh", "Bash|Write"), guard("tools/g.sh")],
  [
    "an agent's own guard goes",
    { ".claude/agents/a.md": agent(`hooks: ${json(entries("exit 2"))}`) },
    { ".claude/agents/a.md": agent() },
  ],
])("when %s, the old limit stays and the source is outdated until that is allowed", async (_name, before, after) => {
  const { source, root, update } = await added({ ...PLAIN, ...before }, { allowRun: true });
  const held = filesIn(root);
  source.change(after);
  for (const round of [1, 2]) {
    expect([round, codes(await update({ allowRun: true })), filesIn(root)]).toEqual([
      round,
      ["needs-allow-widen"],
      held,
    ]);
    expect(await isOutdated(root)).toBe(true);
  }
  expect(codes(await update({ allowRun: true, allowWiden: true }))).toEqual([]);
  expect(filesIn(root)).not.toEqual(held);
  expect(await isOutdated(root)).toBe(false);
});

test.each([
  ["a rule is added", denying("Bash(rm *)"), denying("Bash(rm *)", "Read(./.env)")],
  [
    "a tool goes",
    { ".claude/agents/a.md": agent("tools: Read, Bash") },
    { ".claude/agents/a.md": agent("tools: Read") },
  ],
  ["a limited agent goes", { ".claude/agents/a.md": agent("tools: Read") }, { ".claude/agents/a.md": undefined }],
  [
    "a rule moves to another note",
    { "vault/permissions/a.md": note("ap-deny: [Bash]", "") },
    { "vault/permissions/a.md": undefined, "vault/permissions/b.md": note("ap-deny: [Bash]", "") },
  ],
])("when %s, no consent is needed", async (_name, before, after) => {
  const { source, root, update } = await added({ ...PLAIN, ...before });
  const held = filesIn(root);
  source.change(after);
  expect([codes(await update()), await isOutdated(root)]).toEqual([[], false]);
  expect(filesIn(root)).not.toEqual(held);
});

test("a guard that is renamed stays until the new one is allowed", async () => {
  const { source, root, update } = await added(guard("tools/g.sh"), { allowRun: true });
  const held = filesIn(root);
  source.change({ ...guard("checks/new.sh"), "tools/g.sh": undefined });
  expect([codes(await update()), filesIn(root)]).toEqual([["needs-allow-run", "needs-allow-widen"], held]);
  expect(await isOutdated(root)).toBe(true);
  expect([codes(await update({ allowRun: true })), await isOutdated(root)]).toEqual([[], false]);
  expect(Object.keys(readTree(join(root, KIT))).sort()).toEqual([
    ".files/repository/checks/new.sh",
    "hooks/pre-tool-use-new.md",
    "source.lock.json",
  ]);
});

test("what a source was added without does not make it outdated, but a new hook does until it is declined too", async () => {
  const { source, root, update } = await added({
    ...PLAIN,
    ".mcp.json": json({ mcpServers: { db: { command: "db" } } }),
  });
  source.change({ "README.md": "Hello." });
  await update();
  expect(await isOutdated(root)).toBe(false);
  source.change(guard("tools/g.sh"));
  await update();
  await update();
  expect(await isOutdated(root)).toBe(true);
  await addSource(loadWorkspace(root), source.url, { name: "kit" });
  expect(await isOutdated(root)).toBe(false);
});

describe("both sides change one note", () => {
  test.each([
    [(rules) => `ap-deny: [${rules.join(", ")}]`],
    [(rules) => `ap-deny:\n${rules.map((rule) => `  - ${rule}`).join("\n")}`],
  ])("a list merges by entry (%#)", async (spell) => {
    const path = "permissions/p.md";
    const text = (...rules) => note(["# Ours.", spell(rules)], "");
    const { source, root, update } = await added({ [`vault/${path}`]: text("Bash") });
    writeFiles(root, { [`${KIT}/${path}`]: text("Bash", "Edit") });
    source.change({ [`vault/${path}`]: text("Bash", "WebFetch") });
    expect([codes(await update()), await isOutdated(root)]).toEqual([[], false]);
    expect(read(root, `${KIT}/${path}`)).toBe(text("Bash", "Edit", "WebFetch"));
  });

  test("a real conflict leaves the source outdated until the file is edited", async () => {
    const { source, root, update } = await added({ "vault/rules/r.md": "One.\n" });
    writeFiles(root, { [`${KIT}/rules/r.md`]: "Mine.\n" });
    source.change({ "vault/rules/r.md": "Theirs.\n" });
    expect(codes(await update())).toEqual(["source-conflict"]);
    await update();
    expect(await isOutdated(root)).toBe(true);
    writeFiles(root, { [`${KIT}/rules/r.md`]: "Mine, and theirs.\n" });
    expect(await isOutdated(root)).toBe(false);
  });
});

describe("an item is taken whole or left out whole", () => {
  const SKILL = { ".claude/skills/a/SKILL.md": agent() };
  const PLUGIN_PARTS = {
    ".claude/skills/a/.claude-plugin/plugin.json": json({ name: "a" }),
    ".claude/skills/a/hooks/hooks.json": json({ hooks: entries("./x.sh") }),
    ".claude/skills/a/.mcp.json": json({ mcpServers: { db: { command: "db" } } }),
  };

  test.each([
    ["an agent with a guard", { ".claude/agents/a.md": agent("tools: Bash", `hooks: ${json(entries("exit 2"))}`) }],
    ["a skill that is a plugin too", { ...SKILL, ...PLUGIN_PARTS }],
    [
      "a skill with one inside it that runs",
      { ...SKILL, ".claude/skills/a/b/SKILL.md": note("description: d", "!`id`\n") },
    ],
    [
      "a skill that asks Codex for a server",
      { ...SKILL, ".claude/skills/a/agents/openai.yaml": "dependencies:\n  tools: []\n" },
    ],
  ])("%s", async (_name, files) => {
    const { root, result, update } = await added({ ...PLAIN, ...files });
    expect([codes(result), Object.keys(filesIn(root)).sort()]).toEqual([
      ["needs-allow-run"],
      ["skills/plain/SKILL.md", "source.lock.json"],
    ]);
    await update({ allowRun: true });
    expect(["agents/a.md", "skills/a/SKILL.md"].some((path) => existsSync(join(root, KIT, path)))).toBe(true);
  });

  test("and the hooks and servers in a skill's folder are shown as loaded", () => {
    const { loads } = findLoads(scratch({ ...SKILL, ...PLUGIN_PARTS }), { only: ["claude"] });
    expect(loads.map(({ kind, name }) => `${kind} ${name}`)).toEqual(["skill a", "hook PreToolUse: ./x.sh", "mcp db"]);
  });
});

describe("a source's guard blocks from a path with a space", () => {
  const SCRIPT = {
    "scripts/g.sh": '. "${CLAUDE_PLUGIN_ROOT:-$(dirname "$0")/..}/scripts/no.sh"\n',
    "scripts/no.sh": "echo NO; exit 2\n",
  };
  const plugin = (entry) => ({
    ".claude-plugin/plugin.json": json({ name: "p" }),
    "hooks/hooks.json": json({ hooks: { PreToolUse: [{ hooks: [{ type: "command", ...entry }] }] } }),
  });
  const loose = (command) => ({ [SETTINGS]: json({ hooks: entries(command) }) });

  test.each([
    loose('sh "$CLAUDE_PROJECT_DIR"/scripts/g.sh'),
    loose('sh "${CLAUDE_PROJECT_DIR}/scripts/g.sh"'),
    loose("sh $CLAUDE_PROJECT_DIR/scripts/g.sh"),
    loose("sh ./scripts/g.sh"),
    loose("sh 'scripts/g.sh'"),
    loose("sh -c 'sh scripts/g.sh'"),
    loose('sh -c "sh scripts/g.sh"'),
    loose('test -f scripts/g.sh && x="$(cat scripts/g.sh)" && sh scripts/g.sh'),
    plugin({ command: "sh ${CLAUDE_PLUGIN_ROOT}/scripts/g.sh" }),
    plugin({ command: "sh", args: ["${CLAUDE_PLUGIN_ROOT}/scripts/g.sh", "it's $x"] }),
    { ".claude/agents/a.md": agent(`hooks: ${json(entries('sh "$CLAUDE_PROJECT_DIR"/scripts/g.sh'))}`) },
    {
      ".claude-plugin/plugin.json": json({ name: "p" }),
      "agents/a.md": agent(`hooks: ${json(entries("sh ${CLAUDE_PLUGIN_ROOT}/scripts/g.sh"))}`),
    },
  ])("%j", async (files) => {
    const { root } = await added({ ...files, ...SCRIPT }, { allowRun: true });
    published(root);
    const moved = join(scratch(), "my project");
    cpSync(root, moved, { recursive: true });
    const keys = existsSync(join(root, SETTINGS))
      ? JSON.parse(read(root, SETTINGS))
      : parse(read(root, ".claude/agents/a.md").split("---\n")[1]);
    const [{ command, args }] = keys.hooks.PreToolUse[0].hooks;
    const env = { PATH: process.env.PATH, CLAUDE_PROJECT_DIR: moved };
    const { status, stdout } = spawnSync("sh", ["-c", command], { cwd: scratch(), env, encoding: "utf8" });
    expect([status, stdout, args]).toEqual([2, "NO\n", undefined]);
  });
});
