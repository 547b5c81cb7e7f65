// Usage: npm run freeze:formats -- NAME
// Adds test/fixtures/formats/NAME.json: every file that the built ws stores. Add one when a format changes. Never
// edit or remove one that a release has written, since users have those bytes.
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ws } from "../../test-support/cli.js";
import { git, homeEnv, writeFiles } from "../../test-support/scratch.js";
import { FIXTURES, freeze } from "./snapshot.js";

const [name] = process.argv.slice(2);
if (!name) throw new Error("Name the new set, for example after the coming release.");

const folder = realpathSync(mkdtempSync(join(tmpdir(), "ws-formats-")));
process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
const workspace = join(folder, "workspace");
Object.assign(process.env, homeEnv(join(folder, "home")));

function run(...args: string[]): void {
  const { status, stderr } = ws(workspace, args);
  if (status !== 0) throw new Error(`ws ${args.join(" ")} failed:\n${stderr}`);
}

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

writeFileSync(join(FIXTURES, `${name}.json`), `${JSON.stringify(freeze(folder), null, 2)}\n`, { flag: "wx" });
