import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { ws, wsJson } from "../../../../test-support/cli.js";
import { git, homeEnv, read, readTree, scratch, writeFiles, type Files } from "../../../../test-support/scratch.js";

function commit(root: string, files: Files = {}) {
  writeFiles(root, files);
  git(root, "init", "-q");
  git(root, "add", "-A");
  git(root, "commit", "-qm", "Change");
}

test("updates from a subfolder without ws.yaml, and names both sides of a conflict", () => {
  const [template, root] = [scratch(), scratch()];
  commit(template, { "docs/a": "1", b: "1" });
  ws(root, ["init", "--template", pathToFileURL(template).href]);
  writeFiles(root, { "docs/a": "mine" });
  commit(template, { "docs/a": "2", b: "2" });

  const before = readTree(root);
  expect(ws(root, ["template", "update", "--dry-run"]).stdout).toMatch(/Would update[^]*replaced +b/);
  expect(readTree(root)).toEqual(before);
  const { status, diagnostics } = wsJson(join(root, "docs"), ["template", "update"]);
  const copy = ".ws/backups/conflicts/docs/a.new";
  expect([status, diagnostics]).toMatchObject([0, [{ file: "docs/a", message: expect.stringContaining(copy) }]]);
  expect(readTree(root)).toMatchObject({ "docs/a": "mine", b: "2", [copy]: "2" });
  expect(ws(root, ["template", "update"]).stdout).toContain("Up to date");
});

test("update needs a workspace that came from a template", () => {
  expect(wsJson(scratch(), ["template", "update"])).toMatchObject({ status: 1, codes: ["template-record-missing"] });
});

test("saves, pins, renames, uses and removes a template", () => {
  const [template, other, root] = [scratch(), scratch({ b: "b" }), scratch()];
  const options = { env: homeEnv(scratch()) };
  const run = (...args: string[]) => wsJson(root, args, options);
  commit(template, { a: "v1" });
  git(template, "tag", "v1");
  commit(template, { a: "v2" });

  run("init", "first", "--template", other);
  run("template", "add", "old", template, "--ref", "v1");
  run("template", "pin", "old");
  run("template", "rename", "old", "team");
  run("init", "second", "--template", "team");
  expect(read(root, "second/a")).toBe("v1");
  expect(run("template", "list")).toMatchObject({
    templates: [
      { name: "team", source: template, ref: "v1", pinned: true },
      { name: other, pinned: false },
    ],
    recentWorkspaces: [join(root, "second"), join(root, "first")],
  });
  run("template", "update", "--cwd", "second", "--ref", "main");
  expect(read(root, "second/a")).toBe("v2");
  expect(run("template", "remove", "team").templates).toHaveLength(1);
  expect(run("template", "remove", "team")).toMatchObject({ status: 1, codes: ["template-not-found"] });
});
