import { chmodSync, cpSync, existsSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { loadWorkspace } from "@ws/workspace";
import { describe, expect, test } from "vitest";
import { kit, packed } from "../../../test-support/pack.js";
import { read, readTree, scratch, writeFiles, writeLinks } from "../../../test-support/scratch.js";
import { codes, note } from "../../../test-support/workspace.js";
import { applyPack, checkPack, pack, planPack } from "./index.js";

const NOTES = {
  "vault/skills/a/SKILL.md": note("description: Does it."),
  "vault/skills/a/run.sh": "echo a\n",
  "vault/rules/style.md": "Be brief.\n",
};
const SKILL = "plugin/plugins/claude/skills/a/SKILL.md";
const RECORD = "plugin/.ws-plugin/.ws/published.json";
const check = (root, options = {}) => [
  ...new Set(codes({ diagnostics: checkPack(planPack(loadWorkspace(root), options)) })),
];
const refusal = (root, options = {}) => {
  const before = readTree(root);
  const result = pack(loadWorkspace(root), options);
  expect([result.ok, readTree(root)]).toEqual([false, before]);
  return [...new Set(codes(result))];
};

test("the same notes give the same bytes and modes, wherever they lie and whatever was packed before", () => {
  const [first, second] = [kit(NOTES), kit({ ...NOTES, "vault/agents/old.md": note("description: Old.") })];
  chmodSync(join(first, "vault/skills/a/run.sh"), 0o775);
  chmodSync(join(second, "vault/skills/a/run.sh"), 0o777);
  packed(second);
  rmSync(join(second, "vault/agents"), { recursive: true });
  const [a, b] = [packed(first), packed(second)];
  expect(b.tree).toEqual(a.tree);
  expect([a, b].map(({ at }) => statSync(at("skills/a/run.sh")).mode & 0o777)).toEqual([0o755, 0o755]);
  expect(existsSync(b.at("agents"))).toBe(false);
  expect(packed(first).changes).toEqual([]);
});

test("a check names what is missing, behind or left over, and writes nothing", () => {
  const root = kit(NOTES);
  expect([check(root), existsSync(join(root, "plugin"))]).toEqual([["missing-output"], false]);
  packed(root);
  expect(check(root)).toEqual([]);
  writeFiles(root, { "vault/skills/a/SKILL.md": note("description: Does more.") });
  expect(check(root)).toEqual(["stale-output", "same-version"]);
  packed(root);
  rmSync(join(root, "vault/skills/a/run.sh"));
  expect(check(root)).toEqual(["orphaned-output"]);
});

test("a hand edit is refused, and force keeps a copy of it", () => {
  const root = kit(NOTES);
  packed(root);
  writeFiles(root, { [SKILL]: "My own words.\n" });
  expect([refusal(root), check(root), check(root, { force: true })]).toEqual(Array(3).fill(["edited-output"]));
  const { backup } = packed(root, { force: true });
  expect(Object.values(readTree(join(root, backup!)))).toContain("My own words.\n");
  expect(check(root)).toEqual([]);
});

test("other people's files stay, and one that is in the way stops the pack", () => {
  const theirs = { "README.md": "Ours.\n", "skills/mine/SKILL.md": "Mine.\n" };
  const [root, out] = [kit(NOTES), scratch(theirs)];
  const result = packed(root, { out });
  expect([result.tree, result.warnings]).toEqual([expect.objectContaining(theirs), ["unowned-output"]]);
  rmSync(join(root, "vault/skills"), { recursive: true });
  expect(packed(root, { out }).tree).toMatchObject(theirs);

  writeFiles(root, { "plugin/gemini-extension.json": '{ "name": "by-hand" }' });
  expect(refusal(root)).toEqual(["foreign-file"]);
});

test("a record cannot claim a file outside the plugin's own places", () => {
  const root = kit({ ...NOTES, "plugin/README.md": "Be brief.\n" });
  packed(root);
  const record = JSON.parse(read(root, RECORD));
  for (const path of ["README.md", "../vault/rules/style.md"]) record.files[path] = record.files["rules/style.md"];
  writeFiles(root, { [RECORD]: JSON.stringify(record) });
  expect(packed(root).warnings).toEqual(["unsafe-path", "unsafe-path"]);
  expect([read(root, "plugin/README.md"), read(root, "vault/rules/style.md")]).toEqual(["Be brief.\n", "Be brief.\n"]);
});

test("a copy of the folder is owned too, and a lost record is rebuilt from the files that match", () => {
  const [root, out] = [kit(NOTES), scratch()];
  const { tree } = packed(root);
  cpSync(join(root, "plugin"), out, { recursive: true });
  expect(check(root, { out })).toEqual([]);
  writeFiles(root, { [RECORD]: "{" });
  expect(packed(root)).toMatchObject({ tree, warnings: ["manifest-damaged"] });
});

test("a target that is switched off loses its plugin and its marketplace", () => {
  const root = kit(NOTES);
  packed(root);
  writeFiles(root, { "ws.yaml": "targets: [codex, goose]\nplugin: { name: kit }\n" });
  const { tree, warnings } = packed(root);
  const tops = new Set(Object.keys(tree).map((path) => /^(?:plugins\/)?[^/]+/.exec(path)?.[0]));
  expect([[...tops], warnings]).toEqual([[".agents", ".ws-plugin", "plugins/codex"], ["not-packed goose"]]);
});

test("the workspace's own top can be the packed folder", () => {
  const root = kit(NOTES);
  expect(packed(root, { out: "." }).tree).toMatchObject({ ...NOTES, "skills/a/run.sh": "echo a\n" });
  expect(check(root, { out: "." })).toEqual([]);
});

describe("refuses, and writes nothing", () => {
  test.each([
    ["vault/out", "unsafe-path"],
    [".git/out", "unsafe-path"],
    [".ws", "unsafe-path"],
    ["ws.yaml/out", "not-a-folder"],
  ])("the folder %s", (out, code) => {
    expect(refusal(kit(NOTES), { out })).toEqual([code]);
  });

  test("a vault where the plugin's skills would be", () => {
    const root = kit({ "skills/skills/a.md": note("description: Does it.") }, undefined, "vault: skills\n");
    expect(refusal(root, { out: "." })).toContain("unsafe-path");
  });

  test.each(["plugin", "plugin/plugins", "plugin/.ws-plugin"])("a link at %s that leads away", (path) => {
    const [root, elsewhere] = [kit(NOTES), scratch()];
    writeLinks(root, { [path]: elsewhere });
    const result = pack(loadWorkspace(root));
    expect([result.ok, codes(result).includes("unsafe-path"), readTree(elsewhere)]).toEqual([false, true, {}]);
  });

  test("a broken note, whose files stay", () => {
    const root = kit(NOTES);
    packed(root);
    writeFiles(root, { "vault/skills/a/SKILL.md": note(["description: Does it.", "ap-targets: [claud]"]) });
    expect(refusal(root)).toEqual(["unknown-target"]);
    expect(() => applyPack(planPack(loadWorkspace(root)))).toThrow(TypeError);
  });

  test("a folder that a newer ws has packed", () => {
    expect(refusal(kit({ ...NOTES, "plugin/.ws-plugin/plugin.json": '{ "format": 2 }' }))).toEqual(["newer-version"]);
  });

  test.each([
    ["targets: [claude]\n", "missing-field"],
    ["targets: [claude]\nplugin: { version: 1.0.0 }\n", "missing-field"],
    ["targets: [claude]\nplugin: kit\n", "wrong-shape"],
    ["targets: [claude]\nplugin: { name: My Kit }\n", "wrong-shape"],
    ["targets: [claude]\nplugin: { name: kit, version: 1.0 }\n", "wrong-shape"],
    ["targets: [claude]\nplugin: { name: kit, include: [../x] }\n", "wrong-shape"],
    ["targets: [goose]\nplugin: { name: kit }\n", "not-packed"],
  ])("the settings %j", (text, code) => {
    expect(refusal(scratch({ ...NOTES, "ws.yaml": text }))).toEqual([code]);
  });
});

test("a folder in format 1 is still owned", () => {
  const root = kit(NOTES, ["claude"]);
  const hash = "7763c8ca8f464e6eb9f819d7c77f68ec682c592024646d3b239f449a2d86e1e2";
  writeFiles(root, {
    "plugin/.ws-plugin/plugin.json": '{ "format": 1, "name": "kit", "version": "1.0.0" }\n',
    "plugin/plugins/claude/agents/old.md": "Old.\n",
    [RECORD]: JSON.stringify({
      version: 2,
      renderer: 2,
      files: { "plugins/claude/agents/old.md": { hash, note: "vault/agents/old.md", targets: ["claude"] } },
    }),
  });
  const { changes, warnings } = packed(root);
  expect([changes.filter(({ action }) => action !== "create").map(({ path }) => path), warnings]).toEqual([
    ["plugins/claude/agents/old.md"],
    [],
  ]);
});
