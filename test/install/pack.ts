import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { publishedPackages } from "../../test-support/packages.js";
import { checkout, pnpm, run } from "./run.js";

declare module "vitest" {
  interface ProvidedContext {
    packed: { clone: string; tarballs: string; startOutput: string };
  }
}

/** Starts and packs a fresh clone of the last commit, as a newcomer and the release workflow would. */
export default async function pack({ provide }: TestProject): Promise<() => void> {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "ws-install-")));
  const remove = (): void => rmSync(folder, { recursive: true, force: true });
  const [clone, tarballs] = [join(folder, "a clone"), join(folder, "tarballs")];
  try {
    await run(folder, "git", ["clone", "--quiet", checkout, clone]);
    const startOutput = await run(clone, "npm", ["start"]);
    const filters = publishedPackages(clone).map((name) => `--filter=@ws/${name}`);
    await run(clone, "npx", [...pnpm, ...filters, "pack", "--pack-destination", tarballs]);
    provide("packed", { clone, tarballs, startOutput });
  } catch (error) {
    remove();
    throw error;
  }
  return remove;
}
