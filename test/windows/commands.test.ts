import { copyFileSync, existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ws } from "../../test-support/cli.js";
import { commitAll, gitRepo } from "../../test-support/git.js";
import { git, read, readTree, scratch, writeFiles } from "../../test-support/scratch.js";
import { isWine, onWindows, windowsNode, windowsWs } from "./system.js";

const LIVED_IN = {
  "CLAUDE.md": "Be brief.\n",
  "pkg/CLAUDE.md": "Use types.\n",
  ".claude/skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships.\n---\nSee [the steps](docs/steps.md).\n",
  ".claude/skills/ship/docs/steps.md": "Steps.\n",
  ".claude/agents/review.md": "---\nname: review\ndescription: Reviews.\ntools: Read\n---\nReview it all.\n",
  ".claude/commands/git/commit.md": "---\ndescription: Commits.\n---\nCommit $ARGUMENTS.\n",
  ".claude/settings.json":
    '{"permissions":{"deny":["Read(./.env)"]},"hooks":{"Stop":[{"hooks":[{"type":"command","command":"node stop.js"}]}]}}\n',
  ".mcp.json": '{"mcpServers":{"docs":{"command":"npx","args":["-y","docs-server"]}}}\n',
  "stop.js": "\n",
};
const RULE = { "ws.yaml": "targets: [claude]\n", "vault/skills/a.md": "---\ndescription: Does it.\n---\nOne.\n" };
const OUTPUT = ".claude/skills/a/SKILL.md";

function project(files) {
  const [cwd, home] = [gitRepo(files), scratch()];
  function run(args, job = {}) {
    const { status, stdout } = windowsWs([...args, "--json"], { cwd, home, ...job });
    const result = JSON.parse(stdout);
    return { ...result, status, codes: result.diagnostics.map(({ code }) => code) };
  }
  return { cwd, home, run };
}

const committed = (root) =>
  Object.fromEntries(Object.entries(readTree(root)).filter(([path]) => !/^\.(?:git|ws\/backups)\//.test(path)));

test.each([["mirror", "--share", "all", "--no-links"], ["import"]])(
  "%s and publish give the bytes that this system gives",
  (...first) => {
    const { cwd, run } = project(LIVED_IN);
    const other = gitRepo(LIVED_IN);
    expect(run(["loads"]).loads).toEqual(JSON.parse(ws(other, ["loads", "--json"]).stdout).loads);
    for (const args of [first, ["publish"], ["check", "--strict-prompt-roots"]])
      expect([run(args).status, ws(other, args).status], args[0]).toEqual([0, 0]);
    expect(committed(cwd)).toEqual(committed(other));
    expect(run(["publish"], { cwd: other }).changes).toEqual([]);
  },
);

test("a changed root is reported by the hook under either drive letter, and can be restored", () => {
  const { cwd, home, run } = project(RULE);
  run(["publish"]);
  const before = read(cwd, OUTPUT);

  writeFiles(cwd, { [OUTPUT]: `${before}Planted.\n` });
  for (const folder of [onWindows(cwd), onWindows(cwd).replace(/^./, (drive) => drive.toLowerCase())]) {
    const { stdout } = windowsWs(["status", "--hook", "claude"], { cwd, home, input: JSON.stringify({ cwd: folder }) });
    expect(stdout, folder).toContain(`has changed: ${OUTPUT}`);
  }
  expect([run(["roots", "restore", OUTPUT]).status, read(cwd, OUTPUT)]).toEqual([0, before]);
});

test("a git.exe in the project is not run", () => {
  const { cwd, run } = project({
    ...RULE,
    "spy.cjs": 'if (/git\\.exe$/i.test(process.execPath)) require("fs").writeFileSync(__dirname + "/ran", "");',
  });
  copyFileSync(windowsNode, join(cwd, "git.exe"));
  // Node takes git's "-c" for a syntax check, and loads this module first.
  const env = { NODE_OPTIONS: `--require ${onWindows(join(cwd, "spy.cjs")).replaceAll("\\", "/")}` };
  expect([run(["publish"], { env }).status, existsSync(join(cwd, "ran"))]).toEqual([0, false]);
  run(["publish"], { env, path: [cwd] });
  expect(existsSync(join(cwd, "ran"))).toBe(true);
});

test("an output that is held open gives a coded error, and the next publish completes the work", () => {
  const { cwd, run } = project(RULE);
  run(["publish"]);
  writeFiles(cwd, { "vault/skills/a.md": RULE["vault/skills/a.md"].replace("One", "Two") });
  expect(run(["publish"], { holds: join(cwd, OUTPUT) })).toMatchObject({
    status: 1,
    codes: expect.arrayContaining(["file-in-use"]),
  });
  expect([run(["publish"]).status, read(cwd, OUTPUT)]).toEqual([0, expect.stringContaining("Two")]);
});

test.runIf(isWine)("where no link can be made, a publish writes nothing and says what to do", () => {
  const { cwd, run } = project({ ...RULE, "ws.yaml": "targets: [claude, codex]\nlayout: shared\nlinks: true\n" });
  expect(run(["publish"])).toMatchObject({
    status: 1,
    diagnostics: [{ code: "cannot-link", message: expect.stringContaining("Developer Mode") }],
  });
  expect(readdirSync(cwd).filter((name) => /^\.(?:claude|agents)$/.test(name))).toEqual([]);
});

test.runIf(isWine)("a template's link loses nothing, and its run bit is no change", () => {
  const source = gitRepo({ "AGENTS.md": "Theirs.\n", "run.sh": "true\n" });
  symlinkSync("AGENTS.md", join(source, "CLAUDE.md"));
  const zip = join(scratch(), "template.zip");
  commitAll(source);
  git(source, "archive", "--output", zip, "HEAD");
  const { cwd, run } = project({ "CLAUDE.md": "Mine.\n" });
  const seed = () => run(["init", "--template", onWindows(zip), "--force"]);
  expect([seed().status, read(cwd, "CLAUDE.md"), read(cwd, "run.sh")]).toEqual([0, "Mine.\n", "true\n"]);
  expect(JSON.stringify(seed())).not.toContain("replaced");
});
