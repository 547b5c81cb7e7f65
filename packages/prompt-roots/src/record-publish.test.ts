import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { read } from "../../../test-support/scratch.js";
import { accepted, fence, user, workspace } from "../test/workspace.js";
import { describeFinding, recordPublish, recordTeam } from "./index.js";

interface Publish {
  sources?: string[];
  files?: Record<string, string>;
  shared?: { path: string; before?: string; after: string; foreignHash: string }[];
}

/** Writes as a publisher would, and checks that `remaining` foretells the next review. */
function publish(project: ReturnType<typeof workspace>, { sources = [], files = {}, shared = [] }: Publish) {
  const review = project.review();
  project.write({ ...files, ...Object.fromEntries(shared.map(({ path, after }) => [path, after])) });
  const result = recordPublish(review, {
    sources,
    files: Object.entries(files).map(([path, text]) => ({ path, content: Buffer.from(text) })),
    removed: [],
    shared: shared.map((file) => ({
      ...file,
      regions: ["a"],
      before: file.before === undefined ? undefined : Buffer.from(file.before),
      after: Buffer.from(file.after),
    })),
  });
  expect(result.remaining.map(describeFinding)).toEqual(project.changes());
  return {
    ...result,
    accepted: result.accepted.map(describeFinding),
    remaining: result.remaining.map(describeFinding),
  };
}

const SETTINGS = ".claude/settings.json";

test("the first publish records everything", () => {
  const project = workspace({ "CLAUDE.md": "1", "vault/a.md": "1" });
  expect(publish(project, { files: { ".claude/agents/a.md": "1" } })).toMatchObject({
    first: true,
    rootCount: 3,
    remaining: [],
  });
});

test("a publish accepts its notes and its writes, and nothing else", () => {
  const project = accepted({ "CLAUDE.md": "1", "vault/a.md": "1", "vault/b.md": "1", "ws.yaml": "1" });
  project.write({ "CLAUDE.md": "2", "vault/a.md": "2", "ws.yaml": "2", ".claude/agents/x.md": "" });
  project.remove("vault/b.md");
  project.options.settings = { exclude: ["CLAUDE.md"] };
  expect(publish(project, { sources: ["vault/a.md", "ws.yaml"], files: { ".claude/agents/a.md": "2" } })).toMatchObject(
    {
      accepted: ["'vault/a.md': content changed", "'vault/b.md': removed or unreadable", "'ws.yaml': content changed"],
      remaining: [
        "'.claude/agents/x.md': added",
        "'CLAUDE.md': content changed",
        expect.stringContaining("'roots' settings"),
      ],
    },
  );
});

test("pointing the vault at a harness's folder launders nothing", () => {
  const project = accepted({ ".claude/agents/a.md": "1", ".claude/settings.json": "{}" }, { vault: ".claude" });
  project.write({ ".claude/agents/a.md": "2" });
  project.remove(SETTINGS);
  expect(publish(project, { sources: [".claude/agents/a.md"] }).remaining).toHaveLength(2);
});

test("a tampered fenced file stays reported, for the tampered part only, until that is undone", () => {
  const project = accepted({ "AGENTS.md": `mine\n${fence("a", "1")}` });
  const before = `evil\n${fence("a", "1")}`;
  project.write({ "AGENTS.md": before });
  const shared = [{ path: "AGENTS.md", before, after: `evil\n${fence("a", "2")}`, foreignHash: "evil" }];
  expect(publish(project, { shared }).remaining).toEqual(["'AGENTS.md': text outside fences changed"]);
  expect(publish(project, { shared }).remaining).toHaveLength(1);
  project.write({ "AGENTS.md": `mine\n${fence("a", "2")}` });
  expect(project.changes()).toEqual([]);
});

test("a publish catches up with its own unrecorded writes, but not with another's", () => {
  const project = accepted({ [SETTINGS]: "mine" });
  publish(project, { shared: [{ path: SETTINGS, before: "mine", after: "mine 1", foreignHash: "m" }] });
  project.write({ [SETTINGS]: "mine 2" });
  expect(
    publish(project, { shared: [{ path: SETTINGS, before: "mine 2", after: "mine 2", foreignHash: "m" }] }).remaining,
  ).toEqual([]);
  project.write({ [SETTINGS]: "evil 2" });
  expect(
    publish(project, { shared: [{ path: SETTINGS, before: "evil 2", after: "evil 3", foreignHash: "e" }] }).remaining,
  ).toHaveLength(1);
});

test("a file of nothing but the publisher's entries is clean, unless the rest was deleted", () => {
  const project = accepted({ [SETTINGS]: "deny rules" });
  project.remove(SETTINGS);
  project.write({ ".mcp.json": "ws" });
  const shared = [
    { path: SETTINGS, after: "ws", foreignHash: "" },
    { path: ".mcp.json", before: "ws", after: "ws", foreignHash: "" },
  ];
  expect(publish(project, { shared }).remaining).toEqual([`'${SETTINGS}': content changed`]);
});

test("a write is recorded under every name that links to it", () => {
  const project = workspace({ "AGENTS.md": "", ".agents/skills/a/SKILL.md": "", ".claude/loop.md": "" });
  symlinkSync("AGENTS.md", join(project.root, "CLAUDE.md"));
  symlinkSync("../.agents/skills", join(project.root, ".claude/skills"));
  project.accept();
  const shared = [{ path: "AGENTS.md", before: "", after: fence("a", "1"), foreignHash: "" }];
  expect(publish(project, { shared, files: { ".claude/skills/b/SKILL.md": "1" } }).remaining).toEqual([]);
});

test("a publish leaves a teammate's acceptance in the committed baseline", () => {
  const project = accepted({ "CLAUDE.md": "1" });
  project.write({ "CLAUDE.md": "2" });
  user(project.root).accept();
  publish(project, { files: { ".claude/agents/a.md": "1" } });
  expect(project.review().findings).toMatchObject([{ path: "CLAUDE.md", acceptedByTeam: true }]);
  expect(user(project.root).changes()).toEqual([]);
});

test("a publish never rewrites a committed baseline that it cannot read", () => {
  const project = accepted({ "CLAUDE.md": "1" });
  project.write({ ".ws/prompt-roots.json": '{"version":2}' });
  publish(project, { files: { ".claude/agents/a.md": "1" } });
  expect(read(project.root, ".ws/prompt-roots.json")).toBe('{"version":2}');
});

test("a build log does not report a publish's own writes, and a first publish does not silence it", () => {
  const project = workspace({ ".claude/agents/team.md": "1", "AGENTS.md": "", "CLAUDE.md": "1" });
  recordTeam(join(project.root, ".claude/agents"));
  project.write({ "CLAUDE.md": "2" });
  const shared = [
    { path: "AGENTS.md", before: "", after: fence("a", "1"), foreignHash: "" },
    { path: "CLAUDE.md", before: "2", after: "2", foreignHash: "2" },
  ];
  const { remaining } = publish(project, { shared, files: { ".claude/agents/a.md": "1" } });
  expect(remaining).toEqual(["'CLAUDE.md': content changed"]);
  expect(project.accept()).toMatchObject({ accepted: [{ path: "CLAUDE.md" }], remaining: [] });
  project.accept();
  expect(user(project.root).changes()).toEqual([]);
});

test("a write is not accepted under the name of a link that nobody has accepted", () => {
  const project = accepted({ ".claude/agents/a.md": "One.\n" });
  symlinkSync("a.md", join(project.root, ".claude/agents/planted.md"));
  publish(project, { files: { ".claude/agents/a.md": "Two.\n" } });
  expect(project.review().findings).toMatchObject([
    { path: ".claude/agents/planted.md", part: "file", change: "added" },
  ]);
});
