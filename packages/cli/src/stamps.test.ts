import { existsSync, readdirSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ws } from "../../../test-support/cli.js";
import { commitAll, gitRepo } from "../../../test-support/git.js";
import { LINKED_NOTES } from "../../../test-support/linked-notes.js";
import { homeEnv, read, readTree, scratch, writeFiles } from "../../../test-support/scratch.js";
import { note } from "../../../test-support/workspace.js";

const HOOK = ["status", "--hook", "claude"];
// Lists the files that a run opens.
const PROBE = `const fs = require("node:fs"), { openSync } = fs, opened = [];
fs.openSync = (path, ...rest) => (opened.push(String(path)), openSync(path, ...rest));
process.on("exit", () => fs.writeFileSync(__dirname + "/opened", opened.join("\\n")));`;

function published(files = {}) {
  const [root, home] = [gitRepo({ ...LINKED_NOTES, ...files }), scratch({ "probe.cjs": PROBE })];
  const env = homeEnv(home);
  const tables = join(env.XDG_STATE_HOME, "ws/stamps");
  function run(...args) {
    const result = ws(root, args, { env, input: "{}", nodeFlags: ["--require", join(home, "probe.cjs")] });
    return { ...result, readsNotes: read(home, "opened").includes(join(root, "vault/skills/s/more.md")) };
  }
  expect(run("publish").status).toBe(0);
  commitAll(root);
  // This run fills the table, and makes the hook's folder for snoozes.
  for (const args of [HOOK, ["check"]]) run(...args);
  return { root, home, run, tableFile: () => join(tables, readdirSync(tables)[0]) };
}

describe.skipIf(process.platform === "win32")("the table of stamps", () => {
  test("spares a check and the hook the notes, also after unrelated files have come, and is kept outside the repository", () => {
    const { root, run } = published();
    writeFiles(root, { "new.ts": "", "src/new/deep.ts": "", "src/code.ts": "export const a = 1;\n" });
    commitAll(root);
    const before = readTree(root);
    expect([run("check"), run(...HOOK)]).toMatchObject([
      { status: 0, readsNotes: false },
      { status: 0, readsNotes: false },
    ]);
    expect(readTree(root)).toEqual(before);
  });

  test("is not used by a strict check", () => {
    expect(published().run("check", "--strict-prompt-roots")).toMatchObject({ status: 0, readsNotes: true });
  });

  test.each(["vault/agents/a.md", ".claude/agents/a.md", "docs/guide.md"])(
    "does not hide an edit of %s that restores size and mtime",
    (path) => {
      const { root, run } = published();
      utimesSync(join(root, path), 1000, 1000);
      expect([run("check").status, run("check").readsNotes]).toEqual([0, false]);
      writeFileSync(join(root, path), read(root, path).replace(/[a-z]\.\n/, "X.\n"));
      utimesSync(join(root, path), 1000, 1000);
      expect([run("check").stderr, run(...HOOK).stdout]).toEqual([
        expect.stringContaining(path),
        expect.stringContaining(path),
      ]);
    },
  );

  test.each([
    ["empty", () => ""],
    ["cut", (text) => text.slice(0, -20)],
    ["edited", (text) => text.replace('"noteCount":4', '"noteCount":5')],
    ["another checkout's", () => read(published().tableFile(), "")],
  ])("only costs time when it is %s", (_what, damage) => {
    const { run, tableFile } = published();
    const expected = run("check");
    writeFileSync(tableFile(), damage(read(tableFile(), "")));
    expect(run("check")).toEqual({ ...expected, readsNotes: true });
  });

  test("is private, holds no content, and goes when ws does", () => {
    const { run, tableFile } = published({
      "vault/mcp/m.md": note(["ap-command: server", "ap-env: { A: PLAIN_VALUE }"], ""),
    });
    const path = tableFile();
    expect([statSync(path).mode & 0o077, /PLAIN_VALUE|Be brief/.test(read(path, ""))]).toEqual([0, false]);
    run("eject");
    expect(existsSync(path)).toBe(false);
  });

  test("leaves the hook its other checks, and lets it see a person's new seal", () => {
    const { home, run } = published();
    writeFiles(home, { ".claude/settings.json": "{ broken" });
    expect(run(...HOOK)).toMatchObject({ readsNotes: false, stdout: expect.stringContaining("invalid JSON") });
    run("roots", "accept", "--user");
    writeFiles(home, { ".claude/CLAUDE.md": "Planted.\n" });
    expect(run(...HOOK).stdout).toContain("CLAUDE.md");
  });
});

describe("a big folder that git ignores", () => {
  const many = (folder) =>
    Object.fromEntries(Array.from({ length: 1000 }, (_, index) => [`${folder}/${index % 4}/f${index}`, ""]));

  test("is left out by the hook alone, which still reads the roots accepted there", () => {
    const { root, run } = published({ ...many("build"), "build/AGENTS.md": "Known.\n", ".gitignore": "build\n" });
    writeFiles(root, { "build/0/AGENTS.md": "Planted.\n" });
    expect(
      [run(...HOOK).stdout, run("check").stderr, run("roots", "diff").stdout].map((text) =>
        text.includes("build/0/AGENTS.md"),
      ),
    ).toEqual([false, true, true]);
    writeFiles(root, { "build/AGENTS.md": "Changed.\n" });
    expect(run(...HOOK).stdout).toContain("build/AGENTS.md");
  });

  test.each([
    ["is a harness's own", ".claude", ".claude\n", ".claude/rules/planted.md"],
    ["is ignored only after the acceptance", "build", "", "build/AGENTS.md"],
  ])("is searched if it %s", (_why, folder, ignored, planted) => {
    const { root, run } = published({ ...many(`${folder}/cache`), ".gitignore": ignored });
    writeFiles(root, { ".gitignore": `${folder}\n`, [planted]: "Planted.\n" });
    expect(run(...HOOK).stdout).toContain(planted);
  });
});
