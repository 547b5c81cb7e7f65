import { loadWorkspace, parseConfig } from "@ws/workspace";
import { describe, expect, it } from "vitest";
import { gitRepo } from "../../../../test-support/git.js";
import { read, readTree, writeFiles } from "../../../../test-support/scratch.js";
import { codes, mirrored, note, published } from "../../../../test-support/workspace.js";
import { planMirror } from "../index.js";

const skill = (name) => note([`name: ${name}`, "description: Does it."]);
const leftAlone = ({ diagnostics }) =>
  Object.fromEntries(
    diagnostics.filter(({ code }) => code === "left-alone").map(({ file, message }) => [file, message]),
  );

describe("mirrorWorkspace", () => {
  it("writes ws.yaml, its schema and nothing else, for the usual harnesses and those that have files here", () => {
    const root = gitRepo({
      "AGENTS.md": "Ours.\n",
      ".agents/skills/a/SKILL.md": skill("a"),
      ".claude/settings.json": "{}",
      ".cursor/rules/r.mdc": note("alwaysApply: true"),
    });
    const before = readTree(root);
    const { gains } = mirrored(root);
    expect(readTree(root)).toEqual({ ...before, "ws.yaml": expect.any(String), ".ws/ws.schema": expect.any(String) });
    expect(loadWorkspace(root).config).toMatchObject({
      targets: ["claude", "codex", "gemini-cli", "opencode", "copilot", "cursor"],
      layout: "shared",
      mirror: ["**/AGENTS.md", ".agents/skills", ".cursor/rules"],
    });
    expect([gains[0], gains.at(-1)]).toEqual([
      { target: "claude", counts: { rule: 1, skill: 1 } },
      { target: "cursor", counts: {} },
    ]);
  });

  it("turns links on unless the checkout has none, and leaves an earlier ws.yaml sharing every kind", () => {
    const configAfter = (files, symlinks) => {
      const root = gitRepo({ "AGENTS.md": "Ours.\n", ...files });
      writeFiles(root, { ".git/config": `[core]\nsymlinks = ${symlinks}\n` });
      return parseConfig(planMirror(loadWorkspace(root)).text).config;
    };
    expect(configAfter({}, true)).toMatchObject({ links: true, share: ["instructions", "skills", "permissions"] });
    expect(configAfter({}, false).links).toBeUndefined();
    const earlier = configAfter({ "ws.yaml": "targets: [claude]\nmirror: [AGENTS.md]\n" }, true);
    expect([earlier.links, earlier.share, earlier.targets]).toEqual([undefined, undefined, ["claude"]]);
  });

  it("names every agent file that it leaves, and why", () => {
    const root = gitRepo({
      "pkg/AGENTS.md": "Package.\n",
      "test/fixtures/x/AGENTS.md": "Data.\n",
      "templates/app/CLAUDE.md": "Template.\n",
      "vendor/lib/AGENTS.md": "Theirs.\n",
      "CLAUDE.local.md": "Mine.\n",
      "pkg/.claude/skills/n/SKILL.md": skill("n"),
      ".claude/skills/template/SKILL.md": skill("template"),
      ".claude/skills/bad/SKILL.md": "---\nname: [\n---\n",
    });
    expect(leftAlone(mirrored(root))).toEqual({
      "test/fixtures/x/AGENTS.md": expect.stringContaining("fixtures"),
      "templates/app/CLAUDE.md": expect.stringContaining("templates"),
      "vendor/lib/AGENTS.md": expect.stringContaining("vendored"),
      "CLAUDE.local.md": expect.stringContaining("one person's"),
      "pkg/.claude/skills/n/SKILL.md": expect.stringContaining("subfolder"),
      ".claude/skills/bad/SKILL.md": expect.stringContaining("at line 3. Not valid YAML"),
    });
    expect(loadWorkspace(root).config.mirror).toEqual([
      "**/AGENTS.md",
      ".claude/skills",
      "!.claude/skills/bad",
      "!test/fixtures",
      "!vendor",
    ]);
    expect(published(root).noteCount).toBe(2);
  });

  it.each(["\n", "\r\n"])("adds what is new, and keeps comments, exclusions and %j", (end) => {
    const old = [
      "targets: [claude]  # ours",
      "mirror:",
      "    # why",
      "    - .claude/skills",
      '    - "!.claude/agents"  # not yet',
      "status: { hook: false }",
      "",
    ];
    const root = gitRepo({
      "ws.yaml": old.join(end),
      ".claude/skills/a/SKILL.md": skill("a"),
      ".claude/agents/x.md": skill("x"),
    });
    published(root);
    expect(mirrored(root).action).toBe("none");
    writeFiles(root, { "GEMINI.md": "Ours.\n" });
    mirrored(root);
    expect(read(root, "ws.yaml")).toBe(
      old.with(0, "targets: [claude, gemini-cli]  # ours").toSpliced(5, 0, '    - "**/GEMINI.md"').join(end),
    );
  });

  it("does not take ws's own outputs for files to mirror, or for signs", () => {
    const root = gitRepo({
      "CLAUDE.md": "Ours.\n",
      ".claude/skills/a/SKILL.md": skill("a"),
      ".claude/commands/c.md": "Do it.\n",
    });
    mirrored(root, { to: ["codex", "gemini-cli"], links: true });
    published(root);
    expect(mirrored(root)).toMatchObject({ action: "none", diagnostics: [] });
  });

  it("says where and why a broken file cannot be mirrored", () => {
    const { diagnostics } = planMirror(loadWorkspace(gitRepo({ ".mcp.json": '{\n"a": NaN }' })));
    expect(diagnostics.map(({ message }) => message)).toEqual([
      expect.stringMatching(/at line 2\. Not valid JSON/),
      expect.stringContaining("None of the agent files here can be mirrored"),
    ]);
  });

  it("refuses an empty repository and an unknown harness", () => {
    expect(codes(planMirror(loadWorkspace(gitRepo())))).toEqual(["nothing-to-mirror"]);
    expect(codes(planMirror(loadWorkspace(gitRepo({ "AGENTS.md": "A\n" })), { to: ["clod"] }))).toEqual([
      "unknown-target",
    ]);
  });
});
