import { createHash } from "node:crypto";
import {
  appendFileSync,
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readdirSync,
  rmSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { loadWorkspace } from "@ws/workspace";
import { describe, expect, it } from "vitest";
import { git, read, readTree, scratch, writeFiles } from "../../../../test-support/scratch.js";
import { FIVE, checked, codes, note, published, repo, tryPublish } from "../../../../test-support/workspace.js";
import { applyPlan, planPublish } from "../index.js";

const doc = (body = "Body.\n") => note("description: Does it.", body);
const AGENT = ".claude/agents/x.md";

describe("people's files", () => {
  it("refuses to replace a file that it did not write, and writes nothing", () => {
    const root = repo(FIVE, { [AGENT]: "mine", "vault/agents/x.md": doc() });
    const before = readTree(root);
    expect(tryPublish(root).diagnostics).toMatchObject([
      { code: "foreign-file", file: AGENT, message: expect.stringMatching(/ws import.*--force/) },
    ]);
    expect(readTree(root)).toEqual(before);
    expect(read(root, `${published(root, { force: true }).backup}/_${AGENT}.bak`)).toBe("mine");
  });

  it("removes its own skill and its folder, and leaves the neighbour", () => {
    const root = repo(["claude"], { ".claude/skills/x/SKILL.md": "mine", "vault/skills/y.md": doc() });
    published(root);
    rmSync(join(root, "vault/skills/y.md"));
    published(root);
    expect(readdirSync(join(root, ".claude/skills"))).toEqual(["x"]);
  });

  it("does not take for a mirrored note what it has written into a mirrored folder through a person's link", () => {
    const root = scratch({
      "ws.yaml": "targets: [gemini-cli]\nmirror: [.claude/skills]\n",
      "vault/skills/v.md": doc(),
      ".claude/skills/m/SKILL.md": doc(),
    });
    mkdirSync(join(root, ".gemini/skills/v"), { recursive: true });
    symlinkSync("../../../.claude/skills/v/SKILL.md", join(root, ".gemini/skills/v/SKILL.md"));
    published(root);
    expect(tryPublish(root)).toMatchObject({ ok: true, noteCount: 2, changes: [] });
  });

  it("does not overwrite a file that was saved between planning and writing", () => {
    const root = repo(["claude"], { "vault/agents/x.md": doc() });
    const plan = planPublish(loadWorkspace(root));
    writeFiles(root, { [AGENT]: "just saved" });
    expect(() => applyPlan(plan)).toThrow(expect.objectContaining({ code: "changed-meanwhile" }));
    expect(read(root, AGENT)).toBe("just saved");
  });
});

describe("drift", () => {
  const start = (files = {}, targets = ["claude"]) => {
    const root = repo(targets, { "vault/agents/x.md": doc(), ...files });
    published(root);
    expect(checked(root)).toEqual([]);
    return root;
  };

  it("tells stale, missing and orphaned apart, and mends each", () => {
    const root = start({ "vault/agents/y.md": doc(), "vault/agents/z.md": doc() });
    writeFiles(root, { "vault/agents/x.md": doc("New.\n") });
    rmSync(join(root, ".claude/agents/y.md"));
    rmSync(join(root, "vault/agents/z.md"));
    expect(checked(root)).toEqual(["stale-output", "missing-output", "orphaned-output"]);
    published(root);
    expect(checked(root)).toEqual([]);
  });

  it("stops at a hand edit with a diff and the note's path", () => {
    const root = start();
    appendFileSync(join(root, AGENT), "my line\n");
    expect(tryPublish(root).diagnostics).toMatchObject([
      {
        code: "edited-output",
        message: expect.stringContaining("vault/agents/x.md"),
        diff: expect.stringContaining("+my line"),
      },
    ]);
    expect(read(root, `${published(root, { force: true }).backup}/_${AGENT}.bak`)).toContain("my line");
    expect(read(root, AGENT)).not.toContain("my line");
  });

  it("keeps an edited orphan", () => {
    const root = start();
    appendFileSync(join(root, AGENT), "my line\n");
    rmSync(join(root, "vault/agents/x.md"));
    expect(codes(tryPublish(root))).toEqual(["edited-output"]);
    expect(read(root, AGENT)).toContain("my line");
  });

  it("copies files beside a skill with bytes and run bits, and removes one that goes", () => {
    const bytes = Buffer.from([0, 255, 13, 10]);
    const root = start(
      { "vault/skills/a/SKILL.md": doc(), "vault/skills/a/ref.md": "ref", "vault/skills/a/bin/run": bytes },
      FIVE,
    );
    chmodSync(join(root, "vault/skills/a/bin/run"), 0o755);
    published(root);
    expect(readFileSync(join(root, ".codex/skills/a/bin/run"))).toEqual(bytes);
    expect(statSync(join(root, ".codex/skills/a/bin/run")).mode & 0o111).toBe(0o111);
    rmSync(join(root, "vault/skills/a/ref.md"));
    expect(checked(root)).toEqual(Array(5).fill("orphaned-output"));
    expect(published(root).changes.map(({ action }) => action)).toEqual(Array(5).fill("remove"));
  });

  it("keeps an author's own Codex sidecar under the policy", () => {
    const root = start(
      {
        "vault/skills/a/SKILL.md": note(["description: d", "ap-manual: true"]),
        "vault/skills/a/agents/openai.yaml": "interface: { display_name: A }\n",
      },
      ["codex"],
    );
    expect(read(root, ".codex/skills/a/agents/openai.yaml")).toBe(
      "interface:\n  display_name: A\npolicy:\n  allow_implicit_invocation: false\n",
    );
  });

  it("takes a note called skill for its folder's kind", () => {
    const root = start({
      "vault/commands/skill.md": "One",
      "vault/commands/other.md": "Two",
      "vault/skills/hooks/SKILL.md": doc(),
    });
    expect([readdirSync(join(root, ".claude/commands")), readdirSync(join(root, ".claude/skills"))]).toEqual([
      ["other.md", "skill.md"],
      ["hooks"],
    ]);
  });

  it("follows a folder beside a skill that becomes a file, and back", () => {
    const root = start({ "vault/skills/s/SKILL.md": doc(), "vault/skills/s/ref/deep/a.md": "a" });
    for (const path of ["ref", "ref/b.md"]) {
      rmSync(join(root, "vault/skills/s/ref"), { recursive: true });
      writeFiles(root, { [`vault/skills/s/${path}`]: "new" });
      published(root);
      expect([read(root, `.claude/skills/s/${path}`), checked(root)]).toEqual(["new", []]);
    }
  });

  it("rewrites nothing when nothing changed", () => {
    const root = start();
    const stamps = () => [AGENT, ".ws/published.json"].map((path) => statSync(join(root, path)).ino);
    const before = stamps();
    expect(published(root).changes).toEqual([]);
    expect(stamps()).toEqual(before);
  });

  it("takes a CRLF checkout for no drift", () => {
    const root = start(
      {
        "vault/rules/r.md": "Rule\nmore\n",
        "vault/mcp/m.md": note("ap-command: m"),
        "vault/hooks/h.md": note(["ap-event: Stop", "ap-command: h"]),
      },
      FIVE,
    );
    git(root, "init");
    git(root, "add", "-A");
    git(root, "commit", "-m", "all");
    const clone = scratch();
    git(clone, "clone", "-c", "core.autocrlf=true", root, ".");
    expect(read(clone, AGENT)).toContain("\r\n");
    expect(published(clone).changes).toEqual([]);
    expect(git(clone, "status", "--porcelain")).toBe("");
  });

  it("with one target, leaves the others' outputs and records alone", () => {
    const root = start({ "vault/agents/y.md": doc(), "vault/mcp/m.md": note("ap-command: m") }, ["claude", "codex"]);
    writeFiles(root, { "vault/agents/x.md": doc("New.\n"), "vault/mcp/m.md": note("ap-command: n") });
    rmSync(join(root, "vault/agents/y.md"));
    expect(published(root, { only: ["Claude Code"] }).changes.map(({ path }) => path)).toEqual([
      AGENT,
      ".claude/agents/y.md",
      ".mcp.json",
    ]);
    expect(checked(root)).toEqual(["stale-output", "orphaned-output", "stale-output"]);
    expect(codes(tryPublish(root, { only: ["cursor"] }))).toEqual(["unknown-target"]);
  });
});

describe("refusals keep every output", () => {
  it.each([
    ["a broken note", { "vault/agents/n3.md": "---\nname: [\n---\n" }, "invalid-yaml"],
    ["an emptied note", { "vault/agents/n3.md": "" }, "empty-note"],
    ["two notes with one name", { "vault/agents/other.md": note(["name: n1", "description: d"]) }, "duplicate-name"],
    ["names that differ in case", { "vault/agents/N1.md": doc() }, "duplicate-name"],
    [
      "a bad override for a target that is off",
      { "vault/agents/n3.md": note(["description: d", "ap-overrides: { codex: { x: 1 } }"]) },
      "unknown-override-key",
    ],
    ["a misspelt target", { "ws.yaml": "targets: [claud]" }, "unknown-target"],
    ["a misspelt vault", { "ws.yaml": "targets: [claude]\nvault: valt" }, "missing-vault"],
    ["a vault outside", { "ws.yaml": "targets: [claude]\nvault: ../x" }, "wrong-shape"],
    ["an empty ws.yaml", { "ws.yaml": "" }, "missing-field"],
  ])("%s", (_name, files, code) => {
    const root = repo(
      ["claude"],
      Object.fromEntries(Array.from({ length: 10 }, (_, n) => [`vault/agents/n${n}.md`, doc()])),
    );
    published(root);
    writeFiles(root, { "vault/agents/n0.md": doc("Changed.\n"), ...files });
    const before = readTree(root);
    expect(codes(tryPublish(root))).toEqual([code]);
    expect(checked(root)).toEqual([code]);
    expect(readTree(root)).toEqual(before);
  });
});

describe("the manifest", () => {
  const MANIFEST = ".ws/published.json";
  const everyKind = {
    "vault/agents/x.md": doc(),
    "vault/rules/r.md": "Rule",
    "vault/hooks/h.md": note(["ap-event: Stop", "ap-command: h"]),
  };

  it.each([
    ["lost", undefined],
    ["damaged", '{"version": 1, "fil'],
  ])("is rebuilt when %s", (_name, text) => {
    const root = repo(FIVE, everyKind);
    published(root);
    if (text) writeFiles(root, { [MANIFEST]: text });
    else rmSync(join(root, MANIFEST));
    expect(published(root).changes).toEqual([]);
    writeFiles(root, { "vault/agents/x.md": doc("New.\n"), "vault/rules/r.md": "Other" });
    expect(published(root).ok).toBe(true);
  });

  it("is read from both sides of a merge conflict", () => {
    const root = repo(["claude"], { "vault/agents/a.md": doc() });
    const commit = (files) => (
      writeFiles(root, files),
      published(root),
      git(root, "add", "-A"),
      git(root, "commit", "-m", "c")
    );
    git(root, "init");
    commit({});
    git(root, "checkout", "-b", "other");
    commit({ "vault/agents/b.md": doc() });
    git(root, "checkout", "main");
    commit({ "vault/agents/c.md": doc() });
    expect(() => git(root, "merge", "other")).toThrow();
    writeFiles(root, { "vault/agents/b.md": doc("New.\n"), "vault/agents/c.md": doc("New.\n") });
    expect(codes(published(root))).toEqual(["manifest-damaged"]);
    expect(Object.keys(JSON.parse(read(root, MANIFEST)).files)).toHaveLength(3);
  });

  it.each(["version", "renderer"])("from a newer %s is refused", (key) => {
    const root = repo(["claude"], { ...everyKind, [MANIFEST]: JSON.stringify({ version: 1, [key]: 99 }) });
    expect(codes(tryPublish(root, { force: true }))).toEqual(["newer-version"]);
    expect(existsSync(join(root, AGENT))).toBe(false);
  });

  it("cannot name other files for removal", () => {
    const outer = scratch({
      "outside.md": "keep",
      "repo/ws.yaml": "targets: [claude]",
      "repo/src/a.ts": "keep",
      "repo/vault/README.md": "keep",
      "repo/AGENTS.md": "keep",
    });
    const record = { hash: createHash("sha256").update("keep").digest("hex"), note: "n", targets: ["claude"] };
    const paths = [
      "../outside.md",
      join(outer, "outside.md"),
      "src/a.ts",
      ".claude/agents/../../vault/README.md",
      "AGENTS.md",
    ];
    writeFiles(outer, {
      [`repo/${MANIFEST}`]: JSON.stringify({
        version: 1,
        files: Object.fromEntries(paths.map((path) => [path, record])),
      }),
    });
    expect(codes(published(join(outer, "repo"), { force: true }))).toEqual(Array(5).fill("unsafe-path"));
    expect(Object.values(readTree(outer)).filter((text) => text === "keep")).toHaveLength(4);
  });
});

describe("links", () => {
  it.each([".claude", "AGENTS.md", "vault/skills", ".ws"])("refuses %s when it leaves the repository", (link) => {
    const outside = scratch({ "AGENTS.md": "theirs", "s.md": doc() });
    const root = repo(["claude", "codex"], { "vault/agents/x.md": doc(), "vault/rules/r.md": "Rule" });
    symlinkSync(link.endsWith(".md") ? join(outside, link) : outside, join(root, link));
    expect(checked(root)).toContain("unsafe-path");
    if (link === ".ws") expect(() => tryPublish(root)).toThrow(/outside/);
    else expect(tryPublish(root, { force: true }).ok).toBe(false);
    expect(readTree(outside)).toEqual({ "AGENTS.md": "theirs", "s.md": doc() });
  });

  it("refuses a link into the vault", () => {
    const root = repo(["claude"], { "vault/agents/x.md": doc() });
    mkdirSync(join(root, ".claude"));
    symlinkSync("../vault/agents", join(root, ".claude/agents"));
    expect(codes(tryPublish(root, { force: true }))).toEqual(["unsafe-path"]);
  });

  it("writes one copy through linked folders, and keeps it while one target wants it", () => {
    const root = repo(["claude", "codex"], { "vault/skills/s.md": doc(), ".codex/keep": "" });
    symlinkSync("../.claude/skills", join(root, ".codex/skills"));
    expect(published(root).changes).toHaveLength(1);
    expect(checked(root)).toEqual([]);
    writeFiles(root, { "ws.yaml": "targets: [claude]" });
    expect(published(root).changes).toEqual([]);
    expect(lstatSync(join(root, ".codex/skills")).isSymbolicLink()).toBe(true);
    writeFiles(root, {
      "ws.yaml": "targets: [claude, codex]",
      "vault/skills/s.md": note(["description: d", "ap-overrides: { claude: { model: opus } }"]),
    });
    expect(codes(published(root))).toEqual([]);
    expect(read(root, ".codex/skills/s/SKILL.md")).toContain("model: opus");
  });
});
