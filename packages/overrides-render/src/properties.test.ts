import fc from "fast-check";
import { parse as parseToml } from "smol-toml";
import { describe, expect, it } from "vitest";
import { parse as parseYaml, parseDocument } from "yaml";
import { parseNote, renderCommandToml, renderFrontmatter, renderHooksJson, writeNote } from "./index.js";

const awkward = [
  "---",
  "\n",
  "\r",
  "\t",
  " ",
  ": ",
  " #",
  '"',
  "'",
  '"""',
  "\\",
  "[",
  "]",
  "{",
  "}",
  ",",
  "*",
  "&",
  "!",
  "|",
  ">",
  "yes",
  "null",
  "1e3",
  "\0",
  "\x7f",
  "\x85",
  "\u2028",
  "\ufeff",
  "é",
  "👩‍👧",
  "a",
];
const anyText = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: fc.constantFrom(...awkward) }));
const someText = anyText.filter((text) => text.trim() !== "");
const frontmatter = (text, version) => parseYaml(text.split("---")[1], { version });

describe("any text survives", () => {
  it("YAML, as versions 1.1 and 1.2 read it", () => {
    fc.assert(
      fc.property(someText, anyText, (description, key) => {
        const metadata = { [`k${key}`]: [description, { description }] };
        const { text } = renderFrontmatter(writeNote("Body", { name: "x", description, metadata }), "claude");
        for (const version of ["1.1", "1.2"])
          expect(frontmatter(text, version)).toEqual({ name: "x", description, metadata });
      }),
      { numRuns: 300 },
    );
  });

  it("TOML", () => {
    fc.assert(
      fc.property(someText, anyText, (description, body) => {
        fc.pre(!/[$!@{]/.test(body));
        const text = writeNote(`---\nname: x\n---\n${body}`, { description });
        expect({ ...parseToml(renderCommandToml(text, "gemini-cli").text) }).toEqual({
          description,
          prompt: body.replaceAll("\r\n", "\n"),
        });
      }),
      { numRuns: 300 },
    );
  });

  it("JSON", () => {
    fc.assert(
      fc.property(someText, (command) => {
        const { text } = renderHooksJson([writeNote("", { "ap-event": "Stop", "ap-command": command })], "claude");
        expect(JSON.parse(text).hooks.Stop[0].hooks[0].command).toBe(command);
      }),
    );
  });

  it("writeNote, which touches nothing else", () => {
    const olds = ["old", "'old'", '"old"', "|\n  old\n  text", ">-\n  old", "", "Use when: old"];
    fc.assert(
      fc.property(someText, fc.constantFrom(...olds), fc.constantFrom("\n", "\r\n"), (value, old, lineEnd) => {
        const [head, tail] = ["---\n# c\nname: x\ndescription:", "\ntags: [a] # d\n---\nBody\n"].map((part) =>
          part.replaceAll("\n", lineEnd),
        );
        const edited = writeNote(`${head} ${old.replaceAll("\n", lineEnd)}`.trimEnd() + tail, { description: value });
        expect(parseNote(edited).note.fields.description).toBe(value);
        expect([edited.startsWith(head), edited.endsWith(tail)]).toEqual([true, true]);
      }),
      { numRuns: 300 },
    );
  });
});

describe("fuzzed frontmatter", () => {
  const pieces = [
    "a",
    "b-c",
    "Key",
    "true",
    "Null",
    "x y",
    "1",
    "[a, b]",
    "[a,b]",
    "[]",
    '"q"',
    ":",
    ": ",
    ":\n",
    " ",
    "  ",
    "\n",
    "\n  ",
    "\n    ",
    "#",
    " #c",
    "- ",
    "*",
    "&",
    "|",
    "'",
    "{",
    "é",
    "\t",
  ];
  const line = fc.tuple(
    fc.constantFrom("", "", "  ", "    "),
    fc.constantFrom("a", "b", "c", "d", "true"),
    fc.string({ unit: fc.constantFrom(...pieces), maxLength: 3 }),
  );
  const yaml = fc
    .array(line, { maxLength: 4 })
    .map((lines) => lines.map(([indent, key, value]) => `${indent}${key}:${value && " "}${value}\n`).join(""));

  it("is read as the YAML library reads it, or recovered with a warning, or refused", () => {
    fc.assert(
      fc.property(yaml, (source) => {
        const result = parseNote(`---\n${source}---\n`);
        const isClean = result.ok && !result.diagnostics.some(({ code }) => code === "loose-yaml");
        if (isClean) expect(result.note.frontmatter).toEqual(parseYaml(source, { logLevel: "error" }) ?? {});
        else expect(result.diagnostics).not.toEqual([]);
      }),
      { numRuns: 4000 },
    );
  });

  it("reads lists of lines, quoted keys and single quotes as the YAML library does", () => {
    const row = fc.tuple(
      fc.constantFrom("", "", " ", "  ", "    "),
      fc.constantFrom("a:", "b:", '"*":', '"git *":', "-", "-", "# c"),
      fc.constantFrom("", "", " x", " 'a''b'", " ''", " 'a: #b'", " true", " [a, b]", " - x", "  x", " null"),
    );
    fc.assert(
      fc.property(fc.array(row, { minLength: 1, maxLength: 4 }), (rows) => {
        const source = `k:\n${rows.map((parts) => `${parts.join("")}\n`).join("")}`;
        const result = parseNote(`---\n${source}---\n`);
        if (result.ok && !result.diagnostics.some(({ code }) => code === "loose-yaml"))
          expect(result.note.frontmatter).toEqual(parseYaml(source, { logLevel: "error" }));
        else expect(result.diagnostics).not.toEqual([]);
      }),
      { numRuns: 3000 },
    );
  });

  it("reads a quoted value as the YAML library does", () => {
    const quoted = fc.string({ unit: fc.constantFrom(..."\\\\\\\"nt/u0 #é'"), maxLength: 6 });
    fc.assert(
      fc.property(quoted, (text) => {
        const source = `a: "${text}"\n`;
        const result = parseNote(`---\n${source}---\n`);
        const expected = parseDocument(source);
        if (expected.errors.length === 0) expect(result.note.frontmatter).toEqual(expected.toJS());
        else expect(result.diagnostics).not.toEqual([]);
      }),
      { numRuns: 2000 },
    );
  });

  it("never throws, and keeps the text", () => {
    const lines = [
      "---",
      "--- ",
      "\ufeff",
      "\r",
      "\n",
      "\n",
      "name: x",
      "ap-kind: ",
      "ap-overrides: ",
      "ap-tools: ",
      "claude: ",
      "__proto__: ",
      "agent",
      "hook",
      "mcp",
      ...pieces,
    ];
    fc.assert(
      fc.property(fc.string({ unit: fc.constantFrom(...lines), maxLength: 25 }), fc.boolean(), (text, fenced) => {
        const source = fenced ? `---\n${text}\n---\n` : text;
        const result = parseNote(source);
        if (result.ok) expect(writeNote(result.note)).toBe(source);
        else expect(result.diagnostics.map(({ severity }) => severity)).toContain("error");
      }),
      { numRuns: 3000 },
    );
  });
});
