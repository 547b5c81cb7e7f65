import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { loadWorkspace } from "@ws/overrides-render/workspace";

const POLL_MS = 200;

/** Polled, because recursive `fs.watch` on Linux loses a file once an editor has saved it by renaming. */
function fingerprint(cwd: string): string {
  try {
    const { root, config } = loadWorkspace(cwd);
    const vault = join(root, config.vault);
    const names = statSync(vault, { throwIfNoEntry: false })
      ? readdirSync(vault, { recursive: true, encoding: "utf8" })
      : [];
    const paths = names.filter((name) => !/^\.|~$/.test(name)).map((name) => join(vault, name));
    const stamps = [join(root, "ws.yaml"), ...paths].map((path) => {
      const stats = statSync(path, { throwIfNoEntry: false });
      return stats?.isDirectory() ? path : `${path} ${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
    });
    return stamps.join("\n");
  } catch (error) {
    // The publish that this change sets off reports the cause.
    return String(error);
  }
}

/** Calls `run` now, and again whenever the vault or `ws.yaml` has changed and come to rest, until Ctrl-C. */
export async function watchVault(cwd: string, run: () => void): Promise<void> {
  let stopped = false;
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => (stopped = true));
  let published = fingerprint(cwd);
  let previous = published;
  run();
  while (!stopped) {
    await sleep(POLL_MS);
    const current = fingerprint(cwd);
    if (!stopped && current !== published && current === previous) {
      published = current;
      run();
    }
    previous = current;
  }
}
