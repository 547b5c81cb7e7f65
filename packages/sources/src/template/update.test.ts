import { chmodSync, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { isOverrideWorkspace, readOverrideMetadata, writeSentinel } from "@ws/sentinel";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { git, read, readTree, scratch, writeFiles, type Files } from "../../../../test-support/scratch.js";
import { initFromTemplate, updateFromTemplate, type TemplateResult } from "./index.js";

const options = { wsVersion: "1.2.3" };
const summary = ({ changes }: TemplateResult) => changes.map(({ action, path }) => `${action} ${path}`);
const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`;

async function seeded(files: Files) {
  const [source, root] = [scratch(files), scratch()];
  await initFromTemplate(root, { source }, options);
  return { source, root, update: () => updateFromTemplate(root, options) };
}

async function merged(path: string, base: string, mine: string, theirs: string) {
  const { source, root, update } = await seeded({ [path]: base });
  writeFiles(root, { [path]: mine });
  writeFiles(source, { [path]: theirs });
  return { action: (await update()).changes[0]?.action, text: read(root, path) };
}

test("replaces, adds, merges and removes, and leaves the person's work alone", async () => {
  const lines = "1\n2\n3\n4\n5\n";
  const skill = ".claude/skills/s/SKILL.md";
  const { source, root, update } = await seeded({
    a: lines,
    b: "b",
    [skill]: "s",
    "old/x": "x",
    edited: "e",
    gone: "g",
  });
  writeFiles(root, { a: lines.replace("1", "mine"), [skill]: "mine", edited: "mine", own: "own", clash: "mine" });
  rmSync(join(root, "gone"));
  writeFiles(source, { a: lines.replace("5", "theirs"), b: "b2", [skill]: "theirs", new: "n", clash: "theirs" });
  for (const path of ["old", "edited"]) rmSync(join(source, path), { recursive: true });
  writeSentinel(root, { server_url: "kept" });

  const before = readTree(root);
  const dry = await updateFromTemplate(root, { ...options, dryRun: true });
  expect(readTree(root)).toEqual(before);
  const result = await update();
  expect(summary(dry)).toEqual(summary(result));
  expect(summary(result)).toEqual([
    "kept edited",
    "removed old/x",
    `conflict ${skill}`,
    "merged a",
    "replaced b",
    "conflict clash",
    "added new",
  ]);
  expect(readTree(root)).toMatchObject({
    a: "mine\n2\n3\n4\ntheirs\n",
    b: "b2",
    own: "own",
    edited: "mine",
    clash: "mine",
    [skill]: "mine",
    ".ws/backups/conflicts/_.claude/skills/s/SKILL.md.new": "theirs",
  });
  expect([existsSync(join(root, "old")), existsSync(join(root, "gone"))]).toEqual([false, false]);
  expect(readOverrideMetadata(root)).toMatchObject({ template_sha: result.sha, server_url: "kept" });

  const after = readTree(root);
  expect(summary(await update())).toEqual([]);
  expect(readTree(root)).toEqual(after);
});

test("works from a zip in a fresh clone made with autocrlf", async () => {
  const zip = (files: Record<string, string>) => ({
    "t.zip": zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, Buffer.from(text)]))),
  });
  const home = scratch(zip({ a: "1\n2\n3\n", b: "b\n" }));
  const first = join(home, "first");
  await initFromTemplate(first, { source: join(home, "t.zip") }, options);
  git(first, "init", "-q");
  git(first, "add", "-A");
  git(first, "commit", "-qm", "Start");
  const clone = scratch();
  git(clone, "clone", "-q", "-c", "core.autocrlf=true", first, ".");
  expect([read(clone, "b"), isOverrideWorkspace(clone)]).toEqual(["b\r\n", false]);

  writeFiles(clone, { a: "mine\r\n2\r\n3\r\n" });
  writeFiles(home, zip({ a: "1\n2\ntheirs\n", b: "b2\n" }));
  expect(summary(await updateFromTemplate(clone, options))).toEqual(["merged a", "replaced b"]);
  expect(readTree(clone)).toMatchObject({ a: "mine\r\n2\r\ntheirs\r\n", b: "b2\r\n" });
  expect(isOverrideWorkspace(clone)).toBe(true);
});

test("an update that died before its record was written completes", async () => {
  const { source, root, update } = await seeded({ a: "1\n2\n3\n", b: "b" });
  writeFiles(root, { a: "mine\n2\n3\n" });
  writeFiles(source, { a: "1\n2\n3\n4\n", b: "b2" });
  const record = Object.entries(readTree(root)).filter(([path]) => path.startsWith(".ws/"));
  await update();
  writeFiles(root, Object.fromEntries(record));
  expect(summary(await update())).toEqual([]);
  expect(read(root, "a")).toBe("mine\n2\n3\n4\n");
  expect(readdirSync(join(root, ".ws/template-base"))).toHaveLength(2);
});

test("follows the template's changes to a run bit and to line endings", async () => {
  const { source, root, update } = await seeded({ "run.sh": "a\r\n" });
  writeFiles(source, { "run.sh": "a\n" });
  chmodSync(join(source, "run.sh"), 0o755);
  await update();
  expect([read(root, "run.sh"), statSync(join(root, "run.sh")).mode & 0o100]).toEqual(["a\n", 0o100]);
});

test("a file may become a folder, and a folder a file", async () => {
  const { source, root, update } = await seeded({ a: "a", "b/c": "c" });
  for (const path of ["a", "b"]) rmSync(join(source, path), { recursive: true });
  writeFiles(source, { "a/x": "x", b: "b" });
  await update();
  expect(readTree(root)).toMatchObject({ "a/x": "x", b: "b" });
});

test.each([
  ["a BOM", "a", "1\n2\n3\n", "\uFEFF1\n2\né\n", "one\n2\n3\n", "\uFEFFone\n2\né\n"],
  ["two appends to .gitignore", ".gitignore", "a\n", "a\nb\n", "a\nc\n", "a\nb\nc\n"],
  [
    "neighbouring JSON entries",
    "settings.json",
    json({ hooks: [{ run: "v1" }] }),
    json({ hooks: [{ run: "v1" }, { run: "ws" }] }),
    json({ hooks: [{ run: "v1" }, { run: "admin" }] }),
    json({ hooks: [{ run: "v1" }, { run: "ws" }, { run: "admin" }] }),
  ],
  [
    "one JSON key added in two places",
    "settings.json",
    json({ a: 1, b: 2, c: 3 }),
    json({ env: { x: 1 }, a: 1, b: 2, c: 3 }),
    json({ a: 1, b: 2, c: 3, env: { y: 1 } }),
    json({ env: { x: 1, y: 1 }, a: 1, b: 2, c: 3 }),
  ],
])("merges %s", async (_, path, base, mine, theirs, text) => {
  expect(await merged(path, base, mine, theirs)).toEqual({ action: "merged", text });
});

test.each([
  ["binary files", "a", "\0\n2\n3\n4\n", "\0\nx\n3\n4\n", "\0\n2\n3\ny\n"],
  ["one JSON value", "a.json", '{"a":1}', '{"a":2}', '{"a":3}'],
  ["one JSON list item", "a.json", '{"a":[1]}', '{"a":[2]}', '{"a":[3]}'],
  ["ordered arguments", "a.json", '{"args":[]}', '{"args":["x"]}', '{"args":["y"]}'],
  ["JSON that would lose digits", "a.json", "{}", '{"a":12345678901234567890}', '{"b":1}'],
])("does not merge %s", async (_, path, base, mine, theirs) => {
  expect(await merged(path, base, mine, theirs)).toEqual({ action: "conflict", text: mine });
});

test("a lost base makes a conflict of an edited file only", async () => {
  const { source, root, update } = await seeded({ a: "1\n2\n3\n", b: "b" });
  rmSync(join(root, ".ws/template-base"), { recursive: true });
  writeFiles(root, { a: "x\n2\n3\n" });
  writeFiles(source, { a: "1\n2\ny\n", b: "b2" });
  expect(summary(await update())).toEqual(["conflict a", "replaced b"]);
});

test.each([
  ["template-record-newer", (text: string) => text.replace('"version": 1', '"version": 2')],
  ["template-record-invalid", (text: string) => text.replace('"a":', '"../a":')],
  ["template-record-invalid", (text: string) => `<<<<<<< HEAD\n${text}`],
])("refuses with %s and rewrites nothing", async (code, damage) => {
  const { source, root, update } = await seeded({ a: "a" });
  writeFiles(root, { ".ws/template.json": damage(read(root, ".ws/template.json")) });
  const before = readTree(root);
  await expect(update()).rejects.toMatchObject({ code });
  await expect(initFromTemplate(root, { source }, options)).rejects.toMatchObject({ code });
  expect(readTree(root)).toEqual(before);
});

test("a moved template is followed from then on", async () => {
  const { root, update } = await seeded({ a: "a" });
  const source = scratch({ a: "moved" });
  await updateFromTemplate(root, { ...options, source });
  expect([(await update()).source, read(root, "a")]).toEqual([source, "moved"]);
});
