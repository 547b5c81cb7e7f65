import { execFileSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { basename, join } from "node:path";
import { encodeText } from "@ws/appdata";
import { describe, expect, test } from "vitest";
import { scratch, writeFiles, type Files } from "../../../test-support/scratch.js";
import { builtInChecks, createContext, declaredChecks, harnessConfigCheck, runChecks, type Check } from "./index.js";

/** Runs checks in the git project `My App`; `files` are relative to the home folder above it. */
async function run(checks: readonly Check[], files: Files, env = {}, folder = "My App") {
  const home = scratch({ "My App/.git/HEAD": "", "My App/sub/x": "", ...files });
  return (await runChecks(checks, createContext({ cwd: join(home, folder), home, env }))).results;
}
const inProject = (files: Files) => Object.fromEntries(Object.entries(files).map(([k, v]) => [`My App/${k}`, v]));
const builtIn =
  (id: string) =>
  async (files: Files, env = {}, folder?: string) =>
    (await run(builtInChecks, files, env, folder)).find((result) => result.id === id)!;

describe("subagent-model-env-override", () => {
  const check = builtIn("subagent-model-env-override");
  const MODEL = "CLAUDE_CODE_SUBAGENT_MODEL";
  const sets = (value: string, key = MODEL) => JSON.stringify({ env: { [key]: value } });
  const user = { ".claude/settings.json": sets("user") };
  const project = { ...user, "My App/.claude/settings.json": encodeText(sets("project"), "utf8-bom") };
  const local = (value: string) => ({ ...project, "My App/.claude/settings.local.json": sets(value) });

  test.each([
    [{}, /=shell \(from the environment\)/],
    [user, /=user \(from .*\.claude\/settings\.json\)/],
    [project, /=project \(from .*My App\/\.claude\/settings\.json\)/],
    [local("local"), /=local \(from .*settings\.local\.json\)/],
    [{ ...user, "My App/.claude/settings.json": '{"model":5,"env":{"CLAUDE_CODE_SUBAGENT_MODEL":"x"}}' }, /=user/],
  ])("names the value and the winning source (%#)", async (files, message) => {
    expect((await check(files, { [MODEL]: "shell" })).message).toMatch(message);
  });

  test.each(["", "inherit"])("%j in the local file cancels the rest", async (value) => {
    expect((await check(local(value), { [MODEL]: "shell" })).status).toBe("ok");
  });

  test("the force variable matters alone, unless it is off", async () => {
    expect((await check({}, { [`${MODEL}_FORCE`]: "1" })).message).toContain("use the session's model");
    expect((await check(user, { [`${MODEL}_FORCE`]: "true" })).message).toContain(`use ${MODEL}=user`);
    expect((await check({}, { [`${MODEL}_FORCE`]: "0" })).status).toBe("ok");
  });

  test("from a subfolder only the root's local file counts", async () => {
    expect((await check(project, {}, "My App/sub")).message).toContain("=user");
    expect((await check(local("local"), {}, "My App/sub")).message).toContain("=local");
  });

  test("it alone runs outside git", async () => {
    const results = await run(builtInChecks, user, { OS_VAULT_PATH: "/missing" }, ".");
    expect(results.map(({ status }) => status)).toEqual(["warn", "ok", "ok"]);
  });
});

describe("adr-system-present", () => {
  const check = (files: Files) => builtIn("adr-system-present")(inProject(files), {}, "My App/sub");

  test.each<[Files, string]>([
    [{ "docs/adr/0001-a.md": "" }, "docs/adr/"],
    [{ "contributing/decisions/1.md": "" }, "contributing/decisions/"],
    [{ "docs/architecture docs/adrs/1.md": "" }, "docs/architecture docs/adrs/"],
    [{ "docs/Decisions/1/README.md": "" }, "docs/Decisions/"],
    [{ ".adr-dir": "\uFEFFnotes/why\r\n", "notes/why/1.md": "", ".os-adr/suppress": "" }, "notes/why/"],
  ])("%j gives a note", async (files, folder) => {
    expect(await check(files)).toMatchObject({ status: "note", message: expect.stringContaining(` ${folder}:`) });
  });

  test.each<Files>([{}, { "docs/adr/.gitkeep": "" }, { ".adr-dir": ".." }, { ".adr-dir": "missing" }])(
    "%j gives a warning",
    async (files) => expect((await check(files)).status).toBe("warn"),
  );

  test("the legacy file silences the warning", async () => {
    expect((await check({ ".os-adr/suppress": "" })).status).toBe("ok");
  });
});

describe("vault-hub-note-present", () => {
  const check = builtIn("vault-hub-note-present");
  const config = (more = "") => ({ "My App/.cc-os/config": `# mine\r\nvault_path = "~/notes"\r\n${more}` });

  test.each([
    ["---\ntags: [type/hub, project/my-app]\n---\n", "ok"],
    ["\uFEFF---\r\ntags:\r\n  - Type/Hub\r\n\r\n  - '#project/My-App'\r\ntitle: x\r\n---\r\n", "ok"],
    ["#type/hub #project/my-app", "ok"],
    ["---\ntags: [type/hub, project/my-app-two]\n---\n", "warn"],
    ["---\ntags: [type/hub]\nrelated: [project/my-app]\n---\nSee project/my-app", "warn"],
  ])("the note %j gives %s", async (text, status) => {
    expect((await check({ ...config(), "notes/a/b.md": text })).status).toBe(status);
  });

  test("the slug comes first", async () => {
    const tagged = { "notes/a/Start.md": "#type/hub #project/my-app" };
    expect((await check({ ...config("hub = start"), "notes/a/Start.md": "" })).status).toBe("ok");
    expect((await check({ ...config("hub = gone"), ...tagged })).message).toContain("gone.md");
  });

  test("no vault is fine, a mistyped one is not, and the variable works", async () => {
    expect((await check({})).status).toBe("ok");
    expect((await check(config())).message).toContain("is not a folder");
    expect((await check({ "notes/a.md": "" }, { OS_VAULT_PATH: "~/notes" })).fix).toContain("project/my-app");
  });
});

describe("harness-config", () => {
  const check = async (files: Files) => (await run([harnessConfigCheck()], inProject(files)))[0]!;

  test.each([
    [".claude/settings.json", '{\n// why\n"a": 1}', "invalid JSON at line 2 (comments are not allowed)"],
    [".claude/settings.local.json", '{"model": 5}', "model must be a string"],
    [".claude/settings.json", '{"permissions": {"deny": "Bash"}}', "permissions.deny must be a list"],
    [".codex/hooks.json", "\uFEFF{}", "byte order mark"],
    [".codex/hooks.json", '{"version": 1, "hooks": {}}', "version is not allowed"],
    [
      ".codex/hooks.json",
      '{"hooks": {"Stop": [{"hooks": [{"type": "http"}]}]}}',
      "hooks.Stop[0].hooks[0].type must be",
    ],
    [".github/hooks/a.json", "[]", "not an object"],
    [".mcp.json", '{"token": s3cret}', "invalid JSON"],
  ])("%s holding %s", async (path, text, fault) => {
    const { message } = await check({ [path]: text });
    expect(message).toContain(`${path}: `);
    expect(message).toContain(fault);
    expect(message).not.toContain("s3cret");
  });

  test("what the harnesses accept passes", async () => {
    const files = {
      ".claude/settings.json": '{"new": 1, "hooks": {"Unknown": []}}',
      ".claude/settings.local.json": encodeText('{"permissions": {"defaultMode": "manual"}}', "utf16le"),
      ".gemini/settings.json": '{/* a */"url": "http://x" // b\n}',
      ".codex/hooks.json": '{"description": "", "hooks": {"Stop": [{"hooks": [{"type": "command", "command": "a"}]}]}}',
    };
    expect((await check(files)).status).toBe("ok");
  });
});

test("FIFOs in place of the files that are read block nothing", async () => {
  const root = scratch({ ".git/HEAD": "", ".claude/x": "", ".cc-os/x": "" });
  execFileSync("mkfifo", [".adr-dir", ".claude/settings.json", ".cc-os/config", ".cc-os/status.json"], { cwd: root });
  const context = createContext({ cwd: root, env: {}, home: scratch() });
  const { results } = await runChecks([...builtInChecks, harnessConfigCheck()], context, { harness: "claude" });
  expect(results.map(({ status }) => status)).toEqual(["ok", "warn", "ok", "warn"]);
});

describe("declared checks", () => {
  test("a file, a variable and a program", async () => {
    const bin = scratch({ jq: "", data: "" });
    chmodSync(join(bin, "jq"), 0o755);
    writeFiles(bin, { "folder/x": "" });
    const holding = [{ file: "sub/x" }, { env: "SET" }, { program: "jq" }];
    const failing = [
      { file: basename(bin) },
      { env: "EMPTY" },
      { program: "data" },
      { program: "folder", message: "Mine" },
    ];
    const results = await run(declaredChecks([...holding, ...failing]), {}, { SET: "1", EMPTY: "", PATH: bin });
    expect(results.map(({ status }) => status).join()).toBe("ok,ok,ok,warn,warn,warn,warn");
    expect(results.at(-1)).toMatchObject({ id: "program-folder", message: "Mine" });
  });

  test.each([
    ["jq", "not a map"],
    [{ run: "rm" }, 'unknown key "run"'],
    [{ file: 1 }, "needs text"],
    [{ id: "a" }, "names no file"],
    [{ id: "mine", env: "A" }, "is taken"],
  ])("%j is reported", async (entry, fault) => {
    const [result] = await run(declaredChecks([entry], { reservedIds: ["mine"] }), {});
    expect(result).toMatchObject({ id: "declared-check-1", status: "warn", message: expect.stringContaining(fault) });
  });
});
