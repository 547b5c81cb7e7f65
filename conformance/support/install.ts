import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Harness } from "../harnesses/types.js";

const folder = fileURLToPath(new URL("../../.cache/harnesses", import.meta.url));

export function programOf({ program }: Harness): string {
  return join(folder, "node_modules", program);
}

/** Installs the versions that the matrix names, unless they are there already. */
export function install(harnesses: readonly Harness[]): void {
  const dependencies = Object.fromEntries(harnesses.map(({ npmPackage, target }) => [npmPackage, target.version]));
  const manifest = JSON.stringify({ private: true, dependencies }, undefined, 2);
  const stamp = join(folder, "installed.json");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === manifest) return;
  console.error(`Installing the harnesses into ${folder}`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), manifest);
  // Install scripts would run a harness's code outside the isolation.
  execFileSync("npm", ["install", "--prefix", folder, "--ignore-scripts", "--no-audit", "--no-fund"], {
    cwd: folder,
    stdio: "inherit",
  });
  const absent = harnesses.map(programOf).filter((path) => !existsSync(path));
  if (absent.length > 0) throw new Error(`The install did not bring ${absent.join(", ")}.`);
  writeFileSync(stamp, manifest);
}
