import { existsSync, lstatSync, readlinkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { findLoads } from "@ws/loads";
import { editNoteOverride, previewNote } from "@ws/publish";
import { loadWorkspace } from "@ws/workspace";
import { describe, expect, it } from "vitest";
import { gitRepo } from "../../../../test-support/git.js";
import { timesLoaded } from "../../../../test-support/loads.js";
import { read, readTree, writeFiles, writeLinks } from "../../../../test-support/scratch.js";
import {
  checked,
  codes,
  FIVE,
  imported,
  mirrored,
  note,
  published,
  tryPublish,
} from "../../../../test-support/workspace.js";

const skill = (name, ...keys) =>
  note([`name: ${name}`, `description: 'Does ${name}.'  # as its author wrote it`, ...keys]);
const agent = (...keys) => note(["name: scout", "description: Looks around.", ...keys]);
const hooks = (command) => JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command }] }] } });
const changedPaths = ({ changes }) => changes.map(({ path }) => path).sort();
const each = (root, word, at) => FIVE.map((target) => timesLoaded(root, target, word, at));
const named = (root, kind, name) =>
  FIVE.map(
    (target) =>
      findLoads(root, { only: [target] }).loads.filter((load) => load.kind === kind && load.name === name).length,
  );

const configure = (root, text) => writeFiles(root, { "ws.yaml": read(root, "ws.yaml") + text });
const ONCE = [1, 1, 1, 1, 1];

function setUp(files, options = {}) {
  const root = gitRepo(files);
  mirrored(root, { to: FIVE, ...options });
  return root;
}

describe.each([true, false])("with links: %s", (links) => {
  it.each(["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md"])(
    "%s reaches every harness once, from the top and from a subfolder",
    (path) => {
      const root = setUp({ [path]: "WORD\n", "src/a.txt": "" }, { links });
      expect(codes(published(root))).toEqual([]);
      expect([each(root, "WORD", "."), each(root, "WORD", "src")]).toEqual([ONCE, ONCE]);
      expect(read(root, path)).toBe("WORD\n");
      expect(published(root).changes).toEqual([]);
    },
  );

  it("an edit to AGENTS.md needs no publish, at the top or in a package", () => {
    const root = setUp({ "AGENTS.md": "Old.\n", "CLAUDE.md": "Claude's own.\n", "pkg/AGENTS.md": "Old.\n" }, { links });
    published(root);
    writeFiles(root, { "AGENTS.md": "TOP\n", "pkg/AGENTS.md": "NESTED\n" });
    expect(checked(root)).toEqual([]);
    expect(each(root, "NESTED", "pkg")).toEqual(ONCE);
    // Each of two files that differ keeps its readers.
    expect([each(root, "TOP", "."), each(root, "Claude's own", ".")]).toEqual([
      [0, 1, 1, 1, 1],
      [1, 0, 0, 0, 1],
    ]);
  });

  it("a vault's rules reach every harness once, and AGENTS.md keeps its bytes", () => {
    const root = setUp(
      {
        "AGENTS.md": "OURS\n",
        "vault/rules/a.md": "FIRST\n",
        "vault/rules/b.md": "SECOND\n",
        "vault/rules/c.md": note("ap-paths: [db/**]", "SCOPED\n"),
      },
      { links },
    );
    expect(codes(published(root))).toEqual([]);
    for (const word of ["OURS", "FIRST", "SECOND"]) expect(each(root, word, "."), word).toEqual(ONCE);
    expect(each(root, ".ws/rules/c.md", ".")).toEqual([0, 1, 1, 1, 0]);
    expect(read(root, "AGENTS.md")).toBe("OURS\n");
  });

  it("a rule file goes to those who lack it, and its own harness still gets it once", () => {
    const root = setUp(
      {
        ".github/instructions/a.instructions.md": note('applyTo: "**"', "ALWAYS\n"),
        "pkg/.claude/rules/b.md": "NESTED\n",
      },
      { links },
    );
    expect(codes(published(root))).toEqual([]);
    expect([each(root, "ALWAYS", "."), each(root, "ALWAYS", "pkg"), each(root, "NESTED", "pkg")]).toEqual([
      ONCE,
      ONCE,
      ONCE,
    ]);
  });

  it("a skill is passed on byte for byte, and only to those who lack it", () => {
    const root = setUp(
      {
        ".agents/skills/a/SKILL.md": skill("a", "model: opus"),
        ".agents/skills/a/run.sh": "true\n",
        ".claude/skills/b/SKILL.md": skill("b"),
      },
      { links },
    );
    expect(changedPaths(published(root))).toEqual(
      links
        ? [".agents/skills/b", ".claude/skills/a"]
        : [".agents/skills/b/SKILL.md", ".claude/skills/a/SKILL.md", ".claude/skills/a/run.sh"],
    );
    expect(read(root, ".claude/skills/a/SKILL.md")).toBe(skill("a", "model: opus"));
    expect([named(root, "skill", "a"), named(root, "skill", "b")]).toEqual([ONCE, ONCE]);
    writeFiles(root, { ".agents/skills/a/SKILL.md": `${skill("a")}More.\n` });
    expect(checked(root)).toEqual(links ? [] : ["stale-output"]);
  });

  it("removing the mirror leaves the files as they were", () => {
    const files = {
      "CLAUDE.md": "Ours.\n",
      ".claude/skills/a/SKILL.md": skill("a"),
      ".claude/rules/r.md": "Rule.\n",
      ".codex/config.toml": '#:schema x\nmodel = "m"\n\n[x]\ny = 1\n',
    };
    const root = setUp(files, { links });
    published(root);
    writeFiles(root, { "ws.yaml": "targets: [claude]\n" });
    published(root);
    expect(
      Object.fromEntries(Object.entries(readTree(root)).filter(([path]) => !/^(?:\.ws|\.git|ws\.yaml)/.test(path))),
    ).toEqual(files);
  });
});

describe("limits", () => {
  it("an agent's tools stay limited, and it is withheld where they cannot", () => {
    const root = setUp({ ".claude/agents/scout.md": agent("tools: Read, Grep") }, { links: true });
    expect(published(root).diagnostics).toContainEqual(
      expect.objectContaining({ code: "withheld", target: "codex", file: ".claude/agents/scout.md" }),
    );
    expect(named(root, "agent", "scout")).toEqual([1, 0, 1, 1, 1]);
    expect(read(root, ".gemini/agents/scout.md")).toContain("tools: [read_file, grep_search]");
  });

  it("a manual skill is offered to no model, whichever harness's way it says so", () => {
    const root = setUp(
      {
        ".claude/skills/a/SKILL.md": skill("a", "disable-model-invocation: true"),
        ".agents/skills/b/SKILL.md": skill("b"),
        ".agents/skills/b/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n",
      },
      { links: true },
    );
    const offered = () =>
      findLoads(root, { only: FIVE })
        .loads.filter(({ kind, startBytes }) => kind === "skill" && startBytes > 0)
        .map(({ target, name }) => `${target} ${name}`);
    expect(offered()).toEqual(["gemini-cli b", "opencode a", "opencode b", "copilot b"]);
    published(root);
    expect(offered()).toEqual([]);
    expect(named(root, "skill", "b")[0]).toBe(1);
    expect(readlinkSync(join(root, ".claude/skills/b/agents"))).toBe("../../../.agents/skills/b/agents");
  });
});

describe("settings", () => {
  it("the user's hooks and servers are sources, and stay the user's", () => {
    const files = {
      ".claude/settings.json": hooks("./done.sh"),
      ".mcp.json": '{ "mcpServers": { "docs": { "command": "docs" } } }',
    };
    const root = setUp(files);
    expect(codes(published(root))).toEqual([]);
    expect([named(root, "hook", "Stop: ./done.sh"), named(root, "mcp", "docs")]).toEqual([ONCE, ONCE]);
    expect(readTree(root)).toMatchObject(files);
    writeFiles(root, { ".claude/settings.json": "{}" });
    published(root);
    expect(named(root, "hook", "Stop: ./done.sh")).toEqual([0, 0, 0, 0, 0]);
  });

  it("ws's own entries stand beside them, and are not read back as the user's", () => {
    const root = setUp({
      ".claude/settings.json": hooks("./done.sh"),
      "vault/hooks/mine.md": note(["ap-event: Stop", "ap-command: ./mine.sh"], ""),
    });
    published(root);
    expect(published(root)).toMatchObject({ changes: [], noteCount: 2 });
    expect(named(root, "hook", "Stop: ./mine.sh")).toEqual(ONCE);
  });

  it("Copilot keeps its servers and runs its hooks once when Claude Code gets them", () => {
    const root = setUp({
      ".github/mcp.json": '{ "mcpServers": { "docs": { "command": "docs" } } }',
      ".github/hooks/a.json": JSON.stringify({
        version: 1,
        hooks: { agentStop: [{ type: "command", bash: "./done.sh" }] },
      }),
    });
    expect(codes(published(root))).toEqual([]);
    expect(named(root, "mcp", "docs")).toEqual(ONCE);
    expect(findLoads(root, { only: ["copilot"] }).loads.filter(({ kind }) => kind === "hook")).toHaveLength(1);
  });
});

describe("a mirrored file", () => {
  it("is not replaced by a note of its name, even by force", () => {
    const root = setUp({ ".claude/agents/scout.md": agent() });
    writeFiles(root, { "vault/agents/scout.md": note("description: Another.") });
    expect(codes(tryPublish(root, { force: true }))).toEqual(["duplicate-name"]);
    expect(read(root, ".claude/agents/scout.md")).toBe(agent());
  });

  it("that stops parsing stops the publish, and takes no output with it", () => {
    const root = setUp({ ".claude/agents/scout.md": agent() });
    published(root);
    writeFiles(root, { ".claude/agents/scout.md": "---\nname: [\n---\n" });
    expect(codes(tryPublish(root))).toEqual(["invalid-yaml"]);
    expect(existsSync(join(root, ".gemini/agents/scout.md"))).toBe(true);
  });

  it("is not written through a link that gives way to a copy", () => {
    const root = setUp({ ".agents/skills/a/SKILL.md": skill("a") }, { links: true });
    published(root);
    configure(root, "amend:\n  skills/a: { ap-overrides: { claude-code: { model: opus } } }\n");
    published(root);
    expect(lstatSync(join(root, ".claude/skills/a")).isDirectory()).toBe(true);
    expect(read(root, ".claude/skills/a/SKILL.md")).toContain("model: opus");
    expect(read(root, ".agents/skills/a/SKILL.md")).toBe(skill("a"));
  });

  it("is not given twice where a person's link already shares it", () => {
    const root = gitRepo({ ".agents/skills/a/SKILL.md": skill("a"), "docs/guide.md": "WORD\n" });
    writeLinks(root, { ".claude/skills": "../.agents/skills", "AGENTS.md": "docs/guide.md" });
    mirrored(root, { to: FIVE, links: true });
    writeFiles(root, { "vault/rules/a.md": "RULE\n" });
    published(root);
    expect([named(root, "skill", "a"), each(root, "WORD", "."), each(root, "RULE", ".")]).toEqual([ONCE, ONCE, ONCE]);
    expect(read(root, "docs/guide.md")).toBe("WORD\n");
  });

  it("that git ignores, or that a new fixture holds, is no source", () => {
    const root = setUp({
      ".gitignore": ".claude/skills/mine\n",
      ".claude/skills/a/SKILL.md": skill("a"),
      "pkg/AGENTS.md": "Package.\n",
    });
    published(root);
    writeFiles(root, { ".claude/skills/mine/SKILL.md": skill("mine"), "test/fixtures/AGENTS.md": "Data.\n" });
    expect(published(root).changes).toEqual([]);
  });

  it("takes its outputs along when it is deleted", () => {
    const root = setUp({ ".agents/skills/a/SKILL.md": skill("a"), "AGENTS.md": "Ours.\n" }, { links: true });
    published(root);
    for (const path of [".agents", "AGENTS.md"]) rmSync(join(root, path), { recursive: true });
    expect(codes(published(root))).toEqual([]);
    expect([".claude", "GEMINI.md"].map((path) => lstatSync(join(root, path), { throwIfNoEntry: false }))).toEqual([
      undefined,
      undefined,
    ]);
  });
});

describe("amend", () => {
  const amended = (text) => {
    const root = setUp({ ".claude/agents/scout.md": agent("tools: Read") }, { to: ["claude", "codex"] });
    configure(root, `amend:\n  ${text}\n`);
    return root;
  };

  it("gives stem keys to the notes that a glob names", () => {
    const root = amended(
      "agents/*: { ap-allow-widening: [codex], ap-overrides: { codex: { model_reasoning_effort: high } } }",
    );
    published(root);
    expect(read(root, ".codex/agents/scout.toml")).toContain('model_reasoning_effort = "high"');
  });

  it.each([
    ["agents/scout: { ap-overrides: { codex: { model_reasoning_efort: high } } }", "unknown-override-key"],
    ["agents/scout: { ap-targets: [codx] }", "unknown-target"],
    ["agents/scout: { description: Other. }", "misplaced-key"],
    ["agents/scuot: { ap-targets: [codex] }", "no-such-note"],
    ["agents/scout: { ap-overrides: { claude: { model: opus } } }", "inert-override"],
  ])("reports %s at its line in ws.yaml", (text, code) => {
    const root = amended(text);
    const line = read(root, "ws.yaml").trimEnd().split("\n").length;
    expect(tryPublish(root).diagnostics).toContainEqual(expect.objectContaining({ code, file: "ws.yaml", line }));
  });

  it("is what an override of a mirrored note edits, and a preview shows", () => {
    const root = setUp({ ".claude/agents/scout.md": agent() });
    const before = read(root, "ws.yaml");
    const edit = (key, value) => editNoteOverride(loadWorkspace(root), "scout", { target: "codex", key, value });
    expect(edit("model_reasoning_efort", "high").ok).toBe(false);
    expect(edit("model_reasoning_effort", "high")).toMatchObject({ ok: true, note: "ws.yaml" });
    expect(previewNote(loadWorkspace(root), ".claude/agents/scout.md", { only: ["codex"] })).toMatchObject({
      outputs: [{ text: expect.stringContaining('"high"') }],
    });
    expect(edit("model_reasoning_effort", undefined).ok).toBe(true);
    expect([read(root, "ws.yaml"), read(root, ".claude/agents/scout.md")]).toEqual([before, agent()]);
  });
});

describe("import", () => {
  it("takes just the named files out of the mirror", () => {
    const root = setUp(
      { "AGENTS.md": "WORD\n", ".agents/skills/a/SKILL.md": skill("a"), ".agents/skills/b/SKILL.md": skill("b") },
      { links: true },
    );
    published(root);
    expect(imported(root).notes).toEqual([]);
    expect(imported(root, { paths: [".agents/skills/a", "AGENTS.md"] }).notes.map(({ path }) => path)).toEqual([
      "vault/skills/a.md",
      "vault/rules/instructions.md",
    ]);
    expect(loadWorkspace(root).config.mirror).toEqual([
      "**/AGENTS.md",
      ".agents/skills",
      "!.agents/skills/a",
      "!AGENTS.md",
    ]);
    expect(codes(published(root))).toEqual([]);
    expect([named(root, "skill", "a"), named(root, "skill", "b"), each(root, "WORD", ".")]).toEqual([ONCE, ONCE, ONCE]);
    expect(read(root, ".agents/skills/a/SKILL.md")).toBe(skill("a"));
    expect(published(root).changes).toEqual([]);
  });

  it("leaves a file whose twin would stay mirrored", () => {
    const root = setUp({ ".claude/agents/scout.md": agent(), ".gemini/agents/scout.md": agent() });
    const result = imported(root, { paths: [".claude/agents"] });
    expect([result.notes, codes(result)]).toEqual([[], ["not-imported"]]);
  });
});
