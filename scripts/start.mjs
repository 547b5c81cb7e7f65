// `npm start` publishes a scratch copy of examples/team. `npm start -- ARGS` runs `ws ARGS`.
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, relative } from "node:path";
import { fileURLToPath } from "node:url";

const fromRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const bin = fromRoot("packages/cli/dist/bin.js");

function node(args, options) {
  const { status } = spawnSync(process.execPath, args, { stdio: "inherit", ...options });
  if (status !== 0) process.exit(status ?? 1);
}

function showExample() {
  const scratch = mkdtempSync(join(tmpdir(), "ws-example-"));
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  const [cwd, home] = [join(scratch, "team"), join(scratch, "home")];
  for (const name of ["ws.yaml", "vault"])
    cpSync(fromRoot(`examples/team/${name}`), join(cwd, name), { recursive: true });

  const folders = ["CONFIG", "STATE", "DATA", "CACHE"].map((name) => [`XDG_${name}_HOME`, join(home, name)]);
  const env = { ...process.env, ...Object.fromEntries(folders), HOME: home, USERPROFILE: home };
  const ws = (...args) => {
    console.log(`\n$ ws ${args.join(" ")}`);
    node([bin, ...args], { cwd, env });
  };
  const cat = (path) => console.log(`\n$ cat ${path}\n${readFileSync(join(cwd, path), "utf8").trimEnd()}`);

  const notes = readdirSync(join(cwd, "vault"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => `  ${relative(cwd, join(entry.parentPath, entry.name))}`);
  console.log(`A scratch copy of examples/team:\n${notes.sort().join("\n")}`);
  ws("publish");
  ws("check");
  cat("vault/agents/reviewer.md");
  cat(".claude/agents/reviewer.md");
  cat(".codex/agents/reviewer.toml");
  console.log("\nRun any ws command with: npm start -- --help");
}

node([fromRoot("scripts/setup.mjs"), "cli"]);
const args = process.argv.slice(2);
// npm moves to the package's folder, and says in INIT_CWD where it was called.
if (args.length > 0) node([bin, ...args], { cwd: process.env.INIT_CWD });
else showExample();
