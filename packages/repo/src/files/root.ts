import { realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { finding } from "../findings/diagnostics.js";
import { RenderError } from "../findings/errors.js";
import { CONFIG_FILE } from "../state/names.js";
import { relativePath } from "./paths.js";
import { realPathOrNothing, statOrNothing } from "./probe.js";

/** The user's home folder as `env` names it, else the account's. */
export function homeFolder(env: Readonly<Record<string, string | undefined>> = process.env): string {
  return env[process.platform === "win32" ? "USERPROFILE" : "HOME"] || process.getBuiltinModule("node:os").homedir();
}

/** The nearest folder, from `start` upwards, that holds one of `markers`. */
export function findRoot(start: string, markers: readonly string[], home?: string): string | undefined {
  const homes = home === undefined ? [] : [home, realPathOrNothing(home)];
  for (let folder = start; ; folder = dirname(folder)) {
    // A home folder that is kept in git must not take in every new project below it.
    const isHome = homes.includes(folder);
    if (isHome && folder !== start) return undefined;
    if (markers.some((marker) => statOrNothing(join(folder, marker)))) return folder;
    if (isHome || folder === dirname(folder)) return undefined;
  }
}

/** Whether `folder` is the home folder, and nobody has made it a workspace. */
export function isPlainHome(folder: string, home: string = homeFolder()): boolean {
  const real = realPathOrNothing(folder);
  return (
    real !== undefined &&
    real === realPathOrNothing(home) &&
    ![CONFIG_FILE, ".ws"].some((name) => statOrNothing(join(real, name)))
  );
}

export function homeRefusal(): RenderError {
  return new RenderError(finding("home-folder"));
}

/** The way from the top of its git checkout down to `folder`. Empty at the top, and outside a checkout. */
export function folderInRepository(folder: string): string {
  const top = findRoot(folder, [".git"], homeFolder());
  return top === undefined ? "" : relativePath(top, folder);
}

/** The nearest folder with `ws.yaml`, else the root of the git checkout, else `cwd`. The search ends at that root, and below the home folder. */
export function findWorkspaceRoot(cwd: string): string {
  const start = realpathSync(cwd);
  return findRoot(start, [CONFIG_FILE, ".git"], homeFolder()) ?? start;
}
