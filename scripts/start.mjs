// `npm start` plays the README's example in a scratch folder. `npm start -- ARGS` runs `ws ARGS`.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { DEMO_FILES } from "./demo-files.mjs";

const fromRoot = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));
const bin = fromRoot("packages/cli/dist/bin.js");

function node(args, options) {
  const { status } = spawnSync(process.execPath, args, { stdio: "inherit", ...options });
  if (status !== 0) process.exit(status ?? 1);
}

function showExample() {
  const scratch = mkdtempSync(join(tmpdir(), "ws-example-"));
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  const [cwd, home] = [join(scratch, "project"), join(scratch, "home")];
  const folders = ["CONFIG", "STATE", "DATA", "CACHE"].map((name) => [`XDG_${name}_HOME`, join(home, name)]);
  const env = { ...process.env, ...Object.fromEntries(folders), HOME: home, USERPROFILE: home };
  const ws = (...args) => {
    console.log(`\n$ ws ${args.join(" ")}`);
    node([bin, ...args], { cwd, env });
  };
  const write = (path, text) => {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  };
  const cat = (path) => console.log(`\n$ cat ${path}\n${readFileSync(join(cwd, path), "utf8").trimEnd()}`);

  console.log("# A scratch repository that is set up for Claude Code alone:");
  for (const [path, text] of Object.entries(DEMO_FILES)) {
    write(path, text);
    console.log(`#   ${path}`);
  }
  ws("loads");

  console.log("\n# Give Codex and Gemini CLI what they lack. The files above stay as they are.");
  ws("mirror");
  ws("publish");

  console.log("\n# A note is written once for every harness. Each override reaches one harness alone.");
  const note = "vault/agents/reviewer.md";
  write(note, readFileSync(fromRoot(`examples/team/${note}`)));
  cat(note);
  ws("publish");
  cat(".claude/agents/reviewer.md");
  cat(".codex/agents/reviewer.toml");
  console.log("\nRun any ws command with: npm start -- --help");
}

node([fromRoot("scripts/setup.mjs"), "cli"]);
const args = process.argv.slice(2);
// npm moves to the package's folder, and says in INIT_CWD where it was called.
if (args.length > 0) node([bin, ...args], { cwd: process.env.INIT_CWD });
else showExample();
