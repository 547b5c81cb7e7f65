import { join } from "node:path";
import { expect, test } from "vitest";
import { homeEnv, read, readTree, scratch, type Files } from "../../../../test-support/scratch.js";
import { SavedTemplates } from "./index.js";

function user(files: Files = {}) {
  const home = scratch(files);
  return { home, saved: new SavedTemplates({ env: homeEnv(home), cwd: home }) };
}

test("adds, pins, renames and removes, leaving other segments alone", () => {
  const { home, saved } = user({ ".config/ws/options.json": '{"model":{"values":["x"]}}' });
  saved.add("local", { source: "t" });
  saved.add("team", { source: "https://me:hunter2@example.com/t.git", ref: "v1" });
  saved.pin("team");
  saved.rename("team", "équipe");
  expect(saved.list()).toEqual([
    { name: "équipe", source: "https://example.com/t.git", ref: "v1", pinned: true },
    { name: "local", source: join(home, "t"), pinned: false },
  ]);
  expect(saved.resolve({ source: "équipe", ref: "v2" })).toEqual({ source: "https://example.com/t.git", ref: "v2" });
  expect(saved.resolve({ source: "./local" })).toEqual({ source: join(home, "local") });
  saved.remove("équipe");
  expect(JSON.parse(read(home, ".config/ws/options.json"))).toEqual({
    model: { values: ["x"] },
    template: { values: ["local"], pinned: [], metadata: { local: { source: join(home, "t") } } },
  });
});

test("refuses a name that is taken, invalid or unknown", () => {
  const { saved } = user();
  saved.add("a", { source: "x" });
  saved.add("b", { source: "y" });
  const failsWith = (code: string) => expect.objectContaining({ code });
  expect(() => saved.add("a", { source: "z" })).toThrow(failsWith("template-name-taken"));
  expect(() => saved.rename("a", "b")).toThrow(failsWith("template-name-taken"));
  expect(() => saved.add("a/b", { source: "z" })).toThrow(failsWith("template-name-invalid"));
  expect(() => saved.pin("c")).toThrow(failsWith("template-not-found"));
});

test("remembers used sources once, and workspaces newest first", () => {
  const { home, saved } = user();
  for (const workspace of ["/a", "/b", "/a"]) saved.recordUse(workspace, { source: "https://hunter2@example.com/t" });
  expect(saved.recentWorkspaces()).toEqual(["/a", "/b"]);
  saved.rename("https://example.com/t", "team");
  expect(saved.list()).toEqual([{ name: "team", source: "https://example.com/t", pinned: false }]);
  expect(JSON.stringify(readTree(home))).not.toContain("hunter2");
});
