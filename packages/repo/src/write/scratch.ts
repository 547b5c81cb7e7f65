import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";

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
