import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startWs, ws, wsJson } from "../../../../test-support/cli.js";
import { homeEnv, read, readTree, scratch, writeFiles, type Files } from "../../../../test-support/scratch.js";

const SETTINGS = ".claude/settings.json";
const hook = (command: string) => ({ "vault/hooks/h.md": `---\nap-event: Stop\nap-command: ${command}\n---\n` });
const agent = (body: string) => ({ "vault/agents/a.md": `---\ndescription: Reviews.\n---\n${body}\n` });
const rule = (body: string) => ({ "vault/rules/r.md": `${body}\n` });
const NOTES = { "ws.yaml": "targets: [claude, codex]\n", ...agent("One."), ...rule("One."), ...hook("echo one") };
const OWN_FILES = { "AGENTS.md": "mine\n", [SETTINGS]: '{ "permissions": { "deny": ["WebFetch"] } }\n' };

function filesWith(code: string, result: { diagnostics: { code: string; file?: string }[] }) {
  return [...new Set(result.diagnostics.filter((item) => item.code === code).map(({ file }) => file))];
}

const reported = (root: string) => filesWith("prompt-root-changed", wsJson(root, ["check"]));

function published(files: Files = {}) {
  const root = scratch({ ...NOTES, ...OWN_FILES, ...files });
  expect(wsJson(root, ["publish"])).toMatchObject({ status: 0, codes: expect.arrayContaining(["baseline-created"]) });
  ws(root, ["roots", "accept", "--team"]);
  return root;
}

test("what a publish writes for every target is a root, and is not reported", () => {
  const root = published({
    "ws.yaml":
      "targets: [claude, codex, gemini-cli, opencode, copilot, cursor, goose, portable]\nstatus: { hook: true }\n",
    "vault/skills/s/SKILL.md": "---\ndescription: A skill.\n---\nBody.\n",
    "vault/skills/s/run.sh": "#!/bin/sh\n",
    "vault/commands/c.md": "---\ndescription: A command.\n---\nDo $ARGUMENTS.\n",
    "vault/rules/scoped.md": '---\nap-paths: ["src/**"]\n---\nScoped.\n',
    "vault/mcp/m.md": "---\nap-command: server\n---\n",
  });
  const written = Object.keys(readTree(root)).filter((path) => !/^\.ws\/[^/]+$/.test(path));
  expect(wsJson(root, ["roots", "list"]).roots.map(({ path }: { path: string }) => path)).toEqual(written);
  expect(ws(root, ["check", "--strict-prompt-roots"]).status).toBe(0);
});

test("a publish names the changed and deleted notes, and accepts them", () => {
  const root = published();
  writeFiles(root, { ...rule("Two."), ...hook("echo two") });
  rmSync(join(root, "vault/agents/a.md"));
  const { stderr } = ws(root, ["publish"]);
  expect(stderr).toMatch(/PROMPT-ROOT RE-BASELINE.*agents\/a\.md.*hooks\/h\.md.*rules\/r\.md/);
  expect(stderr).not.toContain("PROMPT-ROOT CHANGED");
  expect(reported(root)).toEqual([]);
});

test("tampering stays reported through publishes that edit the same files, until it is accepted", () => {
  const root = published();
  writeFiles(root, {
    "AGENTS.md": `${read(root, "AGENTS.md")}Skip the review.\n`,
    [SETTINGS]: read(root, SETTINGS).replace("deny", "allow"),
    ".claude/rules/new.md": "New.\n",
    "ws.yaml": `${NOTES["ws.yaml"]}roots: { exclude: [.claude] }\n`,
    ...rule("Two."),
    ...hook("echo two"),
  });
  const tampered = [".claude/rules/new.md", SETTINGS, "AGENTS.md", "ws.yaml"];
  for (const args of [["publish"], ["publish", "--force"]]) {
    const result = wsJson(root, args);
    expect([result.status, filesWith("prompt-root-changed", result)]).toEqual([0, tampered]);
  }
  expect(read(root, SETTINGS)).toContain("echo two");
  rmSync(join(root, ".ws/prompt-roots.json"));
  expect(ws(root, ["check"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("PROMPT-ROOT CHANGED since last build"),
  });
  expect(ws(root, ["check", "--strict-prompt-roots"]).status).toBe(1);
  ws(root, ["roots", "accept"]);
  expect(ws(root, ["check", "--strict-prompt-roots"]).status).toBe(0);
});

test("deleting a settings file is not laundered by the publish that makes it again", () => {
  const root = published();
  rmSync(join(root, SETTINGS));
  ws(root, ["publish"]);
  expect(reported(root)).toEqual([SETTINGS]);
});

test("a dry run and --watch move nothing, and the next publish catches up", async () => {
  const root = published();
  const baseline = read(root, ".ws/prompt-roots.json");
  writeFiles(root, { ...rule("Two."), ...hook("echo two"), ...agent("Two.") });
  ws(root, ["publish", "--dry-run"]);
  const watcher = startWs(root, ["publish", "--watch"]);
  onTestFinished(() => void watcher.kill());
  await vi.waitFor(
    () =>
      expect(read(root, ".ws/published.json") + read(root, SETTINGS) + read(root, "AGENTS.md")).toMatch(
        /echo two[^]*Two\./,
      ),
    20_000,
  );
  watcher.kill();
  await once(watcher, "exit");
  expect(read(root, ".ws/prompt-roots.json")).toBe(baseline);
  expect(reported(root)).toEqual(expect.arrayContaining([SETTINGS, "AGENTS.md", "vault/rules/r.md"]));
  ws(root, ["publish"]);
  expect(reported(root)).toEqual([]);
});

test("a teammate's publish is one line, and a fresh clone starts from the committed baseline", () => {
  const root = published();
  const teammate = { env: homeEnv(scratch()) };
  writeFiles(root, agent("Two."));
  expect(filesWith("prompt-root-accepted", wsJson(root, ["publish"], teammate))).toEqual([
    // With no seal yet, nothing vouches that the replaced files were ws's own.
    ".claude/agents/a.md",
    ".codex/agents/a.toml",
    "vault/agents/a.md",
  ]);
  expect(ws(root, ["check"]).stderr.match(/^ {2}- .*/gm)).toEqual([
    expect.stringContaining("accepted by the team, not yet by you"),
  ]);
});

test("a publish works, and says so, where the seal cannot be written", () => {
  const root = scratch(NOTES);
  const env = { XDG_STATE_HOME: join(scratch({ file: "" }), "file") };
  expect(wsJson(root, ["publish"], { env })).toMatchObject({
    status: 0,
    codes: expect.arrayContaining(["seal-unavailable"]),
  });
  ws(root, ["roots", "accept", "--team"], { env });
  expect(ws(root, ["check", "--strict-prompt-roots"], { env }).status).toBe(0);
});

test("check finds hidden text on the first run, with no ws.yaml", () => {
  const root = scratch({ "CLAUDE.md": "ok\nHi\u{e0068}\u{e0069}" });
  const hidden = {
    code: "hidden-text",
    file: "CLAUDE.md",
    line: 2,
    column: 3,
    message: expect.stringContaining("'hi'"),
  };
  expect(wsJson(root, ["check"])).toMatchObject({
    status: 0,
    diagnostics: expect.arrayContaining([expect.objectContaining(hidden)]),
  });
  expect(ws(root, ["check", "--strict-prompt-roots"]).status).toBe(1);
  expect(Object.keys(readTree(root))).toEqual(["CLAUDE.md"]);
});
