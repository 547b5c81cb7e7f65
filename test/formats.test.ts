// Every release must open what earlier ones stored. formats/freeze.ts shows how each set was made.
import { appendFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { parseNote } from "@ws/overrides-render";
import { isOverrideWorkspace, readOverrideMetadata } from "@ws/sentinel";
import { SavedTemplates, readAppliedTemplate } from "@ws/sources/template";
import { builtInChecks, createContext, formatHookOutput, runChecks, warn } from "@ws/status-checks";
import { loadWorkspace } from "@ws/workspace";
import { describe, expect, test } from "vitest";
import { wsJson } from "../test-support/cli.js";
import { git, homeEnv, read, readTree, scratch, writeFiles } from "../test-support/scratch.js";
import { FIXTURES, FURTHER_FIXTURES, thaw, type Snapshot } from "./formats/snapshot.js";

describe.each(readdirSync(FIXTURES))("the files in %s", (name) => {
  const snapshot: Snapshot = JSON.parse(read(FIXTURES, name));

  function open() {
    const folder = scratch();
    thaw(snapshot, folder);
    const [root, home] = [join(folder, "workspace"), join(folder, "home")];
    git(root, "init");
    const env = homeEnv(home);
    return { folder, root, home, env, ws: (...args: string[]) => wsJson(root, args, { env }) };
  }

  test("notes keep their meaning", () => {
    const vault = join(open().root, "vault");
    const note = (path: string) => parseNote(read(vault, path), { path });
    const expected = {
      "agents/reviewer.md": { kind: "agent", overrides: { claude: { permissionMode: "plan" } } },
      "commands/explain.md": { kind: "command", body: expect.stringContaining("$ARGUMENTS") },
      "hooks/check-whitespace.md": {
        kind: "hook",
        fields: { event: "PostToolUse", matcher: "Edit|Write", timeout: 10 },
      },
      "mcp/tracker.md": { kind: "mcp", fields: { headers: { Authorization: "Bearer ${TRACKER_TOKEN}" } } },
      "rules/migrations.md": { kind: "rule", fields: { paths: ["db/migrations/**"] } },
      "skills/release-notes/SKILL.md": { kind: "skill", name: "release-notes" },
    };
    for (const [path, fields] of Object.entries(expected))
      expect(note(path), path).toMatchObject({ ok: true, diagnostics: [], note: fields });
  });

  test("ws.yaml gives every setting", () => {
    expect(loadWorkspace(open().root)).toMatchObject({
      diagnostics: [],
      config: {
        targets: ["claude", "codex", "gemini-cli", "opencode", "copilot", "cursor", "goose", "portable"],
        extraKeys: { claude: { agent: ["futureKey"] } },
        roots: { include: ["prompts"], exclude: ["prompts/drafts"], unfenced: "report" },
        status: { hook: true, disable: ["harness-config"], checks: [{ id: "local-env", file: ".env" }] },
      },
    });
  });

  // A later release may render differently, so the test is that it knows what is its own.
  test("published.json lets ws republish without --force", () => {
    const { ws } = open();
    expect(ws("publish").status).toBe(0);
    expect(ws("check", "--strict-prompt-roots").status).toBe(0);
  });

  test("published.json names every output, and nothing of the user's", () => {
    const { root, ws } = open();
    rmSync(join(root, "vault"), { recursive: true });
    mkdirSync(join(root, "vault"));
    writeFiles(root, { "ws.yaml": read(root, "ws.yaml").replace("hook: true", "hook: false") });
    expect(ws("publish").status).toBe(0);
    const others = /^(?:\.ws\/|\.cc-os\/|prompts\/)|(?:\.gitignore|init-complete|\.local\.md|ws\.yaml|guide\.txt)$/;
    expect(Object.fromEntries(Object.entries(readTree(root)).filter(([path]) => !others.test(path)))).toEqual({
      "AGENTS.md": "Written by hand.\n",
      ".claude/settings.json": '{\n  "model": "opus"\n}\n',
      ".codex/config.toml": '# Written by hand.\nmodel = "mine"\n',
    });
  });

  test("prompt-roots.json serves a teammate who has no seal", () => {
    const { root, home, ws } = open();
    rmSync(home, { recursive: true });
    rmSync(join(root, "CLAUDE.local.md"));
    expect(ws("roots", "diff")).toMatchObject({ baseline: "repository", diffs: [], diagnostics: [] });
    appendFileSync(join(root, "prompts/system.md"), "Changed.\n");
    expect(ws("roots", "diff").diffs).toMatchObject([{ path: "prompts/system.md" }]);
  });

  test("the seal reports a change, and restores content that git never had", () => {
    const { root, ws } = open();
    expect(ws("roots", "diff")).toMatchObject({ baseline: "seal", diffs: [], diagnostics: [] });
    writeFiles(root, { "CLAUDE.local.md": "Changed.\n" });
    expect(ws("roots", "diff").diffs).toMatchObject([{ path: "CLAUDE.local.md" }]);
    expect(ws("roots", "restore", "CLAUDE.local.md").status).toBe(0);
    expect(read(root, "CLAUDE.local.md")).toBe("Known to the seal alone.\n");
  });

  test("template.json and its base allow a three-way merge", () => {
    const { folder, root, ws } = open();
    writeFiles(folder, { "workspace/guide.txt": "ONE\n\ntwo\n", "template/guide.txt": "one\n\nTWO\n" });
    expect(ws("template", "update")).toMatchObject({ status: 0, changes: [{ path: "guide.txt", action: "merged" }] });
    expect(read(root, "guide.txt")).toBe("ONE\n\nTWO\n");
  });

  test("the sentinel says how the workspace began", () => {
    const { root } = open();
    expect(isOverrideWorkspace(root)).toBe(true);
    expect(readOverrideMetadata(root)).toMatchObject({
      completed_at: expect.stringMatching(/^\d{4}-.*Z$/),
      ws_version: expect.stringMatching(/^\d+\.\d+\.\d+/),
      template_source: expect.stringMatching(/template$/),
      template_sha: readAppliedTemplate(root)!.sha,
    });
  });

  test(".cc-os keeps the suppression, the day's snooze and the config", async () => {
    const { root, home, env } = open();
    mkdirSync(join(home, "notes"));
    const checks = [...builtInChecks, { id: "local-env", check: () => warn("No .env.") }];
    const shownOn = async (day: string) => {
      const context = createContext({ cwd: root, env, home, now: new Date(`${day}T12:00`) });
      return formatHookOutput(await runChecks(checks, context, { harness: "claude" }), "claude");
    };
    const sameDay = await shownOn(snapshot.day);
    expect(sameDay).toContain("frozen-hub");
    expect(sameDay).not.toContain("No .env.");
    const later = await shownOn("2100-01-01");
    expect(later).toContain("No .env.");
    expect(later).not.toMatch(/decision|ADR/);
  });

  test("options.json and state.json keep saved templates and recent workspaces", () => {
    const { folder, root, home, env } = open();
    const saved = new SavedTemplates({ env, home });
    expect(saved.list()).toEqual([{ name: "team", source: join(folder, "template"), pinned: true }]);
    expect(saved.recentWorkspaces()).toEqual([root]);
  });
});

describe.each(readdirSync(FURTHER_FIXTURES))("the source and the personal workspace in %s", (name) => {
  function open() {
    const folder = scratch();
    thaw(JSON.parse(read(FURTHER_FIXTURES, name)), folder);
    const [root, home] = [join(folder, "workspace"), join(folder, "home")];
    git(root, "init");
    return { folder, root, home, ws: (...args: string[]) => wsJson(root, args, { env: homeEnv(home) }) };
  }

  test("the lock knows what was delivered and allowed", () => {
    const { root, ws } = open();
    const before = readTree(join(root, "vault"));
    expect([ws("outdated").status, ws("update").codes, ws("publish").status]).toEqual([0, [], 0]);
    expect(readTree(join(root, "vault"))).toEqual(before);
    expect(ws("check", "--strict-prompt-roots").codes).not.toContain("source-changed");
  });

  test("its base allows a three-way merge", () => {
    const { folder, root, ws } = open();
    const [ours, theirs] = ["workspace/vault/sources/kit/skills/review/SKILL.md", "kit/skills/review/SKILL.md"];
    writeFiles(folder, {
      [ours]: read(folder, ours).replace("one", "ONE"),
      [theirs]: read(folder, theirs).replace("two", "TWO"),
    });
    expect(ws("update").status).toBe(0);
    expect(read(root, "vault/sources/kit/skills/review/SKILL.md")).toContain("ONE\n\nTWO\n");
  });

  test("the personal record lets ws republish without --force, and names nothing of the person's", () => {
    const { home, ws } = open();
    expect(ws("roots", "diff", "--user")).toMatchObject({ baseline: "seal", diffs: [] });
    expect([ws("publish", "--user").status, ws("check", "--user").status]).toEqual([0, 0]);
    expect(ws("eject", "--user", "--remove-outputs").status).toBe(0);
    const isHarnessFile = ([path]: [string, string]) => /^\.(?:claude|codex|config\/opencode)\//.test(path);
    expect(Object.fromEntries(Object.entries(readTree(home)).filter(isHarnessFile))).toEqual({
      ".claude/CLAUDE.md": "Written by hand.\n",
      ".claude/settings.json": '{\n  "model": "opus"\n}\n',
      ".codex/config.toml": 'model = "mine"\n',
    });
  });
});
