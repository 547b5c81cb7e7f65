import { mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { loadUserWorkspace, loadWorkspace } from "@ws/workspace";
import { expect, it, onTestFinished, vi } from "vitest";
import { read, scratch, writeFiles } from "../../../../test-support/scratch.js";
import { note, repo } from "../../../../test-support/workspace.js";
import { publish, watchWorkspace } from "../index.js";

const agent = (body) => note("description: d", `${body}\n`);
const until = (check) => vi.waitFor(check, { timeout: 20_000, interval: 25 });
const holds = (root, path, text) => until(() => expect(read(root, path)).toContain(text));

/** Publishes on every change. `rest` waits until the watcher has stopped looking, so that only an event can wake it. */
function watching(load) {
  const counts = { looks: 0, runs: 0, notes: 0 };
  const stop = new AbortController();
  const counted = () => {
    counts.looks++;
    return load();
  };
  const run = () => {
    counts.runs++;
    counts.notes = publish(load()).noteCount;
  };
  const done = watchWorkspace(counted, run, stop.signal);
  onTestFinished(() => {
    stop.abort();
    return done;
  });
  const rest = () =>
    until(async () => {
      const { looks } = counts;
      await sleep(400);
      expect(counts.looks).toBe(looks);
    });
  return { counts, rest };
}

function saveByRename(root, path, text) {
  writeFiles(root, { [`${path}~`]: text });
  renameSync(join(root, `${path}~`), join(root, path));
}

it("follows saves by renaming, links, a vault that is made anew and ws.yaml", async () => {
  const root = repo(["claude"], { "vault/agents/a.md": agent("One."), "docs/deep/b.md": agent("Linked.") });
  symlinkSync("../../docs/deep/b.md", join(root, "vault/agents/b.md"));
  const { rest } = watching(() => loadWorkspace(root));
  for (const text of ["Two.", "Three."]) {
    await rest();
    saveByRename(root, "docs/deep/b.md", agent(text));
    await holds(root, ".claude/agents/b.md", text);
  }
  rmSync(join(root, "vault"), { recursive: true });
  writeFiles(root, { "vault/agents/a.md": agent("Anew.") });
  await holds(root, ".claude/agents/a.md", "Anew.");
  await rest();
  writeFiles(root, { "vault/agents/a.md": agent("In place.") });
  await holds(root, ".claude/agents/a.md", "In place.");
  await rest();
  saveByRename(root, "ws.yaml", "targets: [claude, opencode]\n");
  await holds(root, ".opencode/agents/a.md", "In place.");
});

it("finds a new file that a mirrored glob names, and comes to rest after its own writes", async () => {
  const root = repo(["claude"], {
    "ws.yaml": 'targets: [claude, codex]\nmirror: ["**/AGENTS.md"]\n',
    "vault/rules/a.md": "A rule, which goes into a file that the glob names.\n",
  });
  const { counts, rest } = watching(() => loadWorkspace(root));
  await rest();
  expect(read(root, "AGENTS.md")).toContain("A rule");
  const { runs, notes } = counts;
  expect(runs).toBeLessThanOrEqual(2);
  mkdirSync(join(root, "packages/api"), { recursive: true });
  await rest();
  writeFiles(root, { "packages/api/index.ts": "" });
  await rest();
  expect(counts.runs).toBe(runs);
  writeFiles(root, { "packages/api/AGENTS.md": "Use tabs.\n" });
  await until(() => expect(counts.notes).toBe(notes + 1));
});

it("follows a person's own vault behind a link, and a mirrored folder that does not exist yet", async () => {
  const home = scratch({
    "config/ws/ws.yaml": "targets: [claude, codex]\nmirror: [.claude/agents/my-*.md]\n",
    "dotfiles/vault/commands/a.md": agent("One."),
  });
  symlinkSync(join(home, "dotfiles/vault"), join(home, "config/ws/vault"));
  const env = { XDG_CONFIG_HOME: join(home, "config"), XDG_STATE_HOME: join(home, "state") };
  const { rest } = watching(() => loadUserWorkspace({ env, home }));
  await rest();
  saveByRename(home, "dotfiles/vault/commands/a.md", agent("Two."));
  await holds(home, ".claude/commands/a.md", "Two.");
  await rest();
  writeFiles(home, { ".claude/agents/my-b.md": note(["name: my-b", "description: d"], "Mine.\n") });
  await holds(home, ".codex/agents/my-b.toml", "Mine.");
});
