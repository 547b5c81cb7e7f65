// Installs and builds whatever is out of date, so that a fresh clone needs only Node and npm.
// Usage: node scripts/setup.mjs [--no-build | folder in packages/ ...]. The default is to build every package.
import { spawnSync } from "node:child_process";
import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const readManifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

// Where an outer npm installs to, and which packages an outer pnpm works on, must not reach the install below.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^npm_config_(?:global|prefix|location|filter|recursive)$/i.test(name),
);
const env = { ...Object.fromEntries(inherited), WS_SKIP_TYPES: "1", WS_IN_SETUP: "1" };

/** Runs a step and shows its output only if it fails, so that stdout belongs to the command that follows. */
function step(label, command, args, cwd = root) {
  process.stderr.write(`${label}\n`);
  const shell = process.platform === "win32" && command === "npx";
  const result = spawnSync(command, args, { cwd, env, encoding: "utf8", shell });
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
  const flags = ["--frozen-lockfile", "--prod=false", "--config.confirmModulesPurge=false"];
  step("Installing dependencies", "npx", ["--yes", readManifest(root).packageManager, "install", ...flags]);
  writeFileSync(installed, "");
}
if (process.argv.includes("--no-build")) process.exit(0);

// Siblings are bundled, so a change to any package outdates them all.
const packages = readdirSync(join(root, "packages")).filter((name) => !name.startsWith("."));
const inputs = packages.flatMap((name) =>
  ["src", "build", "package.json", "tsup.config.ts"].map((input) => join(root, "packages", name, input)),
);
const changed = Math.max(...[...inputs, installed, join(root, "tsup.base.ts")].map(newest));
const tsup = join(root, "node_modules/tsup/dist/cli-default.js");
for (const name of process.argv.length > 2 ? process.argv.slice(2) : packages) {
  const folder = join(root, "packages", name);
  const { main, bin, private: isBundledOnly } = readManifest(folder);
  if (isBundledOnly) continue;
  // The entry file is the evidence, since a failed build leaves a fresh but empty `dist`.
  if (newest(join(folder, main ?? bin.ws)) < changed) step(`Building ${name}`, process.execPath, [tsup], folder);
}
