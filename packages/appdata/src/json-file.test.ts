import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, expectTypeOf, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { read, readTree, scratch } from "../../../test-support/scratch.js";
import { JsonFile, encodeText, writeFileSafely, type Corruption } from "./index.js";

const coded = (code: string) => expect.objectContaining({ name: "AppDataError", code });
const modeOf = (path: string) => fs.statSync(path).mode & 0o777;
const nested = (levels: number) => '{"a":'.repeat(levels) + "1" + "}".repeat(levels);

describe("reading", () => {
  test("a missing file gives a deep copy of the fallback and creates nothing", () => {
    const root = scratch();
    const fallback = { list: [1] };
    new JsonFile<typeof fallback>(join(root, "a/b.json")).load(fallback).list.push(2);
    expect(fallback).toEqual({ list: [1] });
    expect(fs.readdirSync(root)).toEqual([]);
  });

  test.each(["utf8", "utf8-bom", "utf16le", "utf16be"] as const)("%s with CRLF is read", (encoding) => {
    const root = scratch({ "é a.json": encodeText('{\r\n"a": "é😀"\r\n}', encoding) });
    expect(new JsonFile(join(root, "é a.json")).read()).toEqual({ status: "ok", data: { a: "é😀" } });
  });

  test("a folder, a FIFO and a link loop are errors, not empty files", () => {
    const root = scratch({ "folder/x": "" });
    execFileSync("mkfifo", [join(root, "fifo")]);
    fs.symlinkSync("loop", join(root, "loop"));
    for (const name of ["folder", "fifo"]) {
      expect(() => new JsonFile(join(root, name)).load({})).toThrow(coded("not-a-file"));
      expect(() => new JsonFile(join(root, name)).write({})).toThrow(coded("not-a-file"));
      expect(() => writeFileSafely(join(root, name), "")).toThrow(coded("not-a-file"));
    }
    expect(() => new JsonFile(join(root, "loop")).load({})).toThrow(coded("read-failed"));
    expect(() => new JsonFile(join(root, "loop")).write({})).toThrow(coded("write-failed"));
  });

  test("the limits are refusals that leave the file alone", () => {
    const root = scratch({ fits: nested(64), deep: nested(65), big: "", brackets: `{"a":"\\"${"[".repeat(99)}"}` });
    fs.truncateSync(join(root, "big"), 64 * 2 ** 20 + 1);
    const file = (name: string) => new JsonFile(join(root, name));
    expect(file("fits").update((data) => ({ ...data, b: 1 }), {})).toHaveProperty("b");
    expect(file("brackets").read().status).toBe("ok");
    expect(() => file("deep").update(() => ({}), {})).toThrow(coded("too-deep"));
    expect(() => file("big").load({})).toThrow(/64 MiB/);
    expect(() => file("fits").write(JSON.parse(nested(65)))).toThrow(coded("too-deep"));
    expect(read(root, "deep")).toBe(nested(65));
  });
});

describe("corrupt files", () => {
  test.each(['{"a":', "", "[1]", "null", '{"n":"one"}', Buffer.from('{"n":1,"a":"\xe9"}', "latin1")])(
    "%j reads as the fallback and is copied aside by a write",
    (content) => {
      const path = join(scratch({ "s.json": content }), "s.json");
      fs.chmodSync(path, 0o600);
      const seen: Corruption[] = [];
      const file = new JsonFile(path, { schema: z.object({ n: z.number() }), onCorrupt: (c) => seen.push(c) });

      expect(file.load({ n: 0 })).toEqual({ n: 0 });
      expect(file.update(({ n }) => ({ n: n + 1 }), { n: 0 })).toEqual({ n: 1 });
      expect(seen.map((c) => c.backupPath)).toEqual([undefined, `${path}.corrupt-1`]);
      expect(fs.readFileSync(`${path}.corrupt-1`)).toEqual(Buffer.from(content));
      expect(modeOf(`${path}.corrupt-1`)).toBe(0o600);
    },
  );

  test("an earlier copy is never overwritten", () => {
    const root = scratch({ s: "second", "s.corrupt-1": "first" });
    new JsonFile(join(root, "s")).write({});
    expect(readTree(root)).toEqual({ s: "{}\n", "s.corrupt-1": "first", "s.corrupt-2": "second" });
  });
});

describe("writing", () => {
  test("any JSON object comes back as it went in", () => {
    const file = new JsonFile(join(scratch(), "a/b/c.json"), { sync: false });
    fc.assert(
      fc.property(fc.dictionary(fc.string({ unit: "binary" }), fc.jsonValue({ maxDepth: 5 })), (data) => {
        file.write(data);
        expect(JSON.stringify(file.load({}))).toBe(JSON.stringify(data));
      }),
    );
  });

  test("a schema types the data and fills defaults, and unknown keys survive at every level", () => {
    const root = scratch({ s: '{"new":1,"list":[{"id":1,"new":2}],"__proto__":{"x":3}}' });
    const schema = z.object({ list: z.array(z.object({ id: z.number() })), n: z.number().default(5) });
    const file = new JsonFile(join(root, "s"), { schema });
    const result = file.update((data) => ({ ...data, n: data.n + 1 }), { list: [], n: 0 });
    expectTypeOf(result.n).toEqualTypeOf<number>();
    expect(read(root, "s").replace(/\s/g, "")).toBe('{"new":1,"list":[{"id":1,"new":2}],"__proto__":{"x":3},"n":6}');
    expect(() => file.write({ list: [], n: "6" as never })).toThrow(coded("invalid-data"));
  });

  test("what JSON would lose is refused, and the file stays", () => {
    const root = scratch({ s: '{"a":1}' });
    const file = new JsonFile(join(root, "s"));
    const cycle: Record<string, unknown> = {};
    cycle.self = cycle;
    for (const a of [NaN, new Map(), 1n, () => 1]) expect(() => file.write({ a })).toThrow(coded("invalid-data"));
    expect(() => file.write(cycle)).toThrow(coded("too-deep"));
    expect(() => file.update((() => undefined) as never, {})).toThrow(TypeError);
    expect(() => file.update((async () => ({})) as never, {})).toThrow(/synchronous/);
    expect(file.update((data) => data, {})).toEqual({ a: 1 });
    expect(readTree(root)).toEqual({ s: '{"a":1}' });
  });

  test("a write from inside an update is not overwritten", () => {
    const file = new JsonFile(join(scratch(), "s"));
    const change = () => (file.write({ inner: 1 }), { outer: 1 });
    expect(() => file.update(change, {})).toThrow(coded("changed-during-update"));
    expect(file.load({})).toEqual({ inner: 1 });
  });

  test("links stay links, also dangling ones, and modes are kept or set", () => {
    const root = scratch({ "real/s": "{}" });
    fs.chmodSync(join(root, "real/s"), 0o640);
    fs.symlinkSync("real/s", join(root, "link"));
    fs.symlinkSync("later/s", join(root, "dangling"));
    new JsonFile(join(root, "link")).write({ a: 1 });
    new JsonFile(join(root, "dangling"), { mode: 0o600 }).write({ a: 1 });
    expect(readTree(root)).toEqual({ "real/s": '{\n  "a": 1\n}\n', "later/s": '{\n  "a": 1\n}\n' });
    expect([modeOf(join(root, "link")), modeOf(join(root, "dangling"))]).toEqual([0o640, 0o600]);
  });

  test("a name of the longest length, and someone's numbered backup beside it", () => {
    const root = scratch({ "s.1234": "mine" });
    writeFileSafely(join(root, "n".repeat(255)), new Uint8Array([104, 105]));
    writeFileSafely(join(root, "s"), "");
    expect(readTree(root)).toEqual({ ["n".repeat(255)]: "hi", s: "", "s.1234": "mine" });
  });

  test.each(["s.lock", ".s.writing"])("a link at %s is not followed", (name) => {
    const root = scratch();
    fs.symlinkSync(scratch(), join(root, name));
    expect(() => new JsonFile(join(root, "s")).write({})).toThrow(/is in the way/);
  });

  test("file and folder are synced unless that is turned off", () => {
    const fsync = vi.spyOn(fs, "fsyncSync");
    onTestFinished(() => fsync.mockRestore());
    new JsonFile(join(scratch(), "s"), { sync: false }).write({});
    expect(fsync).toHaveBeenCalledTimes(0);
    new JsonFile(join(scratch(), "s")).write({});
    expect(fsync).toHaveBeenCalledTimes(2);
  });

  test.each(["EPERM", "EBUSY"])("a brief %s on rename is retried", (code) => {
    const root = scratch({ s: "old" });
    const { renameSync } = fs;
    let failures = 3;
    const rename = vi.spyOn(fs, "renameSync").mockImplementation((from, to) => {
      if (to === join(root, "s") && failures-- > 0) throw Object.assign(new Error(code), { code });
      renameSync(from, to);
    });
    onTestFinished(() => rename.mockRestore());
    writeFileSafely(join(root, "s"), "new");
    expect([failures, readTree(root)]).toEqual([-1, { s: "new" }]);
  });
});
