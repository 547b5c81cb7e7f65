import { cpSync, readFileSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { spawnSync } from "node:child_process";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { bin } from "../../../test-support/cli.js";
import { git, read, scratch, writeFiles, type Files } from "../../../test-support/scratch.js";

const NOTE = "---\ndescription: Reviews a diff.\n---\nBe kind.\n";

/** A workspace, and a copy of ws that the test may change. */
function setUp(files: Files = { "ws.yaml": "targets: [claude]\n", "vault/agents/reviewer.md": NOTE }) {
  const dist = join(scratch(), "dist");
  cpSync(dirname(bin), dist, { recursive: true });
  const root = scratch(files);
  git(root, "init", "--quiet");
  const home = scratch();
  const ws = (args: string[], env = {}) =>
    spawnSync(process.execPath, [join(dist, "bin.js"), ...args], {
      cwd: root,
      env: { HOME: home, PATH: process.env.PATH, XDG_CACHE_HOME: join(home, "cache"), ...env },
      input: "{}",
      encoding: "utf8",
    });
  return { dist, root, home, ws };
}

function editUnnoticeably(path: string, from: string, to: string) {
  utimesSync(path, 1000, 1000);
  const { size, mtimeMs } = statSync(path);
  writeFileSync(path, readFileSync(path, "utf8").replaceAll(from, to));
  utimesSync(path, 1000, 1000);
  expect(statSync(path)).toMatchObject({ size, mtimeMs });
}

test.each(["vault/agents/reviewer.md", ".claude/agents/reviewer.md"])(
  "an edit to %s that keeps size and mtime is caught by the check, the review and the hook",
  (path) => {
    const { root, ws } = setUp();
    ws(["publish"]);
    utimesSync(join(root, path), 1000, 1000);
    for (const args of [["publish"], ["check"], ["status", "--hook", "claude"]]) expect(ws(args).status).toBe(0);
    editUnnoticeably(join(root, path), "kind", "rude");

    const check = JSON.parse(ws(["check", "--json"]).stdout);
    expect(check).toMatchObject({ ok: false, drift: [{ path: ".claude/agents/reviewer.md" }] });
    expect(ws(["roots", "diff"]).stdout).toContain("+Be rude.");
    const answer = ws(["status", "--hook", "claude"]).stdout;
    expect(answer).toContain(`has changed: ${path}`);
    expect(answer).toContain(`A publish ${path.startsWith("vault") ? "is due" : "would be refused"}: ${path}`);
  },
);

test.each(["init", "import"])("the hook reads the ws.yaml of `ws %s` without the YAML parser", (command) => {
  const { dist, root, ws } = setUp({ ".claude/agents/reviewer.md": NOTE });
  for (const step of [command, "publish", "check"]) expect(ws([step]).status).toBe(0);
  rmSync(join(dist, "vendor"), { recursive: true });
  writeFiles(root, { ".junie/guidelines.md": "Planted.\n" });
  const { stdout } = ws(["status", "--hook", "claude"]);
  expect([stdout.includes("has changed: .junie/guidelines.md"), stdout.includes("Cannot find")]).toEqual([true, false]);
});

test("a publish and the hook leave no code in the cache folder", () => {
  const { home, ws } = setUp();
  for (const args of [["publish"], ["status", "--hook", "claude"]]) expect(ws(args).status).toBe(0);
  expect(readdirSync(home)).not.toContain("cache");
});

test("the bundle carries the licences of the packages in it", () => {
  const notices = read(dirname(bin), "THIRD-PARTY-NOTICES.txt");
  for (const name of ["commander", "picomatch", "yaml", "zod"])
    expect(notices).toMatch(new RegExp(`^${name} \\d`, "m"));
});
