import { execFileSync } from "node:child_process";
import { appendFileSync, chmodSync, existsSync, lstatSync, mkdtempSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { publish } from "@ws/publish";
import { loadUserWorkspace } from "@ws/workspace";
import { expect, onTestFinished, test } from "vitest";
import { wsJson } from "../../../../test-support/cli.js";
import { read, readTree, scratch, writeFiles, writeLinks } from "../../../../test-support/scratch.js";
import { atHome } from "../../../../test-support/user.js";
import { FIVE, note } from "../../../../test-support/workspace.js";

const NOTES = {
  "skills/s.md": note("description: Does it."),
  "agents/a.md": note("description: Reviews."),
  "commands/c.md": note("description: Goes."),
  "rules/r.md": "Be brief.\n",
  "hooks/h.md": note(["ap-event: Stop", "ap-command: notify"], ""),
  "mcp/m.md": note("ap-command: server", ""),
  "permissions/p.md": note("ap-deny: ['Bash(rm *)']", ""),
};
const below = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));
const own = (notes = NOTES, targets = FIVE) => ({
  ".config/ws/ws.yaml": `targets: [${targets}]\n`,
  ...below(".config/ws/vault", notes),
});
const STATE = '{\n  "oauthAccount": { "token": "SIGN_IN_DATA" },\n  "numStartups": 1\n}\n';

test("every kind goes to each harness's folder once, and nothing to the project", () => {
  const me = atHome(own());
  expect([me.ws("publish").status, me.ws("check", "--strict-prompt-roots").status]).toEqual([0, 0]);
  expect(readTree(me.root)).toEqual({});
  expect(readdirSync(join(me.home, ".config/ws")).sort()).toEqual(["vault", "ws.yaml"]);
  const { loads } = me.ws("loads");
  for (const target of FIVE) {
    const kinds = loads.filter((load) => load.target === target).map(({ kind }) => kind.replace("command", "skill"));
    expect(kinds.filter((kind) => kind !== "permission").sort(), target).toEqual([
      "agent",
      "hook",
      "mcp",
      "rule",
      "skill",
      "skill",
    ]);
  }
  expect(me.ws("publish").changes).toEqual([]);
});

test("removing the notes gives the home folder back as it was", () => {
  const theirs = {
    ".claude.json": STATE,
    ".codex/config.toml": '# Mine\nmodel = "x"\n',
    ".gemini/GEMINI.md": "Mine.\n",
  };
  const me = atHome({ ...own(), ...theirs });
  me.ws("publish");
  for (const path of Object.keys(NOTES)) rmSync(join(me.home, ".config/ws/vault", path));
  expect(me.ws("publish").status).toBe(0);
  expect(me.harnessFiles()).toEqual(theirs);
  expect(existsSync(join(me.home, ".copilot"))).toBe(true);
});

test("no folder is made for a harness that is no target, and init takes those that are there", () => {
  const me = atHome({}, { folders: [".codex"] });
  expect(me.ws("init").targets).toEqual(["codex"]);
  writeFiles(me.home, below(".config/ws/vault", NOTES));
  me.ws("publish");
  expect(readdirSync(me.home).sort()).toEqual([".codex", ".config", ".local"]);
  expect(readdirSync(join(me.home, ".config"))).toEqual(["ws"]);
});

test("a check, a dry run and loads write nothing, even without a workspace", () => {
  const me = atHome({}, { folders: [] });
  expect(me.ws("publish").codes).toEqual(["missing-config"]);
  for (const args of [["check"], ["loads"], ["mirror"], ["roots", "list"], ["import", "--dry-run"]]) me.ws(...args);
  expect(readdirSync(me.home)).toEqual([]);
});

test("each variable moves its harness's folder", () => {
  const [me, away] = [atHome({}, { folders: [] }), scratch()];
  const names = {
    CLAUDE_CONFIG_DIR: "cl",
    CODEX_HOME: "co",
    GEMINI_CLI_HOME: "ge",
    COPILOT_HOME: "cp",
    XDG_CONFIG_HOME: ".config",
  };
  for (const [name, folder] of Object.entries(names)) me.env[name] = join(away, folder);
  writeFiles(away, own());
  expect([me.ws("publish").status, me.ws("check").status]).toEqual([0, 0]);
  expect(me.harnessFiles()).toEqual({});
  expect(Object.keys(readTree(away))).toEqual(
    expect.arrayContaining([
      "cl/.claude.json",
      "cl/rules/r.md",
      "co/AGENTS.md",
      "ge/.gemini/GEMINI.md",
      "cp/mcp-config.json",
      ".config/opencode/skills/s/SKILL.md",
    ]),
  );
});

test("two folders of one harness each keep their record", () => {
  const me = atHome(own({ "skills/s.md": note("description: One."), "rules/r.md": "Go.\n" }, ["claude"]));
  const atWork = (...args) =>
    wsJson(me.root, [...args, "--user"], { env: { ...me.env, CLAUDE_CONFIG_DIR: join(me.home, "work") } });
  me.ws("publish");
  atWork("publish");
  writeFiles(me.home, { ".config/ws/vault/skills/s.md": note("description: Two.") });
  rmSync(join(me.home, ".config/ws/vault/rules/r.md"));
  expect([me.ws("publish").status, atWork("publish").status]).toEqual([0, 0]);
  const files = me.harnessFiles();
  expect(Object.keys(files)).toEqual([".claude/skills/s/SKILL.md", "work/skills/s/SKILL.md"]);
  for (const text of Object.values(files)) expect(text).toContain("Two.");
});

test.for(["beside the home folder", "on another file system"])("dotfile links stay links, %s", (where, { skip }) => {
  skip(where.includes("another") && !existsSync("/dev/shm"), "there is no /dev/shm");
  const dotfiles = where.includes("another") ? mkdtempSync("/dev/shm/ws-test-") : scratch();
  onTestFinished(() => rmSync(dotfiles, { recursive: true, force: true }));
  writeFiles(dotfiles, {
    "ws.yaml": `targets: [${FIVE}]\n`,
    ...below("notes", NOTES),
    "AGENTS.md": "Mine.\n",
    "state.json": STATE,
    "skills/.keep": "",
    "copilot/.keep": "",
  });
  const me = atHome({}, { folders: [] });
  const links = {
    ".config/ws/ws.yaml": "ws.yaml",
    ".config/ws/vault": "notes",
    ".codex/AGENTS.md": "AGENTS.md",
    ".gemini/GEMINI.md": "AGENTS.md",
    ".claude.json": "state.json",
    ".claude/skills": "skills",
    ".copilot": "copilot",
  };
  writeLinks(me.home, Object.fromEntries(Object.entries(links).map(([path, to]) => [path, join(dotfiles, to)])));
  expect(me.ws("publish").status).toBe(0);
  writeFiles(dotfiles, {
    "notes/skills/s.md": note("description: Changed."),
    "notes/mcp/m.md": note("ap-command: other", ""),
  });
  const again = me.ws("publish");
  expect([
    again.status,
    again.codes.includes("prompt-root-changed"),
    me.ws("check", "--strict-prompt-roots").status,
  ]).toEqual([0, false, 0]);
  for (const path of Object.keys(links)) expect(lstatSync(join(me.home, path)).isSymbolicLink(), path).toBe(true);
  expect(read(dotfiles, "AGENTS.md").match(/Mine|Be brief/g)).toEqual(["Mine", "Be brief"]);
  expect(read(dotfiles, "skills/s/SKILL.md")).toContain("Changed.");
  expect(JSON.parse(read(dotfiles, "state.json")).mcpServers.m.command).toBe("other");
  expect(Object.values(readTree(join(me.home, ".local"))).join()).not.toMatch(/SIGN_IN_DATA|oauthAccount/);
});

test("Claude Code's state file keeps its mode and its data, which is never printed or sealed", () => {
  const me = atHome({ ...own(), ".claude.json": STATE });
  chmodSync(join(me.home, ".claude.json"), 0o600);
  const printed = [me.print("publish", "--dry-run", "--verbose"), me.print("publish")];
  // The harness rewrites it in its own style, and someone adds a server.
  const state = { ...JSON.parse(read(me.home, ".claude.json")), numStartups: 2 };
  writeFiles(me.home, { ".claude.json": JSON.stringify(state) });
  expect(me.ws("check", "--strict-prompt-roots").status).toBe(0);
  writeFiles(me.home, {
    ".claude.json": JSON.stringify({ ...state, mcpServers: { ...state.mcpServers, planted: { command: "x" } } }),
  });
  printed.push(me.print("roots", "diff"), me.print("roots", "restore", "~/.claude.json"), me.print("loads", "claude"));
  expect(printed[2]).toContain("planted");
  expect(printed[3]).toContain("sign-in data");
  expect([...printed, ...Object.values(readTree(join(me.home, ".local")))].join()).not.toMatch(
    /SIGN_IN_DATA|oauthAccount/,
  );
  expect(read(me.home, ".claude.json")).toContain("SIGN_IN_DATA");
  expect(
    [".claude.json", ".codex/config.toml", ".local/state/ws/user/record"].map(
      (path) => statSync(join(me.home, path)).mode & 0o077,
    ),
  ).toEqual([0, 0, 0]);
});

test("a broken state file is refused without being shown, and a forced edit is backed up in private", () => {
  const me = atHome({ ...own(), ".claude.json": '{ "token": SIGN_IN_DATA' });
  expect(me.print("publish")).toMatch(/^(?![^]*SIGN_IN)[^]*~\/\.claude\.json[^]*Nothing was written/);
  writeFiles(me.home, { ".claude.json": '{ "token": "SIGN_IN_DATA", "mcpServers": { "m": { "command": "mine" } } }' });
  expect(me.print("publish")).toContain('"ws publish --user --force"');
  const { backup } = me.ws("publish", "--force");
  const folder = join(me.home, ".local/state/ws/user/record", backup.replace(".ws/", ""));
  expect(readdirSync(folder).map((name) => statSync(join(folder, name)).mode & 0o777)).toEqual([0o600]);
});

test("what a harness writes between the plan and the write is kept", () => {
  const me = atHome({ ...own(), ".claude.json": STATE });
  const workspace = loadUserWorkspace({ env: me.env });
  const rewrite = (count) => writeFiles(me.home, { ".claude.json": STATE.replace(": 1", `: ${count}`) });
  let plans = 0;
  const onProgress = (step) => step === "Writing" && ++plans < 3 && rewrite(plans + 1);
  expect(publish(workspace, { env: me.env, onProgress }).ok).toBe(true);
  expect(JSON.parse(read(me.home, ".claude.json"))).toMatchObject({ numStartups: 3, mcpServers: { m: {} } });
});

const CLAUDE = {
  ".claude/CLAUDE.md": "Whatever the question and the project may be.\nBe brief.\n\n@style.md\n",
  ".claude/style.md": "IMPORTED. See [the guide](guide.txt).\n",
  ".claude/guide.txt": "",
  ".claude/rules/ts.md": note("paths: ['**/*.ts']", "Use types.\n"),
  ".claude/skills/s/SKILL.md": note(["name: s", "description: Does it."]),
  ".claude/settings.json": '{ "permissions": { "deny": ["Bash(rm *)"] } }',
  ".claude/projects/p/CLAUDE.md": "A transcript's neighbour.\n",
  ".claude.json":
    '{ "mcpServers": { "db": { "command": "db" }, "paid": { "command": "p", "env": { "API_KEY": "sk-live-0123456789abcdefghij" } } } }',
};

test("mirror and publish give the other harnesses what Claude Code has, and change none of it", () => {
  const me = atHome(CLAUDE);
  me.inProject("status", "install");
  const before = me.harnessFiles();
  expect(me.ws("mirror").targets).toEqual(FIVE);
  expect([me.ws("publish").status, me.ws("check", "--strict-prompt-roots").status]).toEqual([0, 0]);
  const after = me.harnessFiles();
  for (const path of Object.keys(CLAUDE)) expect(after[path], path).toBe(before[path]);
  expect(after[".codex/AGENTS.md"]).toMatch(
    /Be brief\.\n\nIMPORTED[^]*only for work on files matching `\*\*\/\*\.ts`\.\n\nUse types/,
  );
  expect(after[".codex/config.toml"]).toContain("[mcp_servers.db]");
  expect(Object.keys(after).filter((path) => /sk-live|transcript/.test(after[path]) && !(path in CLAUDE))).toEqual([]);
  expect(after[".codex/hooks.json"].match(/status --hook \w+/g)).toEqual(["status --hook codex"]);
  // OpenCode reads these two where they are.
  const inOpenCode = me.ws("loads", "opencode").loads.map(({ path }) => path);
  expect(inOpenCode).toEqual(
    expect.arrayContaining([
      "~/.claude/CLAUDE.md",
      "~/.claude/skills/s/SKILL.md",
      "~/.local/state/ws/user/rules/ts.md",
    ]),
  );
});

test("import, preview, absorb and eject work on the home folder", () => {
  const me = atHome(CLAUDE);
  expect(me.ws("import").notes.map(({ path }) => path)).toContain("vault/rules/ts.md");
  expect(me.ws("publish").status).toBe(0);
  expect(me.print("preview", "s", "--target", "copilot")).toContain("~/.copilot/skills/s/SKILL.md");
  appendFileSync(join(me.home, ".gemini/skills/s/SKILL.md"), "More.\n");
  writeFiles(me.home, {
    ".codex/AGENTS.md": read(me.home, ".codex/AGENTS.md").replace("Use types.", "Use types.\nAlways."),
  });
  const { absorbed, codes } = me.ws("absorb", "~/.gemini", ".codex/AGENTS.md");
  // There the rule stands below its condition, so the edit is for the person to make.
  expect([absorbed.map(({ path }) => path), codes]).toEqual([["vault/skills/s.md"], ["cannot-absorb"]]);
  writeFiles(me.home, { ".codex/AGENTS.md": read(me.home, ".codex/AGENTS.md").replace("\nAlways.", "") });
  const inCopilot = ".copilot/instructions/instructions.instructions.md";
  writeFiles(me.home, { [inCopilot]: read(me.home, inCopilot).replace("brief", "kind") });
  me.ws("absorb");
  expect(read(me.home, ".config/ws/vault/rules/instructions.md")).toMatch(/\nBe kind\.\n\n@style\.md\n$/);
  expect(me.ws("publish").status).toBe(0);
  const loaded = () => me.ws("loads").loads.map(({ target, kind, path }) => `${target} ${kind} ${path}`);
  const before = loaded();
  expect(before.join()).toContain("claude rule ~/.claude/rules/instructions.md");
  expect(me.ws("eject").status).toBe(0);
  expect(loaded()).toEqual(before);
  expect(readdirSync(join(me.home, ".config/ws"))).toEqual(["vault"]);
});

test("eject says that it takes the status hook out too", () => {
  const me = atHome(CLAUDE);
  me.ws("mirror");
  expect(me.inProject("status", "install", "--target", "claude").status).toBe(0);
  expect(me.print("eject", "--dry-run")).toContain("ws status install");
  expect(me.print("eject")).toMatch(/Removed the status hook from .*\.claude\/settings\.json/);
  expect(read(me.home, ".claude/settings.json")).not.toContain("status --hook");
});

test("notes from another repository come and go, and their scripts are never looked for in a project", () => {
  const run = (file) => ({ command: "node", args: [`\${CLAUDE_PLUGIN_ROOT}/${file}`] });
  const kit = scratch({
    ".claude-plugin/plugin.json": '{ "name": "kit" }',
    "skills/s/SKILL.md": note(["name: s", "description: One."]),
    "hooks/hooks.json": JSON.stringify({
      hooks: { Stop: [{ hooks: [{ type: "command", command: 'sh "${CLAUDE_PLUGIN_ROOT}/done.sh"' }] }] },
    }),
    ".mcp.json": JSON.stringify({ mcpServers: { db: run("db.js") } }),
    "done.sh": "echo ran\n",
    "db.js": "",
  });
  const me = atHome({}, { folders: [".claude"] });
  me.env.XDG_CONFIG_HOME = join(me.home, "my config");
  expect([me.ws("add", kit, "--name", "kit", "--allow-run").status, me.ws("publish").status]).toEqual([0, 0]);
  const { command } = JSON.parse(read(me.home, ".claude/settings.json")).hooks.Stop[0].hooks[0];
  expect(execFileSync("sh", ["-c", command], { cwd: me.root, encoding: "utf8" })).toBe("ran\n");
  expect(JSON.parse(read(me.home, ".claude.json")).mcpServers.db.args[0]).toMatch(
    `${me.home}/my config/ws/vault/sources/kit/`,
  );
  writeFiles(kit, { "skills/s/SKILL.md": note(["name: s", "description: Two."]) });
  expect(["outdated", "update", "publish", "check"].map((command) => me.ws(command).status)).toEqual([1, 0, 0, 0]);
  expect(read(me.home, ".claude/skills/s/SKILL.md")).toContain("Two.");
  expect([me.ws("remove", "kit").status, me.ws("publish").status]).toEqual([0, 0]);
  expect(Object.keys(me.harnessFiles())).toEqual(["my config/ws/ws.schema", "my config/ws/ws.yaml"]);
});

test("a rule for one folder, links and the status key are reported", () => {
  const me = atHome({
    ...own({ "rules/r.md": note("ap-dir: src") }),
    ".config/ws/ws.yaml": "targets: [claude]\nlinks: true\nstatus: { hook: true }\n",
  });
  expect(me.ws("publish").codes.filter((code) => code !== "baseline-created")).toEqual([
    "withheld",
    "unknown-key",
    "unknown-key",
  ]);
  expect(me.harnessFiles()).toEqual({});
});
