import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { corpus, read, scratch, writeFiles } from "../../../../test-support/scratch.js";
import { fence } from "../../test/workspace.js";
import * as roots from "../index.js";

const sha = (text: string) => createHash("sha256").update(text).digest("hex");
const team = (id: string, body: string) => fence(id, body, "AGENTTEAMS");
const LOG = ".claude/agents/references/build-log.json";

function sink() {
  const stderr = { text: "", write: (text: string) => (stderr.text += text) };
  return stderr;
}

function build(root: string, teamDir: string, emitted: string[], at = "2026-01-01T00:00:00Z", options = {}) {
  const log: Record<string, unknown> = { generated_at: at };
  roots.addToBuildLog(
    log,
    join(root, teamDir),
    emitted.map((path) => join(root, path)),
    options,
  );
  writeFiles(root, { [`${teamDir}/references/build-log.json`]: JSON.stringify(log) });
  return log[roots.BUILD_LOG_KEY] as roots.PromptRootHashes;
}

describe("regions", () => {
  test("are whole lines with their line ends, in either family", () => {
    const first = "# <!-- AGENTTEAMS:BEGIN a v=12 --> x\r\nbody\r\n <!-- AGENTTEAMS:END a --> y\r\n";
    const last = fence("b_2", "two").trimEnd();
    expect(roots.regionHashes(`top\n<!-- WS:END stray -->\n${first}mid\n${last}`)).toEqual({
      a: sha(first),
      b_2: sha(last),
    });
  });

  test.each([
    ["unclosed", "x\n<!-- WS:BEGIN a v=1 -->\n", 2],
    ["nested", fence("a", fence("b", "x")), 2],
    ["mismatched", "<!-- WS:BEGIN a v=1 -->\n<!-- WS:END b -->\n", 2],
    ["closed by the other family", "<!-- WS:BEGIN a v=1 -->\n<!-- AGENTTEAMS:END a -->\n", 2],
    ["duplicate", fence("a", "x") + fence("a", "y"), 4],
  ])("%s fences hash the whole file", (_, text, line) => {
    expect(roots.parseRegions(text)).toMatchObject({ ok: false, line });
    expect(roots.regionHashes(text)).toEqual({ "*": sha(text) });
  });

  test("survive any text around them", () => {
    fc.assert(
      fc.property(fc.string({ unit: "binary" }), fc.string({ unit: "binary" }), (outside, body) => {
        expect(roots.regionHashes(`${outside}\n${fence("constructor", body)}${outside}`)).toEqual({
          constructor: sha(fence("constructor", body)),
        });
      }),
    );
  });

  test.skipIf(!corpus)("match the generator's own hashes (needs WS_CORPUS)", () => {
    const expected = JSON.parse(read(corpus!, "fenced/region-hashes.json"));
    const actual = Object.keys(expected).map((name) => [name, roots.regionHashes(read(corpus!, `fenced/${name}`))]);
    expect(Object.fromEntries(actual)).toEqual(expected);
  });
});

test("the layout", () => {
  const yes = ["AGENTS.md", ".github/prompts/a/b.txt", ".github/agents/a.agent.md", ".codex/agents/a.toml"];
  const no = ["sub/AGENTS.md", ".github/agents/a.md", ".claude/agents/references/a.md", ".github/prompts/../../x", ""];
  expect([...yes, ...no].filter(roots.isPromptRoot)).toEqual(yes);
  expect(roots.teamProjectRoot("/p/.goose/recipes/")).toEqual({ projectRoot: "/p", teamDir: ".goose/recipes" });
  expect(roots.teamProjectRoot("/p/agents")).toBeNull();
});

test("a log covers agents, emitted or earlier shared files, and snapshots whole", () => {
  const root = scratch({
    ".claude/agents/a.md": team("x", "1"),
    "CLAUDE.md": "c",
    "AGENTS.md": "a",
    ".github/prompts/p.md": team("y", "2"),
  });
  const expected = {
    ".claude/agents/a.md": { x: sha(team("x", "1")) },
    ".github/prompts/p.md": { "*": sha(team("y", "2")) },
    "CLAUDE.md": { "*": sha("c") },
  };
  expect(build(root, ".claude/agents", ["CLAUDE.md"])).toEqual(expected);
  expect(build(root, ".claude/agents", [".claude/agents/a.md"])).toEqual(expected);
});

test("every kind of change is named, but not edits outside fences", () => {
  const agents = (files: Record<string, string>) =>
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`.claude/agents/${name}.md`, text]));
  const root = scratch(agents({ a: team("x", "1") + team("y", "2"), b: "plain", c: "gone", d: team("x", "1") }));
  build(root, ".claude/agents", []);
  writeFiles(
    root,
    agents({
      a: team("x", "!") + team("z", "3"),
      b: "other",
      d: `---\nk: v\n---\n${team("x", "1")}more`,
      "e\x1b'": "",
    }),
  );
  rmSync(join(root, ".claude/agents/c.md"));
  const stderr = sink();
  expect(roots.printPromptRootWarnings(root, { stderr })).toEqual([
    "'.claude/agents/a.md': fenced region 'x' changed",
    "'.claude/agents/a.md': fenced region 'y' removed",
    "'.claude/agents/a.md': fenced region 'z' added",
    "'.claude/agents/b.md': content changed",
    "'.claude/agents/c.md': removed or unreadable",
    "'.claude/agents/e\\u{1b}\\'.md': added",
  ]);
  expect(stderr.text).toMatch(/^PROMPT-ROOT CHANGED since last build/);
  expect(roots.strictFailure(roots.findPromptRootChanges(root))).toContain("6 prompt-root changes");
  expect(roots.strictFailure([])).toBeNull();
});

test("a run that rewrites nothing keeps the old map; one that does gives notice", () => {
  const root = scratch({ ".claude/agents/a.md": "1" });
  build(root, ".claude/agents", []);
  writeFiles(root, { ".claude/agents/a.md": "2" });
  const options = { findings: roots.detectPromptRootChanges(root), stderr: sink() };
  build(root, ".claude/agents", [], undefined, options);
  expect([options.stderr.text, roots.detectPromptRootChanges(root)]).toEqual(["", options.findings]);
  build(root, ".claude/agents", [".claude/agents/a.md"], undefined, options);
  expect(options.stderr.text).toMatch(/^PROMPT-ROOT RE-BASELINE.*\n.*a\.md': content changed/);
  expect(roots.detectPromptRootChanges(root)).toEqual([]);
});

test("shared files and snapshots are held against the newest log", () => {
  const root = scratch({ "AGENTS.md": "1", "CLAUDE.md": "1", ".github/prompts/p.md": "1" });
  build(root, ".goose/recipes", ["AGENTS.md", "CLAUDE.md"], "2026-01-01T03:00:00+05:00");
  writeFiles(root, { "AGENTS.md": "2", "CLAUDE.md": "2", ".github/prompts/p.md": "2" });
  build(root, ".claude/agents", ["AGENTS.md"], "2026-01-01T00:00:00Z");
  writeFiles(root, {
    ".codex/agents/references/build-log.json": '{"generated_at":"2030-01-01"}',
    ".codex/agents/a.toml": "",
  });
  expect(roots.detectPromptRootChanges(root)).toEqual(["'CLAUDE.md': content changed"]);
});

test("a malformed hash is a change, and a log cannot name other paths", () => {
  const map = { "AGENTS.md": { "*": sha("a").toUpperCase() }, "CLAUDE.md": 5, ".github/prompts/../../../x": {} };
  const root = scratch({ "AGENTS.md": "a", "CLAUDE.md": "c", [LOG]: JSON.stringify({ prompt_root_hashes: map }) });
  expect(roots.detectPromptRootChanges(root)).toEqual(["'AGENTS.md': content changed", "'CLAUDE.md': content changed"]);
});

test("a symlink is its target's name, and a FIFO is never opened", () => {
  const root = scratch({ ".claude/agents/pipe.md": "" });
  symlinkSync("../elsewhere", join(root, ".claude/agents/link.md"));
  expect(build(root, ".claude/agents", [])[".claude/agents/link.md"]).toEqual({ "*": sha("symlink:../elsewhere") });
  rmSync(join(root, ".claude/agents/pipe.md"));
  execFileSync("mkfifo", [join(root, ".claude/agents/pipe.md")]);
  expect(roots.detectPromptRootChanges(root)).toEqual(["'.claude/agents/pipe.md': removed or unreadable"]);
});

test("recordTeam keeps a log's other keys and refuses a damaged log", () => {
  const root = scratch({ ".claude/agents/a.md": "1", [LOG]: '{"mine":1}' });
  roots.recordTeam(join(root, ".claude/agents"), { now: new Date(0) });
  expect(JSON.parse(read(root, LOG))).toMatchObject({ mine: 1, generated_at: "1970-01-01T00:00:00.000Z" });
  writeFiles(root, { [LOG]: "{" });
  expect(() => roots.recordTeam(join(root, ".claude/agents"))).toThrow(
    expect.objectContaining({ code: "build-log-corrupt" }),
  );
  expect(read(root, LOG)).toBe("{");
  expect(roots.reviewWorkspace(root).problems).toMatchObject([{ code: "build-log-corrupt" }]);
});
