import { rmSync } from "node:fs";
import { join } from "node:path";
import { clearAbandonedWrites } from "@ws/appdata";
import { DEPENDENCY_FOLDERS } from "../files/litter.js";
import { walkFolders } from "../files/walk.js";
import { errorCode, orNothing } from "../findings/errors.js";
import { BACKUPS } from "./backups.js";

/** The sentinel is written without appdata, through a file named after the writing process. */
const SENTINEL_DRAFT = /^init-complete\.(\d+)-[a-z0-9]+\.tmp$/;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/**
 * Removes the temporary files of runs that were killed. They are looked for where settings and state live, at the top
 * and in its hidden folders; with `everywhere`, in all of the project's own folders.
 */
export function clearLeftovers(root: string, everywhere: boolean): void {
  const enters = (path: string, name: string): boolean =>
    !DEPENDENCY_FOLDERS.includes(name) && path !== BACKUPS && (everywhere || (path === name && name.startsWith(".")));
  for (const { folder, entries } of walkFolders(root, ".", enters)) {
    const names = entries.map(({ name }) => name);
    clearAbandonedWrites(join(root, folder), names);
    for (const name of names) {
      const writer = SENTINEL_DRAFT.exec(name)?.[1];
      if (writer && !isRunning(Number(writer))) orNothing(() => rmSync(join(root, folder, name)));
    }
  }
}
