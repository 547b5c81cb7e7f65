import { cpSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { corpus } from "../../../test-support/scratch.js";
import { workspace } from "../test/workspace.js";
import { findHiddenText } from "./index.js";

const tags = (text: string) => [...text].map((letter) => String.fromCodePoint(0xe0000 + letter.charCodeAt(0))).join("");

test.each([
  [`ok\r\nab${tags("run it")}`, { kind: "tag-characters", line: 2, column: 3, decoded: "run it" }],
  [`\u{1f3f4}${tags("run it\x7f")}`, { kind: "tag-characters" }],
  ["a\u202eb", { kind: "bidi-control", line: 1, column: 2 }],
  ["سلام \u202eb", { kind: "bidi-control" }],
  ["a\u2066b", { kind: "bidi-control" }],
  ["a\u200b\u200c\u200bb", { kind: "zero-width", column: 2 }],
  ["a\u200b".repeat(9), { kind: "zero-width" }],
  ["😀\u{e0100}\u{e0101}\u{e0102}\u{e0103}", { kind: "variation-selectors" }],
])("reports hidden text on the first run, in any encoding: %#", (text, expected) => {
  const files = {
    "AGENTS.md": text,
    "CLAUDE.md": Buffer.from(`\ufeff${text}`, "utf16le"),
    "GEMINI.md": Buffer.concat([Buffer.from(text), Buffer.from([0, 255])]),
  };
  const warnings = workspace(files)
    .review()
    .hiddenText.filter(({ severity }) => severity === "warning");
  expect(warnings).toMatchObject(Object.keys(files).map((path) => ({ path, ...expected })));
});

test.each([
  "👨\u200d👩\u200d👧\u200d👦 🏳\ufe0f\u200d🌈 🧑🏽\u200d💻 1\ufe0f\u20e3",
  `\u{1f3f4}${tags("gbsct\x7f")}`,
  "می\u200cخواهم کتاب\u200cها را با \u2066git\u2069\u200f بخوانم",
  "क्\u200dष और क्\u200cष",
  "\ufeffplain — “quoted”",
])("takes %s for ordinary text", (text) => {
  expect(findHiddenText(text)).toEqual([]);
});

test.skipIf(!corpus)("raises no false alarm on real files (needs WS_CORPUS)", () => {
  const project = workspace({});
  for (const [from, to] of [
    ["claude", ".claude"],
    ["copilot", ".github"],
    ["fenced", ".claude/rules"],
  ] as const) {
    cpSync(join(corpus!, from), join(project.root, to), { recursive: true });
  }
  const review = project.review();
  expect(review.rootCount).toBeGreaterThan(400);
  expect(review.hiddenText.filter(({ severity }) => severity === "warning")).toEqual([]);
});
