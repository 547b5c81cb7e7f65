// Usage: npm run freeze:formats -- NAME
// Adds NAME.json to each folder in test/fixtures: every file that the built ws, or WS_BIN, stores. Add one when a format
// changes. Never edit or remove one that a release has written, since users have those bytes.
import { cpSync, existsSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ws } from "../../test-support/cli.js";
import { git, homeEnv, writeFiles } from "../../test-support/scratch.js";
import { FIXTURES, FURTHER_FIXTURES, freeze } from "./snapshot.js";

const [name] = process.argv.slice(2);
if (!name) throw new Error("Name the new set, for example after the coming release.");

type Run = (...args: string[]) => void;

function freezeSet(fixtures: string, make: (folder: string, run: Run) => void): void {
  const file = join(fixtures, `${name}.json`);
  if (existsSync(file)) return;
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "ws-formats-")));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  Object.assign(process.env, homeEnv(join(folder, "home")));
  make(folder, (...args) => {
    const { status, stderr } = ws(join(folder, "workspace"), args);
    if (status !== 0) throw new Error(`ws ${args.join(" ")} failed:\n${stderr}`);
  });
  writeFileSync(file, `${JSON.stringify(freeze(folder), null, 2)}\n`);
}

freezeSet(FIXTURES, (folder, run) => {
  const workspace = join(folder, "workspace");
  cpSync(join(import.meta.dirname, "../../examples/team/vault"), join(folder, "template/vault"), { recursive: true });
  writeFiles(folder, {
    "template/guide.txt": "one\n\ntwo\n",
    "template/ws.yaml": `targets: [claude, codex, gemini-cli, opencode, copilot, cursor, goose, portable]
vault: vault
stem: ap
extraKeys: { claude: { agent: [futureKey] } }
roots: { include: [prompts], exclude: [prompts/drafts], unfenced: report }
status:
  hook: true
  disable: [harness-config]
  checks: [{ id: local-env, file: .env }]
`,
    "workspace/.gitignore": "CLAUDE.local.md\n",
    "workspace/AGENTS.md": "Written by hand.\n",
    "workspace/.claude/settings.json": '{\n  "model": "opus"\n}\n',
    "workspace/.codex/config.toml": '# Written by hand.\nmodel = "mine"\n',
    "workspace/prompts/system.md": "Be brief.\n",
  });
  git(workspace, "init");
  run("template", "add", "team", join(folder, "template"));
  run("template", "pin", "team");
  run("init", "--template", "team");
  run("publish");
  writeFiles(workspace, { "CLAUDE.local.md": "Known to the seal alone.\n" });
  run("roots", "accept");
  run("status", "suppress", "adr-system-present");
  run("status", "snooze", "local-env");
  writeFiles(workspace, { ".cc-os/config": "vault_path = ~/notes\nhub = frozen-hub\n" });
});

freezeSet(FURTHER_FIXTURES, (folder, run) => {
  const guard = { type: "command", command: 'sh "${CLAUDE_PLUGIN_ROOT}/scripts/guard.sh"' };
  writeFiles(folder, {
    "kit/.claude-plugin/plugin.json": '{ "name": "kit" }\n',
    "kit/skills/review/SKILL.md": "---\nname: review\ndescription: Reviews.\n---\none\n\ntwo\n",
    "kit/agents/reader.md": "---\nname: reader\ndescription: Reads.\ntools: Read\n---\nRead it.\n",
    "kit/hooks/hooks.json": JSON.stringify({ hooks: { PreToolUse: [{ matcher: "Bash", hooks: [guard] }] } }),
    "kit/scripts/guard.sh": "exit 0\n",
    "workspace/ws.yaml": "targets: [claude, codex, opencode]\n",
    "home/.claude/CLAUDE.md": "Written by hand.\n",
    "home/.claude/settings.json": '{\n  "model": "opus"\n}\n',
    "home/.codex/config.toml": 'model = "mine"\n',
    "home/.config/ws/ws.yaml": "targets: [claude, codex, opencode]\nmirror: [.claude/CLAUDE.md]\n",
    "home/.config/ws/vault/rules/mine.md": "Be brief.\n",
    "home/.config/ws/vault/skills/notes.md": "---\ndescription: Takes notes.\n---\nWrite it down.\n",
    "home/.config/ws/vault/permissions/keys.md": "---\nap-deny: [Read(~/.ssh/**)]\n---\n",
  });
  git(join(folder, "workspace"), "init");
  run("add", "../kit", "--allow-run");
  run("publish");
  run("publish", "--user");
});
