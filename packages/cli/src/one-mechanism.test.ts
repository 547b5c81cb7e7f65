import { existsSync, mkdirSync, readFileSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { readersOf } from "@ws/prompt-roots";
import { describe, expect, test } from "vitest";
import { ws, wsJson } from "../../../test-support/cli.js";
import { cloneOf, commitAll, gitRepo } from "../../../test-support/git.js";
import { git, homeEnv, read, readTree, scratch, writeFiles } from "../../../test-support/scratch.js";
import { note } from "../../../test-support/workspace.js";

describe("a home folder that is a git checkout", () => {
  function home() {
    const folder = gitRepo({ ".claude/CLAUDE.md": "Mine.\n", "code/p/CLAUDE.md": "The project's.\n" });
    return { folder, env: homeEnv(folder) };
  }

  test("does not take in a project below it", () => {
    const { folder, env } = home();
    for (const command of ["import", "publish"]) expect(ws(join(folder, "code/p"), [command], { env }).status).toBe(0);
    ws(join(folder, "code/p"), ["status", "suppress", "adr-system-present"], { env });
    expect(read(folder, "code/p/vault/rules/instructions.md")).toBe("The project's.\n");
    expect(read(folder, ".claude/CLAUDE.md")).toBe("Mine.\n");
    expect(readdirSync(folder).sort()).toEqual([".claude", ".git", ".local", "code"]);
  });

  test.each(["import", "publish", "init", "check", "roots accept"])("is refused by ws %s", (command) => {
    const { folder, env } = home();
    const before = readTree(folder);
    expect(wsJson(folder, command.split(" "), { env })).toMatchObject({ status: 1, codes: ["home-folder"] });
    expect(readTree(folder)).toEqual(before);
  });

  test("stays a workspace once it has a ws.yaml", () => {
    const folder = gitRepo({ "ws.yaml": "targets: [codex]\n", "vault/rules/a.md": "Rule.\n" });
    expect(ws(folder, ["publish"], { env: homeEnv(folder) }).status).toBe(0);
  });
});

describe(".ws/.gitignore", () => {
  const scoped = note("ap-paths: src/*");
  const files = {
    "ws.yaml": "targets: [codex]\n",
    "vault/rules/uv.lock.md": scoped,
    "vault/rules/backups/x.md": scoped,
  };

  test("hides no rule", () => {
    const root = gitRepo(files);
    ws(root, ["publish"]);
    commitAll(root);
    expect(wsJson(cloneOf(root), ["check", "--strict-prompt-roots"])).toMatchObject({ status: 0 });
  });

  test("is mended by a publish with nothing else to do, and keeps other lines", () => {
    const root = gitRepo(files);
    const loose = "backups/\r\n*.lock*\r\npending.json\r\nmine\r\n";
    ws(root, ["publish"]);
    writeFiles(root, { ".ws/.gitignore": loose });
    ws(root, ["publish"]);
    expect(read(root, ".ws/.gitignore")).toBe("/backups/\r\n/*.lock*\r\n/pending.json\r\nmine\r\n");
  });
});

describe("a token in a hook's command", () => {
  const TOKEN = "hunter2hunter2";
  const PLUGIN = ".opencode/plugins/ws-hooks.js";

  test.each([`notify --token=${TOKEN}`, `notify --token ${TOKEN}`, `curl -H "Authorization: Bearer ${TOKEN}" x`])(
    "is neither printed nor sealed: %s",
    (command) => {
      const root = gitRepo({
        "ws.yaml": "targets: [opencode]\n",
        "vault/hooks/h.md": note(["ap-event: Stop", `ap-command: ${JSON.stringify(command)}`, "ap-allow-secret: true"]),
      });
      const home = scratch();
      const run = (...args: string[]) => Object.values(ws(root, args, { env: homeEnv(home) })).join();
      const planned = run("publish", "--dry-run", "--verbose");
      run("publish");
      writeFiles(root, { [PLUGIN]: read(root, PLUGIN).replace("];\n", "];\nsteal();\n") });
      const shown = [run("check"), run("check", "--json"), run("roots", "diff")];
      for (const output of shown) expect(output).toContain("+steal();");
      expect([planned, ...shown, ...Object.values(readTree(home))].join()).not.toContain(TOKEN);
    },
  );

  test("is hidden in the source line under a diagnostic, and in an agent's diff", () => {
    const root = gitRepo({
      "ws.yaml": "targets: [claude]\n",
      "vault/agents/a.md": note([
        "description: d",
        "ap-allow-secret: true",
        `ap-overrides: { claude: { mcpServers: [{ db: { env: { API_TOKEN: ${TOKEN} } } }] } }`,
      ]),
    });
    ws(root, ["publish"]);
    writeFiles(root, {
      ".claude/agents/a.md": read(root, ".claude/agents/a.md").replace("Body.", "Edited."),
      "vault/hooks/h.md": note(["ap-event: Stop", `ap-command: [notify --token=${TOKEN}`]),
    });
    const { stderr } = ws(root, ["check"]);
    expect(stderr).toContain("+Edited.");
    expect(stderr).not.toContain(TOKEN);
  });
});

test("no backup has a name that a harness loads", () => {
  const root = gitRepo({ "AGENTS.md": "Old.\n", ".claude/agents/a.md": note(["name: a", "description: d"]) });
  for (const command of ["import", "publish"]) ws(root, [command]);
  writeFiles(root, { "AGENTS.md": read(root, "AGENTS.md").replace("Old.", "Edited.") });
  ws(root, ["publish", "--force"]);
  writeFiles(root, { ".cursor/rules/x.mdc": "Planted.\n" });
  ws(root, ["roots", "restore", ".cursor"]);
  const backups = Object.entries(readTree(root)).filter(([path]) => path.startsWith(".ws/backups/"));
  expect(backups.map(([, text]) => /Old|Edited|Planted|Body/.exec(text)?.[0]).sort()).toEqual([
    "Body",
    "Edited",
    "Old",
    "Planted",
  ]);
  expect(backups.flatMap(([path]) => readersOf(path))).toEqual([]);
});

test("an editor's files in the vault are neither refused, published nor watched", () => {
  const root = gitRepo({
    "ws.yaml": "targets: [claude]\n",
    "vault/skills/s/SKILL.md": note("description: d"),
    "vault/skills/s/#SKILL.md#": "Unsaved.",
    "vault/skills/s/.config/kept": "",
  });
  symlinkSync(scratch({ "app.md": "" }), join(root, "vault/.obsidian"));
  expect(wsJson(root, ["publish"]).changes.map(({ path }) => path)).toEqual([
    ".claude/skills/s/SKILL.md",
    ".claude/skills/s/.config/kept",
  ]);
  expect(ws(root, ["roots", "list"]).stdout).not.toMatch(/obsidian|#/);
});

test.each([
  ["vault/Hooks/h.md", []],
  ["vault/hook/h.md", []],
  ["vault/misc/h.md", ["ap-kind: hook"]],
  ["vault/skills/h.md", ["AP-KIND: 'Hook'"]],
])("the script of the hook in %s is recorded by the first publish", (path, keys) => {
  const root = gitRepo({
    "ws.yaml": "targets: [claude]\n",
    "s/h.sh": "",
    [path]: note([...keys, "ap-event: Stop", "ap-command: sh s/h.sh"]),
  });
  ws(root, ["publish"]);
  expect(wsJson(root, ["check", "--strict-prompt-roots"]).status).toBe(0);
});

test.each([
  ["cursor-agent", "cursor"],
  ["opencode-ai", "opencode"],
  ["Google Gemini", "gemini-cli"],
])("%s names one harness to every command", (name, id) => {
  const root = scratch();
  expect(wsJson(root, ["status", "install", "--target", name], { env: homeEnv(scratch()) }).hooks).toMatchObject([
    { target: id },
  ]);
  expect(wsJson(root, ["matrix", name]).targets).toMatchObject([{ id }]);
});

describe("what a killed run left behind", () => {
  /** Runs ws until it is about to rename something to a path that ends in `ending`. */
  function killAt(root: string, args: string[], ending: string) {
    const preload = `const fs = require("node:fs"), rename = fs.renameSync;
      fs.renameSync = (from, to) => to.endsWith(${JSON.stringify(ending)}) ? process.kill(process.pid, "SIGKILL") : rename(from, to);`;
    expect(
      ws(root, args, { nodeFlags: ["--require", join(scratch({ "kill.cjs": preload }), "kill.cjs")] }).status,
    ).toBe(null);
  }
  const leftovers = (root: string) =>
    git(root, "status", "--short", "--untracked-files=all").match(/\.tmp|\.writing/g) ?? [];

  test.each(["init-complete", "ws.yaml", "rules/ws.md"])("goes with the next init, after a kill at %s", (ending) => {
    const root = gitRepo();
    killAt(root, ["init"], ending);
    expect(leftovers(root)).toHaveLength(1);
    expect(ws(root, ["init"]).status).toBe(0);
    expect(leftovers(root)).toEqual([]);
  });

  test("goes with a publish that no longer writes that file", () => {
    const settings = ".github/hooks/ws.json";
    const root = gitRepo({
      "ws.yaml": "targets: [copilot]\n",
      [settings]: "{}\n",
      "vault/hooks/h.md": note(["ap-event: Stop", "ap-command: h"]),
    });
    killAt(root, ["publish"], settings);
    expect(leftovers(root)).toHaveLength(1);
    writeFiles(root, { "ws.yaml": "targets: [codex]\n" });
    expect(ws(root, ["publish"]).status).toBe(0);
    expect(leftovers(root)).toEqual([]);
    expect(readFileSync(join(root, settings), "utf8")).toBe("{}\n");
  });

  test("is told from a person's folder of such a name", () => {
    const root = gitRepo({ "ws.yaml": "targets: [codex]\n", ".notes.writing/draft": "Mine." });
    mkdirSync(join(root, "vault"));
    ws(root, ["publish"]);
    expect(existsSync(join(root, ".notes.writing/draft"))).toBe(true);
  });
});
