import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { read, scratch } from "../../../test-support/scratch.js";
import { SENTINEL_PATH, isOverrideWorkspace, parseSentinel, readOverrideMetadata, writeSentinel } from "./index.js";

describe("parseSentinel", () => {
  test("splits at the first colon, skips the rest, and lets the last duplicate win", () => {
    const text = "\uFEFFa: 1\r\n\r\n  # b: 2\r\nno colon\r\n url :  https://x.test:8/p \r\na: 007\r\nempty:";
    expect(parseSentinel(text)).toEqual({ a: "007", url: "https://x.test:8/p", empty: "" });
  });

  test("takes __proto__ for an ordinary key", () => {
    expect(Object.entries(parseSentinel("__proto__: x"))).toEqual([["__proto__", "x"]]);
  });
});

describe("reading", () => {
  test.each([
    ["override: true", true],
    ["override: TRUE\r\n", true],
    ["override: true\noverride: false", false],
    ["override: yes", false],
    ['override: "true"', false],
    ["# override: true", false],
    ["", false],
  ])("%j is an override workspace: %s", (text, expected) => {
    expect(isOverrideWorkspace(scratch({ [SENTINEL_PATH]: text }))).toBe(expected);
  });

  test("reads UTF-16 in both byte orders", () => {
    const bytes = (): Buffer => Buffer.from("\uFEFFoverride: true\r\n", "utf16le");
    for (const content of [bytes(), bytes().swap16()]) {
      expect(readOverrideMetadata(scratch({ [SENTINEL_PATH]: content }))).toEqual({ override: "true" });
    }
  });

  test("gives null for a missing file, a folder, a pipe, a link loop and a huge file", () => {
    const [pipe, loop] = [scratch({ ".claude/x": "" }), scratch({ ".claude/x": "" })];
    execFileSync("mkfifo", [join(pipe, SENTINEL_PATH)]);
    symlinkSync("init-complete", join(loop, SENTINEL_PATH));
    const huge = scratch({ [SENTINEL_PATH]: "override: true\n".repeat(100_000) });
    for (const root of [scratch(), scratch({ [`${SENTINEL_PATH}/x`]: "" }), pipe, loop, huge, "\0"]) {
      expect([readOverrideMetadata(root), isOverrideWorkspace(root)]).toEqual([null, false]);
    }
  });
});

describe("writeSentinel", () => {
  test("keeps other tools' keys and comments, and leaves no temporary file", () => {
    const root = scratch({ [SENTINEL_PATH]: "# seeded\nagnes_version: 1.2\noverride: false\nserver_url: http://a:1" });
    writeSentinel(root, { override: "true" });
    expect(read(root, SENTINEL_PATH)).toBe("# seeded\nagnes_version: 1.2\nserver_url: http://a:1\noverride: true\n");
    expect(readdirSync(join(root, ".claude"))).toEqual(["init-complete"]);
  });

  test.each([
    { a: "x\noverride: true" },
    { a: "x\r" },
    { a: "x\u2028y" },
    { "a\nb": "x" },
    { "a:b": "" },
    { "#a": "" },
  ])("refuses %j and writes nothing", (fields) => {
    const root = scratch();
    expect(() => writeSentinel(root, fields)).toThrow(expect.objectContaining({ code: "invalid-field" }));
    expect(readdirSync(root)).toEqual([]);
  });

  test("does not write through a link that leaves the workspace", () => {
    const [root, outside] = [scratch(), scratch()];
    symlinkSync(outside, join(root, ".claude"));
    expect(() => writeSentinel(root, { a: "b" })).toThrow(expect.objectContaining({ code: "unsafe-path" }));
    expect(readdirSync(outside)).toEqual([]);
  });

  test("does not take an unreadable sentinel for an empty one", () => {
    const root = scratch({ [SENTINEL_PATH]: "a: b\n".repeat(300_000) });
    expect(() => writeSentinel(root, {})).toThrow(expect.objectContaining({ code: "sentinel-unreadable" }));
  });

  test("any one-line value reads back", () => {
    const root = scratch();
    const property = fc.property(fc.string(), (value) => {
      writeSentinel(root, { value });
      expect(readOverrideMetadata(root)).toEqual({ value: value.trim() });
    });
    fc.assert(property, { numRuns: 30 });
  });
});

test("the built main entry is one file that imports nothing", () => {
  expect(readFileSync(new URL("../dist/index.js", import.meta.url), "utf8")).not.toMatch(/^import |require\(/m);
});
