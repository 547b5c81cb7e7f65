// Installs and builds whatever is out of date, so that a fresh clone needs only Node and npm.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const { packageManager } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));

/** Runs a step and shows its output only if it fails, so that stdout belongs to the command that follows. */
function step(label, command, args, options = {}) {
  process.stderr.write(`${label}\n`);
  const shell = process.platform === "win32" && command === "npx";
  const result = spawnSync(command, args, { cwd: root, encoding: "utf8", shell, ...options });
  if (result.status === 0) return;
  process.stderr.write(result.error ? `${result.error.message}\n` : result.stdout + result.stderr);
  process.exit(1);
}

function newest(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return 0;
  if (!stats.isDirectory()) return path.endsWith(".test.ts") ? 0 : stats.mtimeMs;
  return Math.max(stats.mtimeMs, ...readdirSync(path).map((name) => newest(join(path, name))));
}

const installed = join(root, "node_modules/.ws-installed");
if (newest(installed) < newest(join(root, "pnpm-lock.yaml"))) {
  const flags = ["--frozen-lockfile", "--config.confirmModulesPurge=false"];
  step("Installing dependencies", "npx", ["--yes", packageManager, "install", ...flags]);
  writeFileSync(installed, "");
}

const packages = readdirSync(join(root, "packages")).map((name) => join(root, "packages", name));
const inputs = packages.flatMap((dir) => ["src", "package.json", "tsup.config.ts"].map((name) => join(dir, name)));
const changed = Math.max(...[...inputs, installed, join(root, "tsup.base.ts")].map(newest));
const tsup = join(root, "node_modules/tsup/dist/cli-default.js");
const env = { ...process.env, WS_SKIP_TYPES: "1" };
for (const cwd of packages) {
  if (existsSync(join(cwd, "dist")) && newest(join(cwd, "dist")) >= changed) continue;
  step(`Building ${cwd.slice(root.length)}`, process.execPath, [tsup], { cwd, env });
}
