import { describe, expect, it } from "vitest";
import { codes } from "../../../../test-support/workspace.js";
import { editOverride, parseNote, parseValue, writeNote } from "../index.js";

const source = [
  "\ufeff---",
  "# who",
  "name: 'x'   # kept",
  "description: Use when: y",
  "ap-kind: agent",
  "ap-overrides:",
  "    Claude Code: { model: opus }  # flow",
  "    opencode:",
  "        permission.bash: ask",
  "",
  "tags:",
  "  - a",
  "---",
  "Body  ",
].join("\r\n");

describe("writeNote", () => {
  it("gives the same bytes when nothing changes", () => {
    const { note } = parseNote(source);
    expect(writeNote(note)).toBe(source);
    expect(writeNote(note, { name: "x", absent: undefined, tags: ["a"] })).toBe(source);
  });

  it.each([
    [{ name: "new" }, "name: 'x'", "name: 'new'"],
    [{ description: "z" }, "Use when: y", "z"],
    [{ tags: ["b"] }, "tags:\r\n  - a", "tags: [b]"],
    [{ tags: undefined }, "tags:\r\n  - a\r\n", ""],
    [{ name: undefined }, "name: 'x'   # kept", "# kept"],
    [{ license: "MIT" }, "  - a\r\n", "  - a\r\nlicense: MIT\r\n"],
    [{ "ap-overrides.Claude Code.color": "red" }, "model: opus", "model: opus, color: red"],
    [{ "ap-overrides.codex.model": "m" }, "ask\r\n", "ask\r\n    codex:\r\n      model: m\r\n"],
  ])("%j changes only its own bytes", (changes, before, after) => {
    expect(writeNote(parseNote(source).note, changes)).toBe(source.replace(before, after));
  });

  it("adds frontmatter to a note without any", () => {
    expect(writeNote("Text\n", { name: "x" })).toBe("---\nname: x\n---\nText\n");
  });

  it("refuses an edit that an alias would spread", () => {
    expect(() => writeNote("---\na: &m { k: 1 }\nb: *m\n---\n", { "a.k": 2 })).toThrow(
      expect.objectContaining({ code: "cannot-edit" }),
    );
  });
});

describe("editOverride", () => {
  const edit = (text, target, key, value) => editOverride(text, { target, key, value });

  it("uses the note's own spellings", () => {
    expect(edit(source, "claude", "model", "haiku").text).toBe(source.replace("opus", "haiku"));
    expect(edit(source, "opencode", "permission.bash", "deny").text).toBe(source.replace("ask", "deny"));
  });

  it.each([
    [source, "codex", "model"],
    [source, "claude", "initialPrompt"],
    ["---\nap-kind: agent\ndescription: d\n---\n", "opencode", "options.a.b"],
  ])("set, then unset, restores the bytes (%#)", (text, target, key) => {
    const changed = edit(text, target, key, "value").text;
    expect(changed).toContain("value");
    expect(edit(changed, target, key, undefined).text).toBe(text);
  });

  it("refuses a bad key or value, and an override that is not there", () => {
    expect(codes(edit(source, "claude", "modle", "x"))).toEqual(["unknown-override-key"]);
    expect(codes(edit(source, "claude", "maxTurns", "x"))).toEqual(["bad-override-value"]);
    expect(codes(edit(source, "claude", "color", undefined))).toEqual(["no-such-override"]);
  });

  it("reads typed values", () => {
    expect(["true", "3", "[a, b]", "a: b", "#ff0000", ""].map(parseValue)).toEqual([
      true,
      3,
      ["a", "b"],
      "a: b",
      "#ff0000",
      "",
    ]);
  });
});
