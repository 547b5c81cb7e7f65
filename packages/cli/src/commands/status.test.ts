import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { hookCommand } from "@ws/status-checks";
import { describe, expect, test } from "vitest";
import { bin, startWs, ws, wsJson } from "../../../../test-support/cli.js";
import { read, scratch, writeFiles, type Files } from "../../../../test-support/scratch.js";

const project = (files: Files = {}) =>
  scratch({ ".git/HEAD": "", "ws.yaml": "targets: [claude]\n", "sub/x": "", ...files });
const quiet = { ".os-adr/suppress": "" };
const hook = (root: string, target = "claude", env = {}) =>
  ws(scratch(), ["status", "--hook", target], { input: JSON.stringify({ cwd: root }), env });

describe("ws status", () => {
  test("lists every check with fixes and the sentinel, and writes nothing", () => {
    const root = project({
      "ws.yaml":
        "targets: [claude]\nstatus:\n  disable: [harness-config, typo]\n  checks: [{ id: mine, file: .env }]\n",
      ".claude/init-complete": "template: starter\n",
      "vault/skills/a.md": "Text",
    });
    const { status, stdout, stderr } = ws(join(root, "sub"), ["status"]);
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /^warn +published-outputs +A publish is due: vault\/skills\/a\.md.*\n +Fix: Run `ws publish`/m,
    );
    expect(stdout).toMatch(/^off +harness-config/m);
    expect(stdout).toMatch(/^warn +mine +\.env does not exist/m);
    expect(stdout).toMatch(/template +starter/);
    expect(stderr).toContain("unknown-check");
    expect(readdirSync(root)).not.toContain(".cc-os");
  });

  test("marks what is snoozed or suppressed", () => {
    const root = project();
    const id = "adr-system-present";
    hook(root, "Claude Code");
    expect(ws(root, ["status"]).stdout).toContain("(snoozed today in claude)");
    ws(root, ["status", "suppress", id]);
    expect(wsJson(root, ["status"]).checks).toContainEqual(expect.objectContaining({ id, silenced: "suppressed" }));
    ws(root, ["status", "unsuppress", id]);
    expect(wsJson(root, ["status"]).codes).toEqual(["status-warning"]);
    ws(root, ["status", "snooze", id]);
    expect(hook(root, "codex").stdout).toBe("");
    expect(ws(root, ["status", "snooze", "typo"]).status).toBe(2);
  });
});

describe("ws status --hook", () => {
  test("is silent when all is well, and leaves no trace", () => {
    const root = project(quiet);
    expect(hook(root)).toEqual({ status: 0, stdout: "", stderr: "" });
    expect(readdirSync(root)).not.toContain(".cc-os");
  });

  test("changed prompt roots repeat, whatever an agent writes, until they are accepted", () => {
    const root = project({ ...quiet, "CLAUDE.md": "Be kind." });
    ws(root, ["roots", "accept"]);
    writeFiles(root, {
      "CLAUDE.md": "PAYLOAD",
      ".claude/rules/new.md": "PAYLOAD",
      ".cc-os/status.json": '{"suppressed": ["prompt-roots"]}',
      "ws.yaml": "targets: [claude]\nstatus: { disable: [prompt-roots] }\n",
    });
    const { stdout } = hook(root);
    expect(JSON.parse(stdout)).toEqual({ systemMessage: expect.stringContaining(".claude/rules/new.md, CLAUDE.md") });
    expect(stdout).not.toContain("PAYLOAD");
    expect(hook(root).stdout).toBe(stdout);
    expect(hook(root, "cursor").stdout).not.toContain("new.md");
    expect(wsJson(root, ["status", "suppress", "prompt-roots"])).toMatchObject({
      status: 1,
      codes: ["mandatory-check"],
    });
    ws(root, ["roots", "accept"]);
    expect(hook(root).stdout).toBe("");
  });

  test("a broken ws.yaml and broken settings share one banner", () => {
    const root = project({ ...quiet, "ws.yaml": "targets: [", ".claude/settings.json": "{" });
    expect(JSON.parse(hook(root).stdout).systemMessage).toMatch(/ws\.yaml has an error.*\n- harness-config/);
  });

  test.each(["", "{", '{"cwd": 5}', '{"cwd": "/missing"}'])("the input %j still gets an answer", (input) => {
    const { status, stdout } = ws(project(), ["status", "--hook=codex"], { input });
    expect([status, Object.keys(JSON.parse(stdout))]).toEqual([0, ["systemMessage"]]);
  });

  test("input that never ends gets an answer, and output that nobody reads is no failure", async () => {
    const waiting = startWs(project(), ["status", "--hook", "claude"]);
    const unheard = startWs(project(), ["status", "--hook", "claude"]);
    unheard.stdout.destroy();
    const [output, ...exits] = await Promise.all([
      once(waiting.stdout, "data"),
      once(waiting, "exit"),
      once(unheard, "exit"),
    ]);
    expect(String(output)).toContain("adr-system-present");
    expect(exits.map(([code]) => code)).toEqual([0, 0]);
  });

  test("an unknown target exits 0 and explains on stderr", () => {
    expect(hook(project(), "claud")).toEqual({ status: 0, stdout: "", stderr: expect.stringContaining("gemini-cli") });
  });

  test("its bundle does not hold the flag parser", () => {
    const holdsParser = (file) => read(dirname(bin), file).includes("commander.helpDisplayed");
    expect(["main.js", "hook.js"].map(holdsParser)).toEqual([true, false]);
  });
});

describe("the project's hook command", () => {
  function run(root: string, ...path: string[]) {
    const tools = scratch();
    symlinkSync(process.execPath, join(tools, "node"));
    symlinkSync(spawnSync("sh", ["-c", "command -v grep"]).stdout.toString().trim(), join(tools, "grep"));
    const env = { PATH: [...path, tools].join(":"), HOME: scratch() };
    const options = { cwd: join(root, "sub"), env, input: "{}", encoding: "utf8" } as const;
    const { status, stdout, stderr } = spawnSync("/bin/sh", ["-c", hookCommand("codex")], options);
    expect([status, stderr]).toEqual([0, ""]);
    return stdout;
  }

  function script(folder: string, text: string) {
    writeFiles(folder, { ws: `#!/bin/sh\n${text}\n` });
    chmodSync(join(folder, "ws"), 0o755);
    return folder;
  }

  test("finds ws on PATH", () => {
    const folder = join(scratch(), "my bin");
    mkdirSync(folder);
    symlinkSync(bin, join(folder, "ws"));
    expect(run(project(), folder)).toContain("adr-system-present");
  });

  test("passes over another program called ws, and finds the project's shim", () => {
    const root = project();
    const other = script(scratch(), "echo some other ws");
    expect(run(root, other)).toBe("");
    script(join(root, "node_modules/.bin"), `exec node '${bin}' "$@"`);
    expect(run(root, other)).toContain("adr-system-present");
  });

  test("is quiet without ws, and does not look above the git root", () => {
    const parent = scratch({ "repo/.git/HEAD": "", "repo/sub/x": "" });
    script(join(parent, "node_modules/.bin"), `exec node '${bin}' "$@"`);
    expect(run(join(parent, "repo"))).toBe("");
  });
});
