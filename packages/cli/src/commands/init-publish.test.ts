import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ws, wsJson } from "../../../../test-support/cli.js";
import { git, read, readTree, scratch, writeFiles } from "../../../../test-support/scratch.js";

const SETTINGS = ".claude/settings.json";
const CONFIG = "targets: [claude]\nstatus: { hook: true }\n";

const note = (body: string) => `---\ndescription: A note.\n---\n${body}\n`;
const hook = (command: string) => `---\nap-event: Stop\nap-command: ${command}\n---\n`;

function settings(...commands: string[]) {
  const SessionStart = commands.map((command) => ({ hooks: [{ type: "command", command }] }));
  return `${JSON.stringify({ hooks: { SessionStart } }, null, 2)}\n`;
}

function succeeds(root: string, ...args: string[]) {
  const result = wsJson(root, args);
  expect(result.diagnostics.filter(({ severity }: { severity: string }) => severity !== "info")).toEqual([]);
  return result;
}

test("the defaults publish cleanly, and a teammate's init changes nothing that is committed", () => {
  const [root, clone] = [scratch(), scratch()];
  succeeds(root, "init");
  succeeds(root, "publish");
  expect(read(root, "AGENTS.md")).toContain("ws publish");
  expect(read(root, SETTINGS)).toMatch(/Read\(\.\/\.env\)[^]*status --hook/);

  rmSync(join(root, "vault/commands"), { recursive: true });
  succeeds(root, "publish");
  git(root, "init", "-q");
  git(root, "add", "-A");
  git(root, "commit", "-qm", "Start");
  git(clone, "clone", "-q", root, ".");
  succeeds(clone, "init");
  expect([git(clone, "status", "--porcelain"), existsSync(join(clone, "CLAUDE.local.md"))]).toEqual(["", true]);
});

test("publish and the status hook act the same with and without the sentinel, and the admin's hooks survive", () => {
  const template = scratch({ "ws.yaml": CONFIG, [SETTINGS]: settings("admin-one"), "vault/hooks/h.md": hook("old") });
  const [override, plain] = [scratch(), scratch(readTree(template))];
  succeeds(override, "init", "--template", template);
  for (const root of [override, plain]) {
    succeeds(root, "publish");
    writeFiles(root, { "vault/hooks/h.md": hook("newer") });
    expect(ws(root, ["status", "--hook", "claude"], { input: "{}" }).status).toBe(0);
    succeeds(root, "publish");
  }
  expect(read(override, SETTINGS)).toBe(read(plain, SETTINGS));
  for (const command of ["admin-one", "newer", "status --hook"]) expect(read(override, SETTINGS)).toContain(command);
  expect(ws(override, ["status"]).stdout).toContain(template);

  writeFiles(template, { [SETTINGS]: settings("admin-one", "admin-two") });
  succeeds(override, "template", "update");
  // What a template brings is someone else's text, so it stays reported until it is accepted.
  expect(wsJson(override, ["publish"]).codes).toEqual(["prompt-root-changed"]);
  succeeds(override, "roots", "accept");
  succeeds(override, "publish");
  for (const command of ["admin-two", "newer", "status --hook"]) expect(read(override, SETTINGS)).toContain(command);
});

test("a template that ships published outputs stays publishable through an update", () => {
  const template = scratch({
    "ws.yaml": CONFIG.replace("claude", "claude, codex"),
    "vault/commands/a.md": note("one\n\ntwo"),
    "vault/commands/gone.md": note("gone"),
    "vault/rules/team.md": note("Team rule."),
  });
  succeeds(template, "publish");
  const root = scratch();
  succeeds(root, "init", "--template", template);
  writeFiles(root, { "vault/commands/a.md": note("mine\n\ntwo"), "vault/rules/zz-own.md": note("Own rule.") });
  succeeds(root, "publish");

  rmSync(join(template, "vault/commands/gone.md"));
  writeFiles(template, {
    "vault/commands/a.md": note("one\n\ntheirs"),
    "vault/rules/team.md": note("New team rule."),
    "vault/rules/zz-added.md": note("Added rule."),
    "AGENTS.md": `Welcome.\n\n${read(template, "AGENTS.md")}`,
  });
  succeeds(template, "roots", "accept");
  succeeds(template, "publish");
  succeeds(root, "template", "update");
  succeeds(root, "roots", "accept");
  expect(read(root, "AGENTS.md")).toMatch(/^Welcome\.\n/);
  succeeds(root, "publish");
  expect(read(root, ".claude/commands/a.md")).toContain("mine\n\ntheirs");
  expect(
    read(root, "AGENTS.md")
      .match(/.* rule\./g)
      ?.sort(),
  ).toEqual(["Added rule.", "New team rule.", "Own rule."]);
  expect(existsSync(join(root, ".claude/commands/gone.md"))).toBe(false);
});
