import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { gitRepo } from "../../../../test-support/git.js";
import { corpus, git, read, readTree } from "../../../../test-support/scratch.js";
import { person } from "../../../../test-support/team.js";
import { FIVE, note } from "../../../../test-support/workspace.js";

const NOTES = {
  "ws.yaml": `targets: [${FIVE}]\nstatus: { hook: true }\n`,
  "AGENTS.md": "Ours.\n",
  "vault/skills/s.md": note("description: Does it."),
  "vault/rules/always.md": "Be brief.\n",
  "vault/rules/scoped.md": note("ap-paths: ['**/*.py']", "Use types.\n"),
  "vault/rules/some.md": note("ap-targets: [gemini, opencode, codex]", "Only some.\n"),
  "vault/hooks/h.md": note(["ap-event: PreToolUse", "ap-command: ./guard.sh"], ""),
  "vault/mcp/m.md": note("ap-command: server", ""),
};

const loadsOf = (who) =>
  who
    .ws("loads")
    .loads.filter(({ kind }) => kind !== "hook")
    .map(({ target, kind, name, path }) => `${target} ${kind} ${kind === "rule" ? path.split("/").at(-1) : name}`)
    .sort();

function movedIn(who) {
  who.commit();
  expect([who.ws("mirror", "--links", "--target", FIVE.join()).status, who.ws("publish").status]).toEqual([0, 0]);
  return who;
}

test("every harness goes on loading what it loaded, and nothing speaks of ws", () => {
  const who = person(gitRepo(NOTES));
  who.ws("publish");
  const [loaded, before] = [loadsOf(who), readTree(who.root)];
  expect(who.ws("eject", "--dry-run").status).toBe(0);
  expect(readTree(who.root)).toEqual(before);

  const { status, keptIn } = who.ws("eject");
  expect([status, read(keptIn, "ws.yaml")]).toEqual([0, NOTES["ws.yaml"]]);
  expect(loadsOf(who)).toEqual(loaded);
  const left = readTree(who.root);
  const speakOfWs = Object.entries(left).filter(([path, text]) =>
    /\.ws\/|WS:|ws status|ws\.yaml|edit it there/.test(path + text),
  );
  expect(speakOfWs).toEqual([]);
  expect(left["vault/rules/always.md"]).toBe("Be brief.\n");
  for (const path of [".claude/settings.json", ".agents/ws/hooks/h.json", ".opencode/plugins/ws-hooks.js"])
    expect(left[path]).toContain("./guard.sh");
  const pointedTo = Object.values(left).flatMap((text) => text.match(/\.agents\/rule-texts\/\w+\.md/g) ?? []);
  expect(pointedTo.length).toBeGreaterThan(0);
  expect(pointedTo.filter((path) => !(path in left))).toEqual([]);
});

test("--remove-outputs keeps an output that was edited by hand", () => {
  const who = person(gitRepo(NOTES));
  who.ws("publish");
  appendFileSync(join(who.root, ".claude/skills/s/SKILL.md"), "Mine.\n");
  expect(who.ws("eject", "--remove-outputs").codes).toEqual(["edited-output"]);
  expect(read(who.root, ".claude/skills/s/SKILL.md")).toContain("Mine.");
  expect([read(who.root, "AGENTS.md"), existsSync(join(who.root, ".mcp.json"))]).toEqual(["Ours.\n", false]);
});

test("--remove-outputs leaves a mirrored repository as it was", () => {
  const files = {
    "AGENTS.md": "Ours.",
    ".claude/skills/a/SKILL.md": note(["name: a", "description: Does it."]),
    ".claude/settings.json": '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"true"}]}]}}',
    ".mcp.json": '{"mcpServers":{"m":{"command":"server"}}}',
    "opencode.json": '{\r\n\t// Ours.\r\n\t"model": "m"\r\n}',
  };
  const who = movedIn(person(gitRepo(files)));
  expect(who.ws("eject", "--remove-outputs").status).toBe(0);
  expect(readTree(who.root)).toEqual(files);
  expect(readdirSync(who.root).sort()).toEqual([".claude", ".git", ".mcp.json", "AGENTS.md", "opencode.json"]);
});

describe.skipIf(!corpus)("real repositories (skipped without WS_CORPUS)", () => {
  const archives = corpus ? readdirSync(join(corpus, "repos")).filter((name) => name.endsWith(".tar.gz")) : [];

  test.each(archives)("%s is byte for byte what it was", { timeout: 120_000 }, (archive) => {
    const root = gitRepo();
    execFileSync("tar", ["-xf", join(corpus, "repos", archive), "-C", root]);
    git(root, "add", "--all", "--force");
    expect(movedIn(person(root)).ws("eject", "--remove-outputs").status).toBe(0);
    expect(git(root, "status", "--porcelain", "--ignored")).toBe("");
    expect(git(root, "clean", "-ndx")).toBe("");
  });
});
