import { join } from "node:path";
import { expect, test } from "vitest";
import { ws, wsJson } from "../../../../test-support/cli.js";
import { git, read, scratch, writeFiles } from "../../../../test-support/scratch.js";

test("list, accept, diff and restore work with no vault and no ws.yaml, from any folder", () => {
  const root = scratch({ "CLAUDE.md": "@docs/a.md\n", "docs/a.md": "one\n" });
  git(root, "init");
  expect(ws(root, ["roots", "list"]).stdout).toMatch(/^docs\/a\.md +claude.*through CLAUDE\.md/m);
  expect(wsJson(root, ["roots", "diff"]).codes).toEqual(["no-baseline"]);
  expect(wsJson(root, ["roots", "accept"]).codes).toEqual(["baseline-created"]);
  expect(read(root, ".ws/.gitignore")).toBe("/backups/\n/*.lock*\n/pending.json\n");

  writeFiles(root, { "docs/a.md": "one\n\x1b[2Jtwo\n", "AGENTS.md": "new" });
  expect(ws(root, ["roots", "diff"]).stdout).toContain("+\\u{1b}[2Jtwo");
  const { restored } = wsJson(join(root, "docs"), ["roots", "restore", "a.md"]);
  expect([read(root, "docs/a.md"), read(root, restored[0].backup)]).toEqual(["one\n", "one\n\x1b[2Jtwo\n"]);
  expect(ws(join(root, "docs"), ["roots", "accept", "AGENTS.md"]).stderr).toMatch(
    /^PROMPT-ROOT RE-BASELINE.*\n.*'AGENTS.md': added\n$/,
  );
});

test("a wrong or empty path accepts nothing", () => {
  const root = scratch({ "CLAUDE.md": "1" });
  ws(root, ["roots", "accept"]);
  writeFiles(root, { "CLAUDE.md": "2" });
  expect(wsJson(root, ["roots", "accept", "CLAUD.md"])).toMatchObject({ status: 1, codes: ["not-a-root"] });
  expect(ws(root, ["roots", "accept", ""]).status).toBe(2);
  expect(wsJson(root, ["roots", "diff"]).codes).toEqual(["prompt-root-changed"]);
});

test("a broken ws.yaml can be restored, and does not reset the accepted settings", () => {
  const config = "targets: [claude]\nroots: { include: [README.md] }\n";
  const root = scratch({ "ws.yaml": config, "README.md": "1" });
  ws(root, ["roots", "accept"]);
  writeFiles(root, { "ws.yaml": "targets: [", "README.md": "2" });
  expect(wsJson(root, ["roots", "diff"]).diffs).toMatchObject([{ path: "README.md" }, { path: "ws.yaml" }]);
  ws(root, ["roots", "restore", "ws.yaml"]);
  expect(read(root, "ws.yaml")).toBe(config);
});

test("record writes a team's build log, and names what it absorbs", () => {
  const root = scratch({ ".claude/agents/a.md": "1" });
  const record = ["roots", "record", "--team", ".claude/agents"];
  expect(ws(root, record)).toMatchObject({ status: 0, stderr: "" });
  writeFiles(root, { ".claude/agents/a.md": "2" });
  expect(wsJson(root, ["roots", "list"]).codes).toEqual(["prompt-root-changed"]);
  expect(ws(root, record).stderr).toMatch(/^PROMPT-ROOT RE-BASELINE.*\n.*content changed/);
  expect(wsJson(root, ["roots", "list"]).codes).toEqual([]);
  expect(wsJson(root, ["roots", "record", "--team", "docs"]).codes).toEqual(["not-a-team-folder"]);
});
