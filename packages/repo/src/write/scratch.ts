import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { plainLinkReader } from "../files/plain-links.js";
import { orNothing } from "../findings/errors.js";

/** Runs `work` in a new private folder that holds `files`, and removes that folder afterwards. */
export function inScratchFolder<T>(
  files: Iterable<[path: string, file: { bytes: Buffer; executable: boolean }]>,
  work: (root: string) => T,
): T {
  const root = realpathSync(mkdtempSync(join(process.getBuiltinModule("node:os").tmpdir(), "ws-source-")));
  try {
    for (const [path, { bytes, executable }] of files) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), bytes, { mode: executable ? 0o755 : 0o644 });
    }
    return work(root);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

/** Whether a symbolic link can be made here, and git would check one out as such in the repository at `root`. */
export function canMakeLinks(root: string): boolean {
  function tryOne(folder: string): boolean {
    symlinkSync("a", join(folder, "b"));
    return true;
  }
  return (
    !plainLinkReader(root) && (process.platform !== "win32" || orNothing(() => inScratchFolder([], tryOne)) === true)
  );
}
