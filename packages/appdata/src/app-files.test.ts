import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { read, scratch } from "../../../test-support/scratch.js";
import { OUT_OF_BAND_STATE_KEYS, OptionsFile, StateFile } from "./index.js";

describe("OptionsFile", () => {
  const model = { values: ["a", "b", "c"], pinned: ["b"], metadata: { b: { x: 1, y: 2 } }, label: "kept" };
  const content = JSON.stringify({ version: 2, model });
  function open() {
    const root = scratch({ o: content });
    return { root, file: new OptionsFile(join(root, "o")) };
  }

  test("addPinned creates what is missing, once, and leaves the fallback alone", () => {
    const file = new OptionsFile(join(scratch(), "a/o"));
    const fallback = { other: { values: ["v"] } };
    file.addPinned("other", "p", fallback);
    file.addPinned("model", "p", fallback);
    const expected = { other: { values: ["v"], pinned: ["p"] }, model: { values: [], pinned: ["p"] } };
    expect(file.addPinned("model", "p", fallback)).toEqual(expected);
    expect(file.load({})).toEqual(expected);
    expect(fallback).toEqual({ other: { values: ["v"] } });
  });

  test("setMetadata replaces, and unknown keys survive", () => {
    expect(open().file.setMetadata("model", "b", { z: 3 }, {})).toEqual({
      version: 2,
      model: { ...model, metadata: { b: { z: 3 } } },
    });
  });

  test.each([null, undefined])("recordDiscovered takes %s for no metadata", (metadata) => {
    expect(open().file.recordDiscovered("model", ["d"], metadata, {}).model).toEqual({
      ...model,
      values: ["a", "b", "c", "d"],
    });
  });

  test("recordDiscovered appends and merges", () => {
    const result = open().file.recordDiscovered("model", ["d", "a", "d"], { b: { y: 9 }, d: { n: 1 } }, {});
    expect(result.model).toEqual({ ...model, values: [..."abcd"], metadata: { b: { x: 1, y: 9 }, d: { n: 1 } } });
  });

  test.each([
    ["z", ["a", "z", "c"]],
    ["a", ["a", "c"]],
  ])("renameValue to %s", (name, values) => {
    const expected = { ...model, values, pinned: [name], metadata: { [name]: { x: 1, y: 2 } } };
    expect(open().file.renameValue("model", "b", name, {}).model).toEqual(expected);
  });

  test("removeValue removes from all three", () => {
    const expected = { ...model, values: ["a", "c"], pinned: [], metadata: {} };
    expect(open().file.removeValue("model", "b", {}).model).toEqual(expected);
  });

  test("a call that changes nothing writes nothing", () => {
    const { root, file } = open();
    file.addPinned("model", "b", {});
    file.setMetadata("model", "b", { x: 1, y: 2 }, {});
    file.recordDiscovered("model", ["c"], { b: { x: 1 } }, {});
    file.renameValue("model", "b", "b", {});
    file.renameValue("absent", "b", "c", {});
    new OptionsFile(join(root, "new/o")).removeValue("model", "b", {});
    expect([readdirSync(root), read(root, "o")]).toEqual([["o"], content]);
  });

  test("a segment of another shape is not overwritten", () => {
    expect(() => open().file.addPinned("version", "a", {})).toThrow(expect.objectContaining({ code: "invalid-data" }));
  });

  test.each(["__proto__", "constructor"])("%s is plain data", (key) => {
    const file = new OptionsFile(join(scratch(), "o"));
    file.recordDiscovered(key, ["a"], { a: { [key]: 1 } }, {});
    file.renameValue(key, "a", key, {});
    expect(JSON.stringify(file.load({}))).toBe(
      `{"${key}":{"values":["${key}"],"pinned":[],"metadata":{"${key}":{"${key}":1}}}}`,
    );
    expect({}).not.toHaveProperty("values");
  });
});

describe("StateFile", () => {
  test("single values", () => {
    const file = new StateFile(join(scratch({ s: '{"kept":null}' }), "s"));
    expect([file.getValue("constructor", 1), file.getValue("kept", 1)]).toEqual([1, null]);
    file.setValue("__proto__", { a: 1 });
    expect(JSON.stringify(file.load())).toBe('{"kept":null,"__proto__":{"a":1}}');
    expect(file.setValue("__proto__", undefined)).toEqual({ kept: null });
  });

  test("a stale save cannot undo an out-of-band key", () => {
    const file = new StateFile(join(scratch(), "s"));
    const stale = { auth_browser: "old", count: 1 };
    file.setValue("auth_browser", "new");
    expect(OUT_OF_BAND_STATE_KEYS).toEqual(["auth_browser"]);
    expect(file.save(stale)).toEqual({ auth_browser: "new", count: 1 });
    expect(file.save(stale, [])).toEqual({ auth_browser: "old", count: 1 });
  });

  test("null on disk does not win, but false does", () => {
    const file = new StateFile(join(scratch({ s: '{"a":null,"b":false,"c":1}' }), "s"), { outOfBandKeys: ["a", "b"] });
    file.save({ a: 1, b: 1 });
    expect(file.load()).toEqual({ a: 1, b: false });
  });
});
