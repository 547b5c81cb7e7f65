import { once } from "node:events";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startWs, ws, wsJson } from "../../../../test-support/cli.js";
import { git, read, scratch, writeFiles, type Files } from "../../../../test-support/scratch.js";

const SETTINGS = ".claude/settings.json";
const BASELINE = ".ws/prompt-roots.json";
const CONFIG = "targets: [claude, codex]\nstatus: { hook: true }\n";
const RULE = "vault/rules/r.md";
const AGENT = { "vault/agents/a.md": "---\ndescription: Reviews.\n---\nOne.\n" };
const GUARD = { hooks: { PreToolUse: [{ matcher: "Bash", hooks: [{ type: "command", command: "guard" }] }] } };

function filesWith(code: string, result: { diagnostics: { code: string; file?: string }[] }) {
  return [...new Set(result.diagnostics.filter((item) => item.code === code).map(({ file }) => file))];
}
const reported = (root: string) => filesWith("prompt-root-changed", wsJson(root, ["check"]));
const named = (root: string, ...args: string[]) => filesWith("prompt-root-accepted", wsJson(root, args));
const strict = (root: string) => ws(root, ["check", "--strict-prompt-roots"]).status;
const hook = (cwd: string) => ws(cwd, ["status", "--hook", "claude"], { input: JSON.stringify({ cwd }) }).stdout;
const remove = (root: string, path: string) => rmSync(join(root, path), { recursive: true });
const append = (root: string, path: string, text: string) => writeFiles(root, { [path]: read(root, path) + text });

function published(files: Files = {}) {
  const root = scratch({ "ws.yaml": CONFIG, [RULE]: "One.\n", ...files });
  git(root, "init", "-q");
  ws(root, ["roots", "accept", "--team"]);
  expect(ws(root, ["publish"]).status).toBe(0);
  return root;
}

function cloneOf(root: string, ...leftOut: string[]) {
  const clone = scratch();
  git(root, "add", "--", ".", ...leftOut.map((path) => `:!${path}`));
  git(root, "commit", "-qm", "Start");
  git(clone, "clone", "-q", root, ".");
  return clone;
}

test("a publish names the hand-written hook that an import let it remove", () => {
  const root = published({ [SETTINGS]: JSON.stringify(GUARD) });
  ws(root, ["import"]);
  remove(root, "vault/hooks");
  expect(named(root, "publish")).toEqual([SETTINGS]);
  expect(read(root, SETTINGS)).not.toContain("guard");
});

test("a publish names a hand-written file that the manifest claims, and an ordinary import ends clean", () => {
  const files = { ".claude/rules/sec.md": "Safe.\n", [SETTINGS]: JSON.stringify(GUARD) };
  const [claimed, imported] = [published(files), published(files)];
  ws(imported, ["import"]);
  const manifest = JSON.parse(read(claimed, ".ws/published.json"));
  Object.assign(manifest.files, JSON.parse(read(imported, ".ws/published.json")).files);
  writeFiles(claimed, { ".ws/published.json": JSON.stringify(manifest) });
  expect(named(claimed, "publish")).toEqual([".claude/rules/sec.md"]);
  ws(imported, ["publish"]);
  expect(strict(imported)).toBe(0);
});

test("a publish accepts what --watch removed, but not an output that is still planned", async () => {
  const root = published({
    ...AGENT,
    "ws.yaml": "targets: [claude, codex]\n",
    "vault/agents/kept.md": AGENT["vault/agents/a.md"],
    "vault/hooks/h.md": "---\nap-event: Stop\nap-command: echo\n---\n",
    [SETTINGS]: '{ "model": "opus" }\n',
    "AGENTS.md": "Mine.\n",
  });
  for (const path of ["vault/agents/a.md", "vault/hooks", RULE]) remove(root, path);
  const watcher = startWs(root, ["publish", "--watch"]);
  onTestFinished(() => void watcher.kill());
  await vi.waitFor(() => expect(read(root, ".ws/published.json")).not.toContain("agents/a."), 20_000);
  watcher.kill();
  await once(watcher, "exit");
  remove(root, ".codex/agents/kept.toml");
  ws(root, ["publish", "--target", "claude"]);
  expect(reported(root)).toEqual([".codex/agents/kept.toml"]);
  ws(root, ["publish"]);
  expect(strict(root)).toBe(0);
});

test("a clone without a committed baseline is compared with its commit", () => {
  const clone = cloneOf(published(), BASELINE);
  expect([strict(clone), hook(clone).includes("agents obey")]).toEqual([0, false]);
  append(clone, "AGENTS.md", "More.\n");
  expect(hook(clone)).toContain("AGENTS.md");
  const team = scratch({ ".claude/agents/a.md": "1" });
  ws(team, ["roots", "record", "--team", ".claude/agents"]);
  expect([strict(team), strict(scratch())]).toEqual([0, 0]);
});

test.each(["sub/ws.yaml", "sub/.git"])("%s does not silence the hook", (marker) => {
  const root = published();
  writeFiles(root, { [marker]: marker.endsWith("yaml") ? CONFIG : "" });
  expect(hook(join(root, "sub"))).not.toContain("agents obey");
  append(root, "AGENTS.md", "More.\n");
  expect(hook(join(root, "sub"))).toMatch(/workspace above \(\.\.\).*AGENTS\.md/);
});

test("a publish leaves live instructions in the vault reported", () => {
  const root = published({ "CLAUDE.md": "@vault/x.md\n", "vault/x.md": "1\n" });
  writeFiles(root, { "vault/AGENTS.md": "New.\n", "vault/x.md": "2\n", "vault/rules/agents.md": "A note.\n" });
  expect(named(root, "publish")).toEqual(["vault/rules/agents.md"]);
  expect(reported(root)).toEqual(["vault/AGENTS.md", "vault/x.md"]);
});

test("init accepts the defaults that it writes, and nothing else", () => {
  const clone = cloneOf(published({ [SETTINGS]: JSON.stringify(GUARD) }));
  ws(clone, ["init"]);
  expect([existsSync(join(clone, "CLAUDE.local.md")), strict(clone)]).toEqual([true, 0]);
  append(clone, "CLAUDE.local.md", "More.\n");
  remove(clone, SETTINGS);
  expect(named(clone, "init", "--force")).toEqual([SETTINGS]);
  expect(reported(clone)).toEqual(["CLAUDE.local.md"]);
});

test("restore keeps the regions that a publish has since written", () => {
  const root = published({ "AGENTS.md": "Mine.\n", "vault/rules/gone.md": "Gone.\n" });
  append(root, "AGENTS.md", "Planted.\n");
  writeFiles(root, { [RULE]: "Two.\n", "vault/rules/z.md": "Added.\n" });
  remove(root, "vault/rules/gone.md");
  ws(root, ["publish"]);
  ws(root, ["roots", "restore", "AGENTS.md"]);
  expect(read(root, "AGENTS.md").match(/^\w+\.$/gm)).toEqual(["Mine.", "Two.", "Added."]);
  expect([strict(root), ws(root, ["publish"]).status, strict(root)]).toEqual([0, 0, 0]);
});

test("the advice for a corrupt baseline mends it, with a seal and without", () => {
  const root = published();
  const clone = cloneOf(root);
  for (const folder of [root, clone]) append(folder, BASELINE, "no JSON\n");
  expect(ws(root, ["publish"]).stderr).toContain('"ws roots accept" without paths');
  ws(root, ["roots", "accept"]);
  expect(ws(clone, ["publish"]).stderr).toContain(`"git checkout HEAD -- ${BASELINE}"`);
  git(clone, "checkout", "HEAD", "--", BASELINE);
  expect([strict(root), strict(clone)]).toEqual([0, 0]);
});

test("a template's outputs stay out of a workspace that has its own ledger", () => {
  const [template, root] = [published(AGENT), published()];
  expect(wsJson(root, ["init", "--template", template]).changes).toContainEqual(
    expect.objectContaining({ path: ".claude/agents/a.md", action: "skipped" }),
  );
  append(root, "vault/agents/a.md", "Two.\n");
  expect(ws(root, ["publish"]).status).toBe(0);
});

test("an untracked *.local.* root stays out of the committed baseline, and a tracked one does not", () => {
  const root = scratch({ "CLAUDE.local.md": "Mine.\n", ".claude/settings.local.json": "{}" });
  git(root, "init", "-q");
  git(root, "add", "-f", ".claude");
  ws(root, ["roots", "accept"]);
  expect(strict(cloneOf(root, "CLAUDE.local.md"))).toBe(0);
  append(root, "CLAUDE.local.md", "More.\n");
  expect(reported(root)).toEqual(["CLAUDE.local.md"]);
});

test("a seal that has outlived its project is hinted at", () => {
  const root = published();
  append(root, "AGENTS.md", "More.\n");
  expect(ws(root, ["check"]).stderr).not.toContain("old path");
  remove(root, ".ws");
  expect(ws(root, ["roots", "list"]).stderr).toContain("a new project at an old path");
});

test("the documented exclusions quiet the known false alarms, and no more", () => {
  const exclude = "roots: { exclude: [.worktrees, docs/context.md, .vscode/settings.json] }\n";
  const root = published({ "ws.yaml": CONFIG + exclude });
  writeFiles(root, {
    ".worktrees/f/AGENTS.md": "1",
    "docs/context.md": "1",
    ".vscode/settings.json": "{}",
    "docs/AGENTS.md": "1",
  });
  expect(reported(root)).toEqual(["docs/AGENTS.md"]);
});

test("a diff shows a widened permission, and a refused restore says what to do", () => {
  const root = published({ [SETTINGS]: '{ "permissions": { "allow": ["Bash(ls)"] } }\n' });
  writeFiles(root, { [SETTINGS]: read(root, SETTINGS).replace("(ls)", "(*)") });
  expect(ws(root, ["roots", "diff"]).stdout).toMatch(/^-.*"Bash\(ls\)"[^]*^\+.*"Bash\(\*\)"/m);
  expect(ws(root, ["roots", "restore", SETTINGS]).stderr).toContain("shows where it changed");
});
