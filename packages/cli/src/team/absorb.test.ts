import { describe, expect, test } from "vitest";
import { gitRepo } from "../../../../test-support/git.js";
import { read, readTree, writeFiles } from "../../../../test-support/scratch.js";
import { person } from "../../../../test-support/team.js";
import { FIVE, note } from "../../../../test-support/workspace.js";

const SKILL = "vault/skills/s/SKILL.md";
const AGENT = "vault/agents/a.md";
const NOTES = {
  "ws.yaml": `targets: [${FIVE}]\n`,
  [SKILL]: note(["# Ours.", "description:   'Does it.'"], "\nOne.\n\nTwo.\n\nThree.\n"),
  "vault/skills/s/run.sh": "echo one\n",
  [AGENT]: note(["description: Reads.", "ap-tools: [Read, Grep]", "ap-targets: [claude, gemini, opencode, copilot]"]),
  "vault/commands/c.md": note("description: Fixes.", "\nFix $ARGUMENTS.\n\nThen stop.\n"),
  "vault/rules/r.md": "Be brief.\n",
  "vault/hooks/h.md": note(["ap-event: PreToolUse", "ap-matcher: Bash", "ap-command: guard", "ap-timeout: 5"], ""),
  "vault/mcp/m.md": note(["ap-command: server", "ap-args: [one]", "ap-env: { KEY: '${KEY}' }"], ""),
};

function publishedBy(files = NOTES) {
  const who = person(gitRepo(files));
  expect(who.ws("publish").status).toBe(0);
  who.commit();
  return who;
}

function edit({ root }, path, from, to) {
  expect(read(root, path)).toContain(from);
  writeFiles(root, { [path]: read(root, path).replace(from, () => to) });
}

describe("an edit goes back into its note, and changes only those bytes", () => {
  test.each([
    ["a body", ".claude/skills/s/SKILL.md", "Two.", "Two and a half.", SKILL],
    ["a file beside a skill", ".claude/skills/s/run.sh", "one", "two", "vault/skills/s/run.sh"],
    ["a region", "AGENTS.md", "Be brief.", "Be very brief.", "vault/rules/r.md"],
    ["a server in TOML", ".codex/config.toml", '"one"', '"two"', "vault/mcp/m.md", "[one]", "[two]"],
    ["a description", ".claude/agents/a.md", "Reads.", "Reads well.", AGENT],
    [
      "a timeout in another unit",
      ".gemini/settings.json",
      "10000",
      "14000",
      "vault/hooks/h.md",
      "timeout: 5",
      "timeout: 9",
    ],
    [
      "a line with a placeholder",
      ".gemini/commands/c.toml",
      "Then stop.",
      "Then test {{args}}.",
      "vault/commands/c.md",
      "Then stop.",
      "Then test $ARGUMENTS.",
    ],
  ])("%s", (_what, output, from, to, source, noteFrom = from, noteTo = to) => {
    const who = publishedBy();
    edit(who, output, from, to);
    const refusal = who.ws("publish").diagnostics.find(({ code }) => code === "edited-output");
    expect(refusal.message).toMatch(/^[^"]*"ws absorb/);
    const before = readTree(who.root);
    expect(who.ws("absorb", "--dry-run").absorbed).toMatchObject([{ path: source, from: [output] }]);
    expect(readTree(who.root)).toEqual(before);

    expect(who.ws("absorb").status).toBe(0);
    expect(read(who.root, source)).toBe(NOTES[source].replace(noteFrom, () => noteTo));
    expect(who.ws("check", "--strict-prompt-roots").codes).toContain("prompt-root-changed");
    expect([who.ws("publish").status, who.ws("check", "--strict-prompt-roots").status]).toEqual([0, 0]);
    expect(read(who.root, output)).toContain(to);
  });
});

test("a key that only one harness has becomes its override", () => {
  const who = publishedBy();
  edit(who, ".claude/agents/a.md", "description:", "model: opus\ndescription:");
  who.ws("absorb");
  expect(read(who.root, AGENT)).toContain("ap-overrides:\n  claude:\n    model: opus\n");
  expect(who.ws("publish").status).toBe(0);
  expect(read(who.root, ".gemini/agents/a.md")).not.toContain("opus");
});

test.each([
  ["a tool is added", ".gemini/agents/a.md", "[read_file", "[run_shell_command, read_file", AGENT, "has Bash"],
  ["the tools are deleted", ".gemini/agents/a.md", "tools: [read_file, grep_search]\n", "", AGENT, "has every tool"],
  ["a grant is added", ".opencode/agents/a.md", "read: allow", "read: allow\n    bash: allow", AGENT, "has Bash"],
  [
    "a guard looks away",
    ".claude/settings.json",
    '"matcher": "Bash"',
    '"matcher": "Read"',
    "vault/hooks/h.md",
    "checks Bash",
  ],
])("an edit that lifts a limit needs --allow-widen: %s", (_name, output, from, to, source, phrase) => {
  const who = publishedBy();
  const before = read(who.root, source);
  edit(who, output, from, to);
  const said = { code: "widening-edit", message: expect.stringContaining(phrase) };
  expect(who.ws("absorb")).toMatchObject({ ok: false, diagnostics: [{ ...said, severity: "error" }] });
  expect(read(who.root, source)).toBe(before);
  expect(who.ws("absorb", "--allow-widen").diagnostics).toMatchObject([{ ...said, severity: "warning" }]);
  expect(read(who.root, source)).not.toBe(before);
});

test("edits to several copies merge, and those that clash are refused with both shown", () => {
  const who = publishedBy();
  edit(who, ".claude/skills/s/SKILL.md", "One.", "First.");
  edit(who, ".gemini/skills/s/SKILL.md", "One.", "Uno.");
  const { status, diagnostics } = who.ws("absorb");
  expect([status, read(who.root, SKILL)]).toEqual([1, NOTES[SKILL]]);
  expect(diagnostics).toMatchObject([
    { code: "absorb-conflict", diff: expect.stringContaining("+First.") },
    { code: "absorb-conflict", diff: expect.stringContaining("+Uno.") },
  ]);

  edit(who, ".gemini/skills/s/SKILL.md", "Uno.\n\nTwo.\n\nThree.", "One.\n\nTwo.\n\nLast.");
  expect([who.ws("absorb").status, who.ws("publish").status]).toEqual([0, 0]);
  expect(read(who.root, SKILL)).toContain("First.\n\nTwo.\n\nLast.");
});

test("an edit joins a change that its note has had meanwhile", () => {
  const who = publishedBy();
  edit(who, ".claude/skills/s/SKILL.md", "One.", "First.");
  edit(who, SKILL, "Three.", "Last.");
  expect([who.ws("absorb").status, who.ws("publish").status]).toEqual([0, 0]);
  expect(read(who.root, ".claude/skills/s/SKILL.md")).toContain("First.\n\nTwo.\n\nLast.");
});

test("paths choose the edits, and one with no edit is an error", () => {
  const who = publishedBy();
  edit(who, ".claude/skills/s/SKILL.md", "One.", "First.");
  edit(who, "AGENTS.md", "brief", "short");
  expect(who.ws("absorb", ".claude/skills").absorbed).toMatchObject([{ path: SKILL }]);
  expect(who.ws("absorb", ".gemini").codes).toEqual(["cannot-absorb"]);
  expect(read(who.root, "vault/rules/r.md")).toBe("Be brief.\n");
});

test("for a mirrored file it shows the change, and writes nothing", () => {
  const who = publishedBy({
    "ws.yaml": "targets: [claude, gemini]\nmirror: [.claude/agents]\n",
    ".claude/agents/a.md": note(["name: a", "description: Reads."], "\nOne.\n"),
  });
  edit(who, ".gemini/agents/a.md", "One.", "First.");
  const before = readTree(who.root);
  expect(who.ws("absorb").absorbed).toMatchObject([
    { path: ".claude/agents/a.md", isMirrored: true, diff: expect.stringContaining("+First.") },
  ]);
  expect(readTree(who.root)).toEqual(before);
});
