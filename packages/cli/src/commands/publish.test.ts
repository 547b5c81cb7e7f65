import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { bin, startWs, ws, wsJson } from "../../../../test-support/cli.js";
import { read, readTree, scratch, writeFiles } from "../../../../test-support/scratch.js";
import { FIVE, note, repo } from "../../../../test-support/workspace.js";

const NOTE = "vault/agents/reviewer.md";
const OUTPUT = ".claude/agents/reviewer.md";
const reviewer = (...lines) => ({ [NOTE]: note(["description: Reviews.", ...lines]) });

describe("publish and check", () => {
  it("work from a subfolder, and with --cwd", () => {
    const root = repo(FIVE, reviewer());
    expect(wsJson(root, ["check"])).toMatchObject({ status: 1, ok: false });
    expect(ws(join(root, "vault/agents"), ["publish"])).toMatchObject({
      status: 0,
      stdout: expect.stringContaining(`+ ${OUTPUT}\n`),
    });
    expect(ws(scratch(), ["check", "--cwd", root])).toEqual({
      status: 0,
      stdout: "Up to date: 1 note, 5 files.\n",
      stderr: "",
    });
  });

  it("show every problem at once, on stderr, with its source line", () => {
    const root = repo(FIVE, {
      ...reviewer("ap-overrides:", "  claude: { permisionMode: plan }"),
      "vault/agents/b.md": note(["description: d", "tools: Read"]),
    });
    const { status, stdout, stderr } = ws(root, ["publish"]);
    expect([status, stdout]).toEqual([1, ""]);
    expect(stderr).toContain(`${NOTE}:4:13\n    4 |   claude: { permisionMode: plan }`);
    expect(stderr).toMatch(/misplaced-key[^]*Did you mean "permissionMode"[^]*Nothing was written/);
    expect(existsSync(join(root, ".ws"))).toBe(false);
  });

  it("check and --dry-run write nothing, and the dry run shows diffs", () => {
    const root = repo(["claude"], reviewer());
    ws(root, ["publish"]);
    writeFiles(root, reviewer("ap-tools: Read"));
    const before = readTree(root);
    expect(ws(root, ["publish", "--dry-run"]).stdout).toMatch(/reviewer.md: stale\n@@[^]*\+tools: Read\n/);
    expect(wsJson(root, ["check"]).drift).toEqual([{ state: "stale", path: OUTPUT, note: NOTE, targets: ["claude"] }]);
    expect(readTree(root)).toEqual(before);
  });

  it("keep a hand edit until forced", () => {
    const root = repo(["claude"], reviewer());
    ws(root, ["publish"]);
    appendFileSync(join(root, OUTPUT), "mine\n");
    expect(ws(root, ["publish"])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/edited-output.*reviewer\.md[^]*\+mine/),
    });
    expect(read(root, `${wsJson(root, ["publish", "--force"]).backup}/_${OUTPUT}.bak`)).toContain("mine");
  });

  it("fail on a misspelt target, and publish needs a ws.yaml", () => {
    expect(wsJson(repo(["claud"], reviewer()), ["check"])).toMatchObject({
      status: 1,
      codes: ["unknown-target"],
    });
    expect(wsJson(scratch(), ["publish"])).toMatchObject({ status: 1, codes: ["missing-config"] });
  });

  it("read extraKeys, the stem and the vault from ws.yaml", () => {
    const root = scratch({
      "ws.yaml": "Targets: Claude Code\nvault: my notes/\nstem: x\nextraKeys:\n  claude: { agents: novel }\n",
      "my notes/agents/a.md": note(["description: d", "x-overrides: { claude: { novel: 1 } }"]),
    });
    expect(ws(root, ["publish"]).status).toBe(0);
    expect(read(root, ".claude/agents/a.md")).toContain("novel: 1");
  });

  it("give SARIF and GitHub annotations", () => {
    const root = repo(["claude"], { "vault/agents/a,b.md": note(["description: d", "tools: Read"]) });
    expect(ws(root, ["check", "--format", "github"])).toMatchObject({
      status: 1,
      stdout: expect.stringMatching(/^::error file=vault\/agents\/a%2Cb.md,line=3,col=1,title=misplaced-key::/),
    });
    expect(JSON.parse(ws(root, ["check", "--format", "sarif"]).stdout).runs[0].results).toMatchObject([
      { ruleId: "misplaced-key", level: "error", locations: [{ physicalLocation: { region: { startLine: 3 } } }] },
    ]);
  });

  it("install the status hook once per harness, and remove it again", () => {
    const root = scratch({ "ws.yaml": `targets: [${FIVE}]\nstatus: { hook: true }` });
    const hooks = () =>
      Object.entries(readTree(root)).flatMap(([path, text]) =>
        (text.match(/(?<=status --hook )[\w-]+/g) ?? []).map((id) => `${path} ${id}`),
      );
    ws(root, ["publish"]);
    expect(hooks()).toEqual([
      ".claude/settings.json claude",
      ".codex/hooks.json codex",
      ".gemini/settings.json gemini-cli",
      ".opencode/plugins/ws-hooks.js opencode",
    ]);
    writeFiles(root, { "ws.yaml": "targets: [copilot]\nstatus: { hook: true }" });
    ws(root, ["publish"]);
    expect(hooks()).toEqual([".github/hooks/ws.json copilot"]);
  });
});

describe("publish --watch", () => {
  it("republishes on save, survives a broken note, and ends on Ctrl-C", async () => {
    const root = repo(["claude"], reviewer());
    const child = startWs(root, ["publish", "--watch"]);
    onTestFinished(() => void child.kill("SIGKILL"));
    let errors = "";
    child.stderr.on("data", (chunk) => (errors += chunk));
    const until = (check) => vi.waitFor(check, { timeout: 30_000, interval: 50 });
    const save = (text) => (writeFiles(root, { saving: text }), renameSync(join(root, "saving"), join(root, NOTE)));
    await until(() => expect(read(root, OUTPUT)).toContain("Body."));
    save("---\nname: [\n---\n");
    await until(() => expect(errors).toContain("invalid-yaml"));
    save(note("description: d", "Second.\n"));
    await until(() => expect(read(root, OUTPUT)).toContain("Second."));
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([0, null]);
    expect(existsSync(join(root, ".ws/prompt-roots.json"))).toBe(false);
  });
});

describe("preview, override and matrix", () => {
  it("preview shows each target's file, and a redundant override", () => {
    const root = repo(["claude", "opencode"], reviewer("ap-overrides: { opencode: { mode: subagent } }"));
    expect(ws(root, ["preview", "reviewer"])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/==> claude: [^]*==> opencode: /),
      stderr: expect.stringContaining("redundant-override"),
    });
    expect(wsJson(join(root, "vault"), ["preview", "agents/reviewer.md", "--target", "gemini"]).outputs).toMatchObject([
      { path: ".gemini/agents/reviewer.md" },
    ]);
    expect(wsJson(root, ["preview", "reviwer"])).toMatchObject({
      status: 1,
      diagnostics: [{ message: expect.stringContaining('"reviewer"') }],
    });
  });

  it("override edits one key and keeps the encoding", () => {
    const original = Buffer.from(`\ufeff${note("description: d # why").replaceAll("\n", "\r\n")}`, "utf16le");
    const root = repo(["opencode"], { [NOTE]: original });
    expect(ws(root, ["override", "set", "reviewer", "opencode", "permission.bash", "ask"]).status).toBe(0);
    expect(ws(root, ["preview", NOTE]).stdout).toContain("permission:\n  bash: ask\n");
    expect(wsJson(root, ["override", "set", "reviewer", "opencode", "color", "blue"])).toMatchObject({
      status: 1,
      codes: ["bad-override-value"],
    });
    expect(ws(root, ["override", "unset", "reviewer", "opencode", "permission.bash"]).status).toBe(0);
    expect(readFileSync(join(root, NOTE))).toEqual(original);
  });

  it("matrix lists targets and keys", () => {
    expect(ws(scratch(), ["matrix"]).stdout).toMatch(/codex +yes +yes +as skill[^]*cursor.*unverified/);
    expect(ws(scratch(), ["matrix", "Claude Code"]).stdout).toMatch(/permissionMode +one of default, /);
  });
});

describe("the terminal", () => {
  it.each([
    [["nope"]],
    [["publish", "--nope"]],
    [["preview"]],
    [[]],
    [["matrix", "vim"]],
    [["check", "--cwd", "absent"]],
  ])("%j is wrong usage", (args) => {
    expect(ws(scratch(), args)).toMatchObject({ status: 2, stdout: "" });
    expect(wsJson(scratch(), args)).toMatchObject({ status: 2, ok: false, codes: ["usage"] });
  });

  it("gets no control character from a note", () => {
    const root = repo(["claude"], {
      "vault/agents/a\x1b[2J.md": note(['description: "\x9b"', "ap-\u202eodd: 1"], "\x1b]0;title\x07"),
    });
    for (const args of [["publish", "--dry-run"], ["preview", "a\x1b[2J"], ["publish"], ["check", "--json"]]) {
      const { stdout, stderr } = ws(root, args);
      expect(stdout + stderr).toContain("odd");
      expect(stdout + stderr).not.toMatch(/[\x07\x1b\x9b\u202e]/);
    }
  });

  it.skipIf(process.platform !== "linux")("gets colour, unless NO_COLOR is set", () => {
    const cwd = repo(["claude"], reviewer());
    const inTerminal = (env) =>
      execFileSync("script", ["-qc", `"${process.execPath}" "${bin}" preview reviewer`, "/dev/null"], {
        cwd,
        env: { HOME: process.env.HOME, PATH: process.env.PATH, TERM: "xterm", ...env },
        encoding: "utf8",
      });
    expect(inTerminal({})).toContain("\x1b[36m");
    expect(inTerminal({ NO_COLOR: "1" })).not.toContain("\x1b[36m");
  });

  it("may close the pipe early", async () => {
    const child = startWs(repo(["claude", "codex"], { [NOTE]: note("description: d", "line\n".repeat(100_000)) }), [
      "preview",
      "reviewer",
    ]);
    let errors = "";
    child.stderr.on("data", (chunk) => (errors += chunk));
    child.stdout.once("data", () => child.stdout.destroy());
    expect([await once(child, "close"), errors]).toEqual([[0, null], ""]);
  });
});
