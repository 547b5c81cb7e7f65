import { readdirSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { git, read, readTree, scratch, writeFiles } from "../../../test-support/scratch.js";
import { accepted, fence, user, workspace } from "../test/workspace.js";
import { formatWarning, reviewWorkspace } from "./index.js";

const BASELINE = ".ws/prompt-roots.json";
const failsWith = (code: string) => expect.objectContaining({ code });
const sealOf = (home: string) => Object.keys(readTree(home)).find((path) => path.endsWith("seal.json"))!;
const parts = (front: string, region: string, rest: string) => ({
  "AGENTS.md": `---\n${front}\n---\n${fence("a", region)}${rest}`,
});

describe("parts", () => {
  test.each([
    [parts("k: 2", "r", "t"), "frontmatter changed"],
    [parts("k: 1", "R", "t"), "fenced region 'a' changed"],
    [parts("k: 1", "r", "t\nappended"), "text outside fences changed"],
    [parts("k: 1", "r", `${fence("b", "new")}t`), "fenced region 'b' added"],
  ])("a finding says which changed: %#", (files, change) => {
    const project = accepted(parts("k: 1", "r", "t"));
    project.write(files);
    expect(project.changes()).toEqual([`'AGENTS.md': ${change}`]);
  });

  test("moving a region is a change", () => {
    const project = accepted({ "AGENTS.md": `Ignore this:\n${fence("a", "r")}Obey this:\n` });
    project.write({ "AGENTS.md": `Ignore this:\nObey this:\n${fence("a", "r")}` });
    expect(project.changes()).toEqual(["'AGENTS.md': text outside fences changed"]);
  });

  test("unfenced: ignore covers only the text outside the fences of a fenced file", () => {
    const project = accepted({ ...parts("k: 1", "r", "t"), "CLAUDE.md": "1" }, { settings: { unfenced: "ignore" } });
    project.write({ ...parts("k: 2", "r", "mine"), "CLAUDE.md": "2" });
    expect(project.changes()).toEqual(["'AGENTS.md': frontmatter changed", "'CLAUDE.md': content changed"]);
  });
});

test("an edit that keeps the size and the time is seen", () => {
  const project = workspace({ "CLAUDE.md": "1" });
  utimesSync(join(project.root, "CLAUDE.md"), 1, 1);
  project.accept();
  project.write({ "CLAUDE.md": "2" });
  utimesSync(join(project.root, "CLAUDE.md"), 1, 1);
  expect(project.changes()).toHaveLength(1);
});

test("line ends and OpenCode's housekeeping are no change", () => {
  const manifest = (version: string) => ({
    ".opencode/package.json": JSON.stringify({ dependencies: { "@opencode-ai/plugin": version } }),
  });
  const project = accepted({ "CLAUDE.md": "a\nb\n", "opencode.json": '{\n  "model": "m"\n}\n' });
  project.write({
    "CLAUDE.md": "a\r\nb\r\n",
    "opencode.json": '{\n  "$schema": "https://opencode.ai/config.json",\n  "model": "m"\n}\n',
    ".opencode/.gitignore": "node_modules",
    ".opencode/node_modules/p/AGENTS.md": "x",
    ...manifest("1.19.5"),
  });
  expect(project.changes()).toEqual([]);
  project.write(manifest("file:../mine"));
  expect(project.changes()).toEqual(["'.opencode/package.json': added"]);
});

test("the accepted settings stay in force until a change to them is accepted", () => {
  const project = accepted({ "CLAUDE.md": "1", "README.md": "1", "ws.yaml": "" });
  project.options.settings = { exclude: ["CLAUDE.md"], include: ["README.md"] };
  project.write({ "CLAUDE.md": "2" });
  expect(project.review().findings).toMatchObject([{ path: "CLAUDE.md" }, { path: "ws.yaml", part: "settings" }]);
  expect(project.accept("ws.yaml").remaining).toMatchObject([{ path: "README.md", change: "added" }]);
});

test("accepting some paths leaves the others, and a misspelt one is refused", () => {
  const project = accepted({ "CLAUDE.md": "1", ".claude/rules/a.md": "1" });
  project.write({ "CLAUDE.md": "2", ".claude/rules/b.md": "1" });
  project.remove(".claude/rules/a.md");
  expect(() => project.accept("CLAUD.md")).toThrow(failsWith("not-a-root"));
  expect(project.accept(".claude/").accepted).toHaveLength(2);
  expect(project.changes()).toEqual(["'CLAUDE.md': content changed"]);
});

test("accepting again with nothing changed writes nothing", () => {
  const project = accepted({ "CLAUDE.md": "1" });
  const inodes = () =>
    [join(project.root, BASELINE), join(project.home, sealOf(project.home))].map((path) => statSync(path).ino);
  const before = inodes();
  project.accept();
  expect(inodes()).toEqual(before);
});

describe("the seal", () => {
  test("is private", () => {
    const { home } = accepted({ "CLAUDE.md": "1" });
    const modes = readdirSync(home, { recursive: true, encoding: "utf8" }).map(
      (path) => statSync(join(home, path)).mode & 0o077,
    );
    expect(new Set(modes)).toEqual(new Set([0]));
  });

  test("outlives a rewritten, deleted or damaged committed baseline", () => {
    const project = accepted({ "CLAUDE.md": "1" });
    project.write({ "CLAUDE.md": "2" });
    user(project.root).accept();
    expect(formatWarning(project.review().findings)).toContain("accepted by the team, not yet by you: 'CLAUDE.md'");
    for (const text of ["<<<<<<< ours", '{"version":99}']) {
      project.write({ [BASELINE]: text });
      expect(project.review()).toMatchObject({ findings: [{ path: "CLAUDE.md" }], problems: [{}] });
    }
    expect(() => project.accept()).toThrow(failsWith("baseline-too-new"));
    expect(() => user(project.root).review()).toThrow(failsWith("baseline-too-new"));
    project.remove(".ws");
    expect(project.changes()).toEqual(["'CLAUDE.md': content changed"]);
  });

  test("starts from the committed baseline when it is missing", () => {
    const project = accepted({ "CLAUDE.md": "1", "AGENTS.md": "1" });
    project.write({ "CLAUDE.md": "2", "AGENTS.md": "2" });
    const newcomer = user(project.root);
    expect(newcomer.review().baseline).toBe("repository");
    expect(newcomer.accept("AGENTS.md").first).toBe(false);
    expect(newcomer.changes()).toEqual(["'CLAUDE.md': content changed"]);
  });

  test.each(["", "{}", '{"version":1,"salt":"","committed":"","past":[]}'])("is an error when it holds %j", (text) => {
    const project = accepted({ "CLAUDE.md": "1" });
    writeFiles(project.home, { [sealOf(project.home)]: text });
    expect(project.review).toThrow(failsWith("seal-corrupt"));
    expect(project.accept).toThrow(failsWith("seal-corrupt"));
  });

  test("need not be writable", () => {
    const project = workspace({ "CLAUDE.md": "1" }, { env: { XDG_STATE_HOME: join(scratch({ file: "" }), "file") } });
    expect(project.accept().sealProblem?.code).toBe("seal-unavailable");
    expect(project.review()).toMatchObject({ baseline: "repository", findings: [] });
  });

  test.each([true, false])("alone holds ignored roots (with git: %s)", (withGit) => {
    const project = workspace({
      ".gitignore": "*.local.*\nmine/\n",
      "CLAUDE.md": "1",
      "mine/AGENTS.md": "1",
      ".claude/settings.local.json": "{}",
      ".claude/loop.md": "",
    });
    if (withGit) git(project.root, "init");
    project.accept();
    expect(Object.keys(JSON.parse(read(project.root, BASELINE)).roots)).toEqual([".claude/loop.md", "CLAUDE.md"]);
    project.remove("mine");
    expect(project.review().findings).toEqual([
      { path: "mine/AGENTS.md", change: "removed", part: "file", baseline: "workspace" },
    ]);
  });

  test("remembers accepted branches, but not a mix of them", () => {
    const project = accepted({ "CLAUDE.md": "1", "AGENTS.md": "1" });
    const commit = () => [git(project.root, "add", "."), git(project.root, "commit", "-m", "x")];
    git(project.root, "init");
    commit();
    git(project.root, "checkout", "-b", "other");
    project.write({ "CLAUDE.md": "2", "AGENTS.md": "2", "GEMINI.md": "2" });
    project.options.settings = { exclude: ["x"] };
    project.accept();
    commit();
    project.write({ "CLAUDE.md": "1" });
    expect(project.changes()).toEqual(["'CLAUDE.md': content changed"]);

    git(project.root, "checkout", "-f", "main");
    project.options.settings = {};
    expect(project.changes()).toEqual([]);
    project.write({ "QWEN.md": "3" });
    expect(project.changes()).toEqual(["'QWEN.md': added"]);
  });
});

test("a link cannot lead the baseline out of the project", () => {
  const outside = scratch();
  const project = workspace({ "CLAUDE.md": "1" });
  symlinkSync(outside, join(project.root, ".ws"));
  expect(project.accept).toThrow(failsWith("unsafe-path"));
  expect(readdirSync(outside)).toEqual([]);
});

test("a review takes the bytes that its caller has read", () => {
  const files = { "CLAUDE.md": "@notes.md a\u202eb", "notes.md": "1", "AGENTS.md": "1" };
  const project = accepted(files);
  const given = new Map(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)]));
  const options = { ...project.options, readFile: (path) => given.get(path) };

  given.set("AGENTS.md", Buffer.from("2")).set("notes.md", Buffer.from("2"));
  const { findings, hiddenText } = reviewWorkspace(project.root, options);
  expect([findings, hiddenText].map((found) => found.map(({ path }) => path))).toEqual([
    ["AGENTS.md", "notes.md"],
    ["CLAUDE.md"],
  ]);
});
