import { execFileSync } from "node:child_process";
import { existsSync, lstatSync, symlinkSync } from "node:fs";
import { join, posix } from "node:path";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { read, readTree } from "../../../../test-support/scratch.js";
import { FIVE, codes, note, published, repo, tryPublish } from "../../../../test-support/workspace.js";

/** What each harness loads at its start, written down apart from the matrix so that the two can disagree. */
function loaded(root, target) {
  const tree = readTree(root);
  const text = (path) => (existsSync(join(root, path)) ? read(root, path) : "");
  const withImports = (path) => text(path).replace(/^@(\S+)$/gm, (_, to) => text(posix.join(posix.dirname(path), to)));
  const folder = (prefix) =>
    Object.keys(tree)
      .filter((path) => path.startsWith(prefix))
      .map(text);
  const listed = JSON.parse(text("opencode.json") || "{}").instructions ?? [];
  const claudeFiles = withImports("CLAUDE.md") + withImports(".claude/CLAUDE.md");
  return {
    claude: [claudeFiles || text("AGENTS.md"), ...folder(".claude/rules/")],
    codex: [text("AGENTS.md")],
    "gemini-cli": [withImports("GEMINI.md")],
    opencode: [text("AGENTS.md"), ...listed.map(text)],
    copilot: [text("AGENTS.md"), text("GEMINI.md"), ...folder(".claude/rules/"), ...folder(".github/instructions/")],
    cursor: [text("AGENTS.md"), ...folder(".cursor/rules/")],
    goose: [text("AGENTS.md"), text(".goosehints")],
  }[target].join("\n");
}
const copies = (root, target, word) => loaded(root, target).split(word).length - 1;
const crossReaders = ({ diagnostics }) =>
  diagnostics
    .filter(({ code, severity }) => code === "cross-read" && severity === "warning")
    .map(({ target }) => target);

describe("rules", () => {
  it("go to a region of AGENTS.md, which Gemini imports", () => {
    const root = repo(FIVE, {
      "AGENTS.md": "mine",
      "vault/rules/all.md": "ALL\n",
      "vault/rules/one.md": note("ap-targets: claude", "ONE\n"),
    });
    // A CLAUDE.md would cost Claude Code the text of AGENTS.md, and Copilot reads its only other place.
    expect(crossReaders(published(root))).toEqual(["copilot"]);
    expect(read(root, "AGENTS.md")).toBe(
      "mine\n\n<!-- WS:BEGIN rule_all v=1 -->\n<!-- From vault/rules/all.md; edit it there. -->\n\nALL\n\n<!-- WS:END rule_all -->\n",
    );
    expect(FIVE.map((target) => [copies(root, target, "ALL"), copies(root, target, "ONE")])).toEqual([
      [1, 1],
      [1, 0],
      [1, 0],
      [1, 0],
      [1, 1],
    ]);
  });

  it("reach each wanted harness once for any targets, and any other reader is named", () => {
    const sets = fc
      .subarray([...FIVE, "cursor", "goose"], { minLength: 1 })
      .chain((enabled) => fc.tuple(fc.constant(enabled), fc.subarray(enabled, { minLength: 1 })));
    fc.assert(
      fc.property(sets, fc.boolean(), ([enabled, wanted], withCommon) => {
        const root = repo(enabled, {
          "vault/rules/r.md": note(`ap-targets: [${wanted}]`, "WORD\n"),
          ...(withCommon && { "vault/rules/all.md": "Common\n" }),
        });
        const named = crossReaders(published(root));
        for (const target of enabled) {
          if (wanted.includes(target)) expect([target, copies(root, target, "WORD")]).toEqual([target, 1]);
          else if (copies(root, target, "WORD") > 0) expect(named).toContain(target);
        }
      }),
      { numRuns: 150 },
    );
  });

  it("are scoped natively where that exists, and pointed to elsewhere", () => {
    const scoped = { "vault/rules/ts.md": note('ap-paths: ["src/**/*.{ts,tsx}"]', "SCOPED\n") };
    const root = repo([...FIVE, "cursor"], scoped);
    published(root);
    expect(read(root, ".claude/rules/ts.md")).toBe('---\npaths: ["src/**/*.{ts,tsx}"]\n---\nSCOPED\n');
    expect(read(root, ".cursor/rules/ts.mdc")).toBe(
      "---\nglobs: src/**/*.ts,src/**/*.tsx\nalwaysApply: false\n---\nSCOPED\n",
    );
    expect(read(root, "AGENTS.md")).toMatch(/`src\/\*\*\/\*\.\{ts,tsx\}`.*`\.ws\/rules\/ts\.md`/);
    expect(["copilot", "codex", "gemini-cli"].map((target) => copies(root, target, "SCOPED"))).toEqual([1, 0, 0]);
    const alone = repo(["copilot"], scoped);
    published(alone);
    expect(read(alone, ".github/instructions/ts.instructions.md")).toContain('applyTo: "src/**/*.ts,src/**/*.tsx"');
  });

  it("take overrides in a file of their own", () => {
    const root = repo(["copilot", "claude"], {
      "vault/rules/r.md": note("ap-overrides: { copilot: { excludeAgent: code-review } }", "WORD\n"),
    });
    expect(codes(published(root))).toEqual([]);
    expect(read(root, ".github/instructions/r.instructions.md")).toBe(
      '---\napplyTo: "**"\nexcludeAgent: code-review\n---\nWORD\n',
    );
    expect(["copilot", "claude"].map((target) => copies(root, target, "WORD"))).toEqual([1, 1]);
  });

  it.each([
    ["CLAUDE.md", "AGENTS.md"],
    ["AGENTS.md", "CLAUDE.md"],
    ["GEMINI.md", "AGENTS.md"],
  ])("give one copy when %s links to %s", (link, real) => {
    const root = repo(["claude", "gemini-cli", "codex"], { [real]: "mine\n", "vault/rules/r.md": "WORD\n" });
    symlinkSync(real, join(root, link));
    published(root);
    expect(lstatSync(join(root, link)).isSymbolicLink()).toBe(true);
    expect(read(root, real)).not.toContain("@");
    expect(["claude", "gemini-cli", "codex"].map((target) => copies(root, target, "WORD"))).toEqual([1, 1, 1]);
  });

  it("add no second import beside a person's own", () => {
    const root = repo(["claude"], { "CLAUDE.md": "@AGENTS.md\n", "vault/rules/r.md": "WORD\n" });
    published(root);
    expect(copies(root, "claude", "WORD")).toBe(1);
  });

  it("warn of a file that hides them", () => {
    const root = repo(FIVE, { "vault/rules/r.md": "WORD", "AGENTS.override.md": "" });
    expect(codes(published(root))).toEqual(["shadowed-file"]);
  });

  it("cannot break out of their fence, nor share one", () => {
    expect(codes(tryPublish(repo(["codex"], { "vault/rules/r.md": "a\n<!-- WS:END rule_r -->\nb" })))).toEqual([
      "broken-fence",
    ]);
    const root = repo(["codex"], {
      "vault/rules/a-b.md": "WORD",
      "vault/rules/a_b.md": "WORD",
      "vault/rules/规则.md": "WORD",
      "vault/rules/правило.md": "WORD",
    });
    published(root);
    expect(copies(root, "codex", "WORD")).toBe(4);
  });
});

describe("hooks run once in Copilot, which also runs Claude's", () => {
  const hook = (...lines) => ({
    "vault/hooks/h.md": note(["ap-event: Stop", "ap-protocol: native", "ap-command: echo shared", ...lines]),
  });

  it("through Claude's entry in the CLI, and through its own in VS Code", () => {
    const root = repo(["claude", "copilot"], hook());
    published(root);
    const [{ command }] = JSON.parse(read(root, ".github/hooks/ws.json")).hooks.Stop;
    const run = (env) => execFileSync("/bin/sh", ["-c", command], { env, encoding: "utf8" });
    expect([run({ COPILOT_CLI: "1" }), run({})]).toEqual(["", "shared\n"]);
    expect(JSON.parse(read(root, ".claude/settings.json")).hooks.Stop[0].hooks[0].command).toBe("echo shared");
  });

  it("through its own entry when it has an override, while Claude's stands aside", () => {
    const root = repo(["claude", "copilot"], hook("ap-overrides: { copilot: { command: echo own } }"));
    published(root);
    const { command } = JSON.parse(read(root, ".claude/settings.json")).hooks.Stop[0].hooks[0];
    const run = (env) => execFileSync("/bin/sh", ["-c", command], { env, encoding: "utf8" });
    expect([run({ COPILOT_CLI: "1" }), run({ CLAUDECODE: "1" }), run({ COPILOT_CLI: "1", CLAUDECODE: "1" })]).toEqual([
      "",
      "shared\n",
      "shared\n",
    ]);
    expect(read(root, ".github/hooks/ws.json")).toContain("echo own");
  });

  it("and a hook for Claude alone is named", () => {
    expect(crossReaders(published(repo(["claude", "copilot"], hook("ap-targets: claude"))))).toEqual(["copilot"]);
  });
});

describe("another target's copy", () => {
  const skill = (lines, body) => ({ "vault/skills/s.md": note(["description: d", ...lines], body) });

  it("is named when the note was not meant for the reader", () => {
    expect(crossReaders(published(repo(FIVE, skill(["ap-targets: claude"]))))).toEqual(["opencode", "copilot"]);
    expect(
      crossReaders(published(repo(FIVE, { "vault/mcp/m.md": note(["ap-command: m", "ap-targets: claude"]) }))),
    ).toEqual(["copilot"]);
    expect(crossReaders(published(repo(FIVE, skill([]))))).toEqual([]);
  });

  it("is named when it may win over an override", () => {
    expect(crossReaders(published(repo(FIVE, skill(["ap-overrides: { opencode: { description: other } }"]))))).toEqual([
      "opencode",
    ]);
  });

  it("is denied in OpenCode's settings when it is a manual skill", () => {
    const root = repo(FIVE, skill(["ap-manual: true"]));
    expect(codes(published(root))).toEqual([]);
    expect(JSON.parse(read(root, "opencode.json")).permission).toEqual({ "skill*": { s: "deny" } });
  });

  it("a command gives way to a skill of its name", () => {
    const root = repo(["codex"], { ...skill([], "SKILL"), "vault/commands/s.md": "COMMAND" });
    expect(codes(published(root))).toEqual(["withheld"]);
    expect(read(root, ".codex/skills/s/SKILL.md")).toContain("SKILL");
  });
});
