import { chmodSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commitAll, gitRepo } from "../../../test-support/git.js";
import { scratch, writeFiles, writeLinks } from "../../../test-support/scratch.js";
import { listIgnored, modeWithin, openDisk, openExposures } from "./index.js";

const exposuresOf = (root) => openExposures(openDisk(root), () => listIgnored(root) ?? new Set());

test("a file is ignored by its own name, by its folder or by where it leads, but never once it is tracked", () => {
  const root = gitRepo({ "tracked.key": "", open: "" });
  commitAll(root);
  writeFiles(root, { ".gitignore": "*.key\n/mine/\n", "a.key": "", "mine/b": "" });
  writeLinks(root, { linked: "a.key" });
  const paths = ["a.key", "mine/b", "linked", "tracked.key", "open"];
  expect(paths.map((path) => exposuresOf(root)(path).isIgnored)).toEqual([true, true, true, false, false]);
});

test("an output has the readers of its input and of the folders above that", () => {
  const root = scratch({ a: "", b: "", c: "", "closed/d": "" });
  for (const [path, mode] of Object.entries({ a: 0o600, b: 0o640, c: 0o644, closed: 0o700 }))
    chmodSync(join(root, path), mode);
  const modes = ["a", "b", "c", "closed/d"].map((path) => modeWithin(exposuresOf(root)(path), 0o755));
  expect(modes).toEqual([0o700, 0o750, 0o755, 0o700]);
});

test("git's failure is an error inside a checkout, and none outside", () => {
  const root = gitRepo();
  writeFiles(root, { ".git/config": "[broken" });
  expect(() => listIgnored(root)).toThrow(
    expect.objectContaining({ code: "git-failed", message: expect.stringContaining("bad config") }),
  );
  expect(listIgnored(scratch())).toBeUndefined();
});
