import { spawnSync } from "node:child_process";
import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { KINDS, parseNote } from "@ws/overrides-render";
import { describe, expect, test } from "vitest";
import { wsJson } from "../test-support/cli.js";
import { read, readTree, scratch } from "../test-support/scratch.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const example = (name: string) => join(root, "examples", name);
const outputInReadme = (name: string) => /^```text\n(.*?)^```/ms.exec(read(example(name), "README.md"))![1]!;

function node(cwd: string, args: string[], env = {}) {
  return spawnSync(process.execPath, args, { cwd, encoding: "utf8", env: { ...process.env, ...env } });
}

test("the esbuild plugin fails a build on a change, as its README shows", () => {
  const result = node(example("esbuild-plugin"), ["demo.js"]);
  expect(result).toMatchObject({ status: 0, stderr: "", stdout: outputInReadme("esbuild-plugin") });
  expect(read(example("esbuild-plugin"), "plugin.js").match(/(?<= from ")[^"]+/g)).toEqual(["@ws/prompt-roots"]);
});

describe("the custom publisher", () => {
  const folder = example("custom-publisher");
  const publish = (cwd: string, notes: string) => node(cwd, [join(folder, "publish.js"), notes, "dist"]);

  test("writes what its README shows", () => {
    const cwd = scratch();
    const shown = outputInReadme("custom-publisher");
    expect(publish(cwd, join(folder, "notes"))).toMatchObject({ status: 0, stderr: "", stdout: `${shown}\n` });
    expect(readTree(cwd)).toEqual({ "dist/playbooks/reset-password.md": shown.slice(shown.indexOf("---")) });
  });

  test.each([
    ["chanel: support", "unknown-override-key"],
    ["channel: sales", "bad-override-value"],
  ])("refuses the override %s", (override, code) => {
    const cwd = scratch({
      "notes/a.md": read(folder, "notes/reset-password.md").replace("channel: support", override),
    });
    expect(publish(cwd, "notes")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(`a.md:5: error ${code}`),
    });
    expect(readdirSync(cwd)).toEqual(["notes"]);
  });
});

describe("the team workspace", () => {
  test("has a note of every kind, and no published files", () => {
    const notes = Object.entries(readTree(join(example("team"), "vault"))).map(([path, text]) =>
      parseNote(text, { path }),
    );
    expect(new Set(notes.flatMap((parsed) => (parsed.ok ? [parsed.note.kind] : [])))).toEqual(new Set(KINDS));
    expect(readdirSync(example("team")).sort()).toEqual(["README.md", "vault", "ws.yaml"]);
  });

  test("publishes without a warning, each override to its own harness", () => {
    const cwd = scratch();
    cpSync(example("team"), cwd, { recursive: true });
    const { status, diagnostics } = wsJson(cwd, ["publish"]);
    expect(diagnostics.filter(({ severity }: { severity: string }) => severity !== "info")).toEqual([]);
    expect(status).toBe(0);
    expect(wsJson(cwd, ["check", "--strict-prompt-roots"]).status).toBe(0);

    const outputs = Object.entries(readTree(cwd)).filter(([path]) => !/^(?:vault\/|\.ws\/|README)/.test(path));
    const holding = (text: string) => outputs.filter(([, content]) => content.includes(text)).map(([path]) => path);
    expect(holding("permissionMode: plan")).toEqual([".claude/agents/reviewer.md"]);
    expect(holding("model_reasoning_effort")).toEqual([".codex/agents/reviewer.toml"]);
    expect(holding("bash: ask")).toEqual([".opencode/agents/reviewer.md"]);
    expect(holding("display_name")).toEqual([".codex/skills/release-notes/agents/openai.yaml"]);
  });
});

describe("npm start", () => {
  const start = (args: string[], env: object) => node(root, ["scripts/start.mjs", ...args], env);

  test("plays the README's example and a note with overrides, and leaves nothing behind", () => {
    const [temporary, home] = [scratch(), scratch()];
    const { status, stdout } = start([], { TMPDIR: temporary, HOME: home, XDG_STATE_HOME: home });
    const [, loads] = /^```console\n(.*?)^```/ms.exec(read(root, "README.md"))!;
    expect(stdout).toContain(loads);
    expect(stdout).toContain("+ .agents/skills -> ../.claude/skills");
    expect(stdout).toContain('model_reasoning_effort = "high"');
    expect(status).toBe(0);
    expect(readdirSync(temporary).filter((name) => name.startsWith("ws-"))).toEqual([]);
    expect(readdirSync(home)).toEqual([]);
  });

  test("with arguments, runs ws where npm was called and passes on its exit code", () => {
    const cwd = scratch();
    expect(start(["init"], { INIT_CWD: cwd }).status).toBe(0);
    expect(read(cwd, "ws.yaml")).toContain("targets:");
    expect(start(["no-such-command"], { INIT_CWD: cwd }).status).toBe(2);
  });
});
