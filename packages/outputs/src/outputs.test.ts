import { existsSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { OPEN, openDisk } from "@ws/repo";
import { describe, expect, test } from "vitest";
import { read, readTree, scratch, writeFiles, writeLinks } from "../../../test-support/scratch.js";
import { FORMAT_VERSION, applyOutputs, planOutputs, readHistory, textFile, trustedRecords } from "./index.js";

const FROM = { note: "note.md", targets: ["t"] };
const anywhere = () => true;

/** Plans these files and entries, and applies the plan whatever it found, as `--force` does. */
function write(root, files, { parts = [], earlier = [], ...changes } = {}) {
  const disk = openDisk(root);
  const history = readHistory(disk);
  const around = {
    disk,
    isInput: () => false,
    findEarlier: (_real, isWanted) => earlier.map((text) => Buffer.from(text)).find(isWanted),
  };
  const { records } = trustedRecords(history, { file: anywhere, link: anywhere, part: anywhere }, around);
  const scope = {
    ...around,
    records,
    checkPlace() {},
    meansTheSame: (_path, a, b) => String(a).replaceAll("*", "-") === String(b).replaceAll("*", "-"),
    baseOf: () => undefined,
    escapesSlashes: () => false,
    wasRead: () => false,
    exposureOf: () => OPEN,
    exposureAt: () => OPEN,
    isOutOfGit: () => false,
    ...changes,
  };
  const wanted = Object.entries(files).map(([path, text]) => textFile(path, text, FROM));
  const plan = planOutputs({ files: wanted, parts, links: [] }, scope);
  const next = { version: FORMAT_VERSION, sources: {}, ...plan.owned };
  const backup = applyOutputs({ root, stateRoot: root, changes: plan.changes, history, next, local: [] }, new Date());
  return {
    states: plan.drift.map(({ state }) => state),
    codes: plan.diagnostics.map(({ code }) => code),
    kept: backup ? Object.values(readTree(join(root, backup))) : [],
  };
}

function written(text = "- one\n") {
  const root = scratch();
  write(root, { "a/f.md": text });
  return root;
}

test("what ws wrote is replaced and removed with no backup", () => {
  const root = written();
  expect(write(root, { "a/f.md": "two" })).toEqual({ states: ["stale"], codes: [], kept: [] });
  expect([write(root, {}).kept, existsSync(join(root, "a"))]).toEqual([[], false]);
});

describe("a text that is not byte for byte ws's is never replaced without a backup", () => {
  test.each([
    ["an edit", "- mine\n", "edited"],
    ["a formatter's work", "* one\n", "stale"],
    ["an edit to punctuation", "- one;\n", "edited"],
    ["a conflict", "<<<<<<< a\n- mine\n=======\n- one\n>>>>>>> b\n", "stale"],
  ])("%s", (_name, text, state) => {
    const root = written();
    writeFiles(root, { "a/f.md": text });
    expect(write(root, { "a/f.md": "- two\n" }, { earlier: ["- one\n"] })).toMatchObject({
      states: [state],
      kept: [text],
    });
  });

  test("with no earlier text to parse, and no copy in git, another style counts as an edit", () => {
    const root = written();
    writeFiles(root, { "a/f.md": "* one\n" });
    expect(write(root, { "a/f.md": "- two\n" }).states).toEqual(["edited"]);
  });
});

test("a record proves the real place at which ws wrote, through a link too", () => {
  const root = scratch({ "first/keep": "", "second/f.md": "text" });
  writeLinks(root, { a: "first", b: "second" });
  write(root, { "a/f.md": "text", "a/g.md": "text" });
  expect([write(root, { "a/f.md": "text" }).states, existsSync(join(root, "first/g.md"))]).toEqual([
    ["orphaned"],
    false,
  ]);
  renameSync(join(root, "b"), join(root, "a"));
  expect(write(root, {}).codes).toEqual(["released-output", "released-output"]);
  expect([read(root, "first/f.md"), read(root, "second/f.md")]).toEqual(["text", "text"]);
});

test("a file that a note is read from is neither replaced nor removed", () => {
  const root = written();
  const wasRead = anywhere;
  expect(write(root, { "a/f.md": "two" }, { wasRead }).codes).toEqual(["output-collision"]);
  write(root, { "a/f.md": "- one\n" });
  expect([write(root, {}, { wasRead }).codes, read(root, "a/f.md")]).toEqual([["released-output"], "- one\n"]);
});

test("an output of an ignored input is refused unless git ignores it too", () => {
  const exposureOf = () => ({ ...OPEN, isIgnored: true });
  expect(write(scratch(), { "f.md": "x" }, { exposureOf }).codes).toEqual(["would-leak"]);
  expect(write(scratch(), { "f.md": "x" }, { exposureOf, isOutOfGit: anywhere }).codes).toEqual([]);
});

test("a private input closes a new file, and a shared one that was there", () => {
  const root = scratch({ "s.json": "{}\n" });
  const parts = [{ file: "s.json", type: "key", at: ["k"], value: 1, ...FROM }];
  write(root, { "f.md": "x" }, { parts, exposureOf: () => ({ ...OPEN, closedBits: 0o077 }) });
  expect(["f.md", "s.json"].map((path) => statSync(join(root, path)).mode & 0o777)).toEqual([0o600, 0o600]);
});
