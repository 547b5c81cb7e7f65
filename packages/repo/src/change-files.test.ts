import { chmodSync, existsSync, readlinkSync, renameSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { read, readTree, scratch, writeFiles, writeLinks } from "../../../test-support/scratch.js";
import { changeFiles, openDisk, rewriteFile, writeRecordFile } from "./index.js";

const bytes = (text) => Buffer.from(text);
const changed = expect.objectContaining({ code: "changed-meanwhile" });
const EDITS = {
  removal: { real: "a/f", before: bytes("old"), after: undefined },
  replacement: { real: "a/f", before: bytes("old"), after: bytes("new") },
  "precious replacement": { real: "a/f", before: bytes("old"), after: bytes("new"), isPrecious: true },
  "new file": { real: "a/g", before: undefined, after: bytes("new") },
};

test.each(Object.entries(EDITS))("a %s is refused if a link comes into its way at the last moment", (_name, edit) => {
  const root = scratch({ "a/f": "old", "mine/f": "old" });
  function beforeChanging() {
    renameSync(join(root, "a"), join(root, "b"));
    writeLinks(root, { a: "mine" });
  }
  expect(() => changeFiles({ root }, [edit], { beforeChanging })).toThrow(changed);
  expect(readTree(join(root, "mine"))).toEqual({ f: "old" });
});

test.each(Object.entries(EDITS))("a %s is refused if someone saves there at the last moment", (_name, edit) => {
  const root = scratch({ "a/f": "old" });
  const beforeChanging = () => writeFiles(root, { [edit.real]: "mine" });
  expect(() => changeFiles({ root }, [edit], { beforeChanging })).toThrow(changed);
  expect(read(root, edit.real)).toBe("mine");
});

test("one place that is not as it was judged stops every edit", () => {
  const root = scratch({ "a/f": "old", b: "mine" });
  expect(() =>
    changeFiles({ root }, [EDITS.removal, { real: "b", before: bytes("old"), after: bytes("new") }]),
  ).toThrow(changed);
  expect(readTree(root)).toEqual({ "a/f": "old", b: "mine" });
});

test("a link is not taken for the file that it leads to", () => {
  const root = scratch({ mine: "old" });
  writeLinks(root, { "a/f": "../mine" });
  for (const edit of [EDITS.removal, EDITS["precious replacement"]])
    expect(() => changeFiles({ root }, [edit])).toThrow(changed);
  expect([readlinkSync(join(root, "a/f")), read(root, "mine")]).toEqual(["../mine", "old"]);
});

test("a folder gives way to a link and back, and what the link led to stays", () => {
  const root = scratch({ "a/f": "old", "mine/f": "mine" });
  changeFiles({ root }, [EDITS.removal, { real: "a", before: undefined, after: { link: "mine" } }]);
  expect(read(root, "a/f")).toBe("mine");
  changeFiles({ root }, [
    { real: "a", before: { link: "mine" }, after: undefined },
    { real: "a/f", before: undefined, after: bytes("new"), mode: 0o600 },
  ]);
  expect([read(root, "a/f"), statSync(join(root, "a/f")).mode & 0o777, read(root, "mine/f")]).toEqual([
    "new",
    0o600,
    "mine",
  ]);
});

test("a removal takes the folders that it empties, and no other", () => {
  const root = scratch({ "a/f": "old", "b/c/f": "old", "b/mine": "" });
  changeFiles({ root }, [EDITS.removal, { ...EDITS.removal, real: "b/c/f" }]);
  expect(["a", "b/c", "b"].map((path) => existsSync(join(root, path)))).toEqual([false, false, true]);
});

test("a rewrite goes through a person's link, keeps the mode, and replaces only what was read", () => {
  const root = scratch({ "dots/f": "old" });
  writeLinks(root, { f: "dots/f" });
  chmodSync(join(root, "dots/f"), 0o600);
  const disk = openDisk(root);
  expect(() => rewriteFile(disk, "f", "new")).toThrow(changed);
  disk.read("f");
  rewriteFile(disk, "f", "new");
  expect([readlinkSync(join(root, "f")), read(root, "f"), statSync(join(root, "f")).mode & 0o777]).toEqual([
    "dots/f",
    "new",
    0o600,
  ]);
});

test("a record is written neither through a link nor outside ws's folder", () => {
  const root = scratch({ "README.md": "mine" });
  writeLinks(root, { ".ws/published.json": "../README.md" });
  for (const path of [".ws/published.json", "README.md"])
    expect(() => writeRecordFile(openDisk(root), path, "{}")).toThrow();
  expect(read(root, "README.md")).toBe("mine");
});
