import { readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, readTree, scratch, type Files } from "../../../test-support/scratch.js";
import { createContext, note, ok, runChecks, snooze, suppress, unsuppress, warn, type Check } from "./index.js";

const checks: Check[] = [
  { id: "w", check: () => warn("careful") },
  { id: "n", check: () => note("hello") },
  { id: "m", check: () => warn("changed"), mandatory: true },
];

function project(files: Files = {}) {
  const root = scratch({ ".git/HEAD": "", ...files });
  const at = (now = "2026-03-01T00:01") => createContext({ cwd: root, now: new Date(now) });
  const start = async (harness?: string, now?: string) =>
    (await runChecks(checks, at(now), { harness })).results
      .flatMap(({ id, silenced }) => (silenced ? [] : id))
      .join("");
  return { root, at, start };
}

test("checks run side by side, and a bad one only warns", async () => {
  let release = () => {};
  const mixed: Check[] = [
    { id: "waits", check: () => new Promise((resolve) => (release = () => resolve(ok()))) },
    { id: "releases", check: () => (release(), ok()) },
    { id: "throws", check: () => JSON.parse("{") },
    { id: "rejects", check: () => Promise.reject(Object.create(null)) },
    { id: "hangs", check: () => new Promise(() => {}) },
    { id: "nonsense", check: () => undefined as never },
  ];
  const { results } = await runChecks(mixed, project().at(), { deadlineMs: 20 });
  expect(results.map(({ status }) => status).join()).toBe("ok,ok,warn,warn,warn,warn");
  expect(results[4]!.message).toContain("within 20 ms");
});

test("a shown warning is snoozed for that day in that harness", async () => {
  const { start } = project();
  expect(await start("claude")).toBe("wnm");
  expect(await start("claude", "2026-03-01T23:59")).toBe("nm");
  expect(await start("codex", "2026-03-01T23:59")).toBe("wnm");
  expect(await start("claude", "2026-03-02T00:00")).toBe("wnm");
});

test("without a harness nothing is written", async () => {
  const { root, start } = project();
  expect([await start(), await start(), readdirSync(root)]).toEqual(["wnm", "wnm", [".git"]]);
});

test("notes and mandatory checks outlast snooze, suppress and disable", async () => {
  const { at, start } = project();
  for (const { id } of checks) snooze(id, at());
  expect(await start("codex")).toBe("nm");
  for (const { id } of checks) suppress(id, at());
  expect(await start("codex", "2030-01-01")).toBe("nm");
  unsuppress("w", at());
  expect(await start("codex")).toBe("wnm");
  const { results } = await runChecks(checks, at(), { disable: ["w", "m"] });
  expect(results.map(({ silenced }) => silenced)).toEqual(["disabled", undefined, undefined]);
});

test("the state folder ignores itself, and is found from a subfolder", () => {
  const root = scratch({ "a/.keep": "" });
  git(root, "init");
  suppress("w", createContext({ cwd: join(root, "a") }));
  expect(readdirSync(join(root, ".cc-os"))).toEqual([".gitignore", "status.json"]);
  expect(git(root, "status", "--porcelain")).toBe("?? a/");
});

test("outside git the snooze is kept with the user, not in the folder", async () => {
  const context = createContext({ cwd: scratch(), home: scratch(), env: {} });
  await runChecks(checks, context, { harness: "claude" });
  expect((await runChecks(checks, context, { harness: "claude" })).results[0]!.silenced).toBe("snoozed");
  expect(readdirSync(context.cwd)).toEqual([]);
});

test.each(["{", "[]", '{"snoozed": [null, 1], "suppressed": "w"}'])("the state %s heals", async (text) => {
  const { start } = project({ ".cc-os/status.json": text });
  expect([await start("claude"), await start("claude")]).toEqual(["wnm", "nm"]);
});

test.each<Files>([{ ".cc-os": "a file" }, { ".cc-os/status.json": '{"version": 2}', ".cc-os/.gitignore": "*" }])(
  "state that cannot be written (%j) breaks no start, but fails a request",
  async (files) => {
    const { root, at, start } = project(files);
    expect([await start("claude"), await start("claude")]).toEqual(["wnm", "wnm"]);
    expect(() => suppress("w", at())).toThrow(expect.objectContaining({ code: "state-not-saved" }));
    expect(readTree(root)).toEqual(files);
  },
);

test.each([
  [".cc-os", "."],
  [".cc-os/status.json", "mine.json"],
])("nothing is written through a link at %s", async (link, target) => {
  const outside = scratch({ "mine.json": "{}" });
  const { root, start } = project(link === ".cc-os" ? {} : { ".cc-os/config": "" });
  symlinkSync(join(outside, target), join(root, link));
  expect(await start("claude")).toBe("wnm");
  expect(readTree(outside)).toEqual({ "mine.json": "{}" });
});
