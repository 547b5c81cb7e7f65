import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { findLoads } from "@ws/loads";
import { renderHooksJson, renderNote } from "@ws/overrides-render";
import { describe, expect, test } from "vitest";
import { gitRepo } from "../../../../test-support/git.js";
import { read, readTree, writeFiles, writeLinks } from "../../../../test-support/scratch.js";
import {
  checked,
  codes,
  FIVE,
  imported,
  note,
  published,
  repo,
  tryPublish,
} from "../../../../test-support/workspace.js";

const json = JSON.stringify;
const SETTINGS = ".claude/settings.json";
const named = (...keys) => note(["name: a", "description: d", ...keys], "THE_TEXT\n");
const hooks = (matcher, entry) => ({ hooks: { PreToolUse: [{ matcher, hooks: [{ type: "command", ...entry }] }] } });

function mirror(files, targets = FIVE) {
  const tops = [...new Set(Object.keys(files).map((path) => path.split("/")[0]))];
  const root = gitRepo({ ...files, "ws.yaml": `targets: [${targets}]\nmirror: [${tops}]\n` });
  const result = published(root);
  expect(checked(root)).toEqual([]);
  return { root, result };
}

/** The harnesses that load the text of `THE_TEXT`. */
const readers = (root, only = FIVE) =>
  findLoads(root, { only })
    .loads.filter(({ path }) => read(root, path).includes("THE_TEXT"))
    .map(({ target }) => target);

/** What each of a harness's hooks before a tool answers, joined. */
function ask(root, file, tool_name, tool_input, env = {}) {
  const { hooks: events } = JSON.parse(read(root, file));
  const entries = (events.PreToolUse ?? events.BeforeTool)
    .filter(({ matcher = ".*" }) => new RegExp(`^(?:${matcher})$`).test(tool_name))
    .flatMap((group) => group.hooks ?? group);
  const options = { cwd: root, input: json({ tool_name, tool_input, cwd: root }), env: { ...process.env, ...env } };
  const runs = entries.map(({ command }) => spawnSync("sh", ["-c", command], options));
  return runs.some(({ status, stdout }) => status === 2 || /deny|block/.test(stdout)) ? "blocked" : "runs";
}

describe("a harness that reads another's copy", () => {
  test.each([
    ["disallowedTools: Edit, Write, Bash", /tools: \[read, search, web, agent, skill, todo\]/],
    ["permissionMode: plan", /tools: \[read, search, todo, web\]/],
    ["tools: Read, Edit", /tools: \[read\]/],
  ])("gets its own where the original's %s would not hold", (key, tools) => {
    const { root } = mirror({ ".claude/agents/a.md": named(key) });
    expect(read(root, ".github/agents/a.agent.md")).toMatch(tools);
    expect(readers(root)).toEqual(["claude", "gemini-cli", "opencode", "copilot"]);
  });

  test("gets none where it does hold", () => {
    expect(existsSync(join(mirror({ ".claude/agents/a.md": named("tools: Read, Grep") }).root, ".github/agents"))).toBe(
      false,
    );
  });

  test.each([
    [{ ".claude/agents/a.md": named("hooks: { PreToolUse: [] }") }],
    [{ "vault/agents/a.md": named("ap-deny-tools: [Bash]", "ap-targets: claude") }],
    [{ "vault/agents/a.md": named("ap-tools: [Read]", "ap-targets: [claude, copilot]") }, ["claude", "copilot"]],
  ])("is kept from one that it could not limit (%#)", (files, expected = ["claude"]) => {
    const all = ["claude", "copilot", "cursor", "goose"];
    const root = repo(all, { ...files, "ws.yaml": `targets: [${all}]\nmirror: [.claude/agents]\n` });
    published(root);
    expect(readers(root, all)).toEqual(expected);
  });

  test("keeps a skill from Claude Code too if nothing can hide it, until that is accepted", () => {
    const root = repo(["claude", "devin"], { "vault/skills/a.md": named("ap-manual: true") });
    expect(codes(published(root))).toEqual(["withheld", "withheld"]);
    expect(readers(root, ["claude", "devin"])).toEqual([]);
    writeFiles(root, { "vault/skills/a.md": named("ap-manual: true", "ap-allow-widening: devin") });
    published(root);
    expect(readers(root, ["claude", "devin"])).toEqual(["claude", "devin"]);
  });

  test("is named where it read the original before, and cannot be kept from it", () => {
    const { result } = mirror({ ".claude/skills/a/SKILL.md": named("disable-model-invocation: true") }, [
      "claude",
      "devin",
    ]);
    expect(result.diagnostics).toMatchObject([{ severity: "warning", code: "cross-read", target: "devin" }]);
  });
});

test("an imported mode holds in the others, and takes nothing more from Claude Code", () => {
  const root = repo(FIVE, { ".claude/agents/a.md": named("permissionMode: plan") });
  imported(root);
  writeFiles(root, { "vault/agents/a.md": `${read(root, "vault/agents/a.md")}More.\n` });
  published(root);
  expect(read(root, ".claude/agents/a.md")).toBe(named("permissionMode: plan") + "More.\n");
  expect(read(root, ".gemini/agents/a.md")).not.toMatch(/write_file|replace|shell/);
});

describe("a skill that OpenCode finds in Claude Code's folder", () => {
  test("is withheld if it is manual and the settings leave no room to deny it", () => {
    const root = repo(FIVE, {
      "vault/skills/a.md": named("ap-manual: true"),
      "opencode.json": '{"permission":"allow"}',
    });
    expect(published(root).diagnostics).toContainEqual(expect.objectContaining({ code: "withheld", target: "claude" }));
    expect(existsSync(join(root, ".claude/skills"))).toBe(false);
  });

  test.each([[[]], [["disable-model-invocation: true"]]])(
    "gets a command in its place if it holds shell text %j",
    (keys) => {
      const { root } = mirror({
        ".claude/skills/a/SKILL.md": note(["name: a", "description: d", ...keys], "!`date`\n"),
      });
      expect(read(root, ".opencode/commands/a.md")).toContain("Read the file `.claude/skills/a/SKILL.md`");
      expect(existsSync(join(root, "opencode.json"))).toBe(keys.length > 0);
    },
  );
});

test("Codex is said to lack a skill whose file a person has made a link", () => {
  const root = repo(["claude", "codex"], { "vault/skills/a.md": named() });
  writeLinks(root, { ".codex/skills/a/SKILL.md": "../../../.claude/skills/a/SKILL.md" });
  expect(published(root).diagnostics).toContainEqual(expect.objectContaining({ code: "not-loaded", target: "codex" }));
});

describe("what its own harness has switched off is not mirrored", () => {
  test.each([
    ["CLAUDE.md", "THE_TEXT\n", { claudeMdExcludes: ["**/CLAUDE.md"] }],
    [".claude/rules/a.md", "THE_TEXT\n", { claudeMdExcludes: ["**/rules/**"] }],
    [".claude/skills/a/SKILL.md", named(), { skillOverrides: { a: "off" } }],
    [".claude/commands/a.md", "THE_TEXT\n", { skillOverrides: { a: "off" } }],
    ["x.txt", "", { disableAllHooks: true, ...hooks("Bash", { command: "THE_TEXT" }) }],
  ])("%s", (path, text, settings) => {
    const three = ["claude", "codex", "gemini-cli"];
    const { root, result } = mirror({ [path]: text, [SETTINGS]: json(settings) }, three);
    expect([result.changes, readers(root, three)]).toEqual([[], []]);
    const switchedOn = { ...settings, claudeMdExcludes: [], skillOverrides: {}, disableAllHooks: false };
    expect(mirror({ [path]: text, [SETTINGS]: json(switchedOn) }, three).result.changes).not.toEqual([]);
  });

  test("nor are instructions that are meant for code review", () => {
    const rule = (agent) => ({
      ".github/instructions/a.instructions.md": note(['applyTo: "**"', `excludeAgent: ${agent}`], "THE_TEXT\n"),
    });
    expect(readers(mirror(rule("cloud-agent")).root)).toEqual(["copilot"]);
    expect(readers(mirror(rule("code-review")).root)).toEqual(FIVE);
  });
});

describe("a guard hook", () => {
  const guard = (...keys) => note(["ap-event: PreToolUse", "ap-matcher: Bash", "ap-command: exit 2", ...keys], "");

  test("holds only on its condition, and Claude Code's entry stands aside for Copilot", () => {
    const root = repo(FIVE, { "vault/hooks/h.md": guard('ap-overrides: { claude: { if: "Bash(rm *)" } }') });
    published(root);
    for (const file of [".codex/hooks.json", ".github/hooks/ws.json"])
      expect(["ls && rm x", "ls"].map((command) => ask(root, file, "Bash", { command }))).toEqual(["blocked", "runs"]);
    expect(ask(root, SETTINGS, "Bash", { command: "ls" }, { COPILOT_CLI: "1", CLAUDECODE: "" })).toBe("runs");
  });

  test("with a condition is not run by a Copilot that it is not for", () => {
    const keys = ["ap-targets: claude", 'ap-overrides: { claude: { if: "Bash(rm *)" } }'];
    const root = repo(FIVE, { "vault/hooks/h.md": guard(...keys) });
    expect(codes(published(root))).toEqual([]);
    expect(ask(root, SETTINGS, "Bash", { command: "ls" }, { COPILOT_CLI: "1", CLAUDECODE: "" })).toBe("runs");
  });

  test("that is mirrored with a condition is named, since Copilot runs that entry itself", () => {
    const { result } = mirror({ [SETTINGS]: json(hooks("Bash", { command: "exit 2", if: "Bash(rm *)" })) });
    expect(result.diagnostics).toMatchObject([{ severity: "warning", code: "cross-read", target: "copilot" }]);
  });

  test.each([
    ["Edit|Bash", "exit 2", "Edit"],
    ["", "exit 2", "Read|Edit|Write|Grep"],
    ["Bash", `echo '{"decision": "block"}'`, "Bash"],
    ["Bash", "exit 2", undefined],
  ])("that is mirrored for %j as %s is translated for Copilot on %s", (matcher, command, translated) => {
    const { root } = mirror({ [SETTINGS]: json(hooks(matcher, { command })) });
    const entries = JSON.parse(read(root, ".github/hooks/ws.json")).hooks.PreToolUse;
    expect(entries.find((entry) => entry.command.startsWith("node"))?.matcher).toBe(translated);
  });

  test("whose matcher is a pattern checks the tools that it matches", () => {
    const root = repo(FIVE, { "vault/hooks/h.md": guard().replace("Bash", "(Edit|Write).*") });
    published(root);
    expect(JSON.parse(read(root, ".gemini/settings.json")).hooks.BeforeTool[0].matcher).toBe("write_file|replace");
  });

  test("for some starts only is not run at every start", () => {
    const root = repo(FIVE, {
      "vault/hooks/h.md": note(["ap-event: SessionStart", "ap-matcher: compact", "ap-command: x"], ""),
    });
    published(root);
    const running = findLoads(root, { only: FIVE }).loads.map(({ target }) => target);
    expect(running).toEqual(["claude", "codex", "gemini-cli"]);
  });

  test("keeps Gemini CLI's own input if its script is written for that", () => {
    const script = { "g.sh": `grep -q '"run_shell_command"' && { echo no >&2; exit 2; }; exit 0\n` };
    const root = repo(FIVE, { ...script, "vault/hooks/h.md": guard().replace("exit 2", "sh ./g.sh") });
    published(root);
    expect(ask(root, ".gemini/settings.json", "run_shell_command", { command: "ls" })).toBe("blocked");
  });

  test("that is imported from another harness says so", () => {
    const root = repo(FIVE, { ".codex/hooks.json": json(hooks("Bash", { command: "./g.sh" })) });
    imported(root);
    expect(read(root, "vault/hooks/pre-tool-use-bash.md")).toContain("ap-protocol: native");
  });

  test("for a server's name alone fires everywhere from a note, and nowhere from a mirrored entry", () => {
    const root = repo(FIVE, { "vault/hooks/h.md": guard().replace("Bash", "mcp__db") });
    published(root);
    expect(JSON.parse(read(root, SETTINGS)).hooks.PreToolUse[0].matcher).toBe("mcp__db__.*");
    expect(mirror({ [SETTINGS]: json(hooks("mcp__db", { command: "exit 2" })) }).result.changes).toEqual([]);
    const both = mirror({ [SETTINGS]: json(hooks("Bash|mcp__db", { command: "exit 2" })) });
    expect(JSON.parse(read(both.root, ".codex/hooks.json")).hooks.PreToolUse[0].matcher).toBe("Bash");
  });

  test.each(["{ // Ours.\n}", '{ "disableAllHooks": true }'])("is not put into the settings %j", (text) => {
    const root = repo(["claude"], { [SETTINGS]: text, "vault/hooks/h.md": guard() });
    expect([codes(tryPublish(root)).includes("dead-guard"), read(root, SETTINGS)]).toEqual([true, text]);
  });
});

describe("a server", () => {
  const hasIt = (root) => [
    ...new Set(
      findLoads(root, { only: FIVE })
        .loads.filter(({ kind }) => kind === "mcp")
        .map(({ target }) => target),
    ),
  ];
  const server = (...keys) => ({
    "vault/mcp/db.md": note(["ap-command: db", 'ap-env: { READ_ONLY: "${READ_ONLY:-true}" }', ...keys], ""),
  });

  test.each([
    [[], ["claude", "gemini-cli", "copilot"]],
    [['ap-overrides: { codex: { env: { READ_ONLY: "true" } } }', "ap-allow-widening: opencode"], FIVE],
  ])("goes only where the default of its variable holds (%#)", (keys, expected) => {
    const root = repo(FIVE, server(...keys));
    published(root);
    expect(hasIt(root)).toEqual(expected);
  });

  test("goes only where the rule that names it holds", () => {
    const files = {
      ".mcp.json": json({ mcpServers: { db: { command: "db" } } }),
      [SETTINGS]: json({ permissions: { deny: ["mcp__db__drop"] } }),
    };
    expect(hasIt(mirror(files).root)).toEqual(FIVE);
    const root = repo(FIVE, { ...files, "ws.yaml": `targets: [${FIVE}]\nmirror: [.mcp.json]\n` });
    expect(codes(published(root))).toEqual(["withheld", "withheld", "withheld"]);
    expect(hasIt(root)).toEqual(["claude", "copilot"]);
  });
});

describe("Codex's instructions", () => {
  const LONG = { "vault/rules/r.md": "Be brief.\n".repeat(4400) };

  test("get a budget that holds them, or an error where a person has set one", () => {
    const root = repo(["codex"], LONG);
    expect([codes(published(root)), findLoads(root, { only: ["codex"] }).misses]).toEqual([[], []]);
    const tight = repo(["codex"], { ...LONG, ".codex/config.toml": "project_doc_max_bytes = 40000\n" });
    expect(tryPublish(tight)).toMatchObject({ ok: false, diagnostics: [{ code: "instruction-budget" }] });
  });

  test("beside a mirrored AGENTS.md come from a hook that stays the same as they change", () => {
    const { root } = mirror({ "AGENTS.md": "Be brief.\n", ".claude/rules/a.md": "THE_TEXT\n" }, ["claude", "codex"]);
    const entry = read(root, ".codex/hooks.json");
    writeFiles(root, { ".claude/rules/b.md": "More.\n" });
    published(root);
    expect([read(root, ".codex/hooks.json"), existsSync(join(root, ".codex/config.toml"))]).toEqual([entry, false]);
    const [{ command, commandWindows }] = JSON.parse(entry).hooks.SessionStart[0].hooks;
    for (const line of [command, commandWindows])
      expect(String(spawnSync("sh", ["-c", line], { cwd: join(root, ".claude") }).stdout)).toMatch(/THE_TEXT[^]*More/);
  });
});

describe("a custom publisher that writes the files that it is given", () => {
  const HOOKS = { codex: ".codex/hooks.json", "gemini-cli": ".gemini/settings.json", copilot: ".github/hooks/ws.json" };
  const rules = (rule) => note(["ap-kind: permission", `ap-deny: ["${rule}"]`], "");
  const hook = (command) =>
    note(["ap-kind: hook", "ap-event: PreToolUse", "ap-matcher: Bash", `ap-command: ${command}`], "");
  const write = (root, files) => writeFiles(root, Object.fromEntries(files.map(({ path, text }) => [path, text])));
  const shell = (root, id, command) =>
    ask(root, HOOKS[id], id === "gemini-cli" ? "run_shell_command" : "Bash", { command });

  test.each([rules("Bash(rm *)"), rules("Read(./secret)"), hook("if grep -q secret; then exit 2; fi")])(
    "has a guard that holds in each harness of one folder (%#)",
    (text) => {
      const root = gitRepo();
      for (const id of Object.keys(HOOKS)) write(root, renderNote(text, id).files);
      for (const id of Object.keys(HOOKS))
        expect([id, shell(root, id, "env rm secret"), shell(root, id, "ls")]).toEqual([id, "blocked", "runs"]);
    },
  );

  test("has each of several hooks from renderHooksJson", () => {
    const root = gitRepo();
    const result = renderHooksJson(
      ["one", "two"].map((word) => hook(`if grep -q ${word}; then exit 2; fi`)),
      "codex",
    );
    write(root, [result, ...result.sidecars]);
    expect(["one", "two", "ls"].map((command) => shell(root, "codex", command))).toEqual([
      "blocked",
      "blocked",
      "runs",
    ]);
  });

  test("has a module for each of OpenCode's guards, and Gemini CLI's policy in its settings", () => {
    const root = gitRepo();
    for (const text of [rules("Bash(rm *)"), hook("one"), hook("two")]) write(root, renderNote(text, "opencode").files);
    expect(Object.keys(readTree(join(root, ".opencode/plugins")))).toHaveLength(3);
    const { files } = renderNote(rules("Bash(rm *)"), "gemini-cli");
    expect(files.find(({ shared }) => shared).fields.policyPaths).toEqual(["~/.gemini/policies", files[0].path]);
  });

  test.each([
    [rules("Agent(x)"), "codex"],
    [rules("Bash(rm *)"), "kiro"],
    [hook("x").replace("ap-event", "ap-protocol: claude\nap-event"), "cursor"],
  ])("or is told that it cannot be had (%#)", (text, id) => {
    expect(renderNote(text, id)).toMatchObject({ ok: false, withheld: true });
  });
});
