import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import { SENTINEL_PATH } from "@ws/sentinel";
import type { Context } from "../command.js";

const MARKERS = [".ws/template.json", SENTINEL_PATH, "ws.yaml", ".git"];

/** The workspace around the current folder. One that came from a template may have neither `ws.yaml` nor `.git`. */
export function findInitRoot({ cwd, home }: Context): string {
  const start = realpathSync(cwd);
  const realHome = existsSync(home) ? realpathSync(home) : home;
  for (let folder = start; folder !== dirname(folder); folder = dirname(folder)) {
    // A home folder kept in git must not take in every new project below it.
    if (folder === realHome) return start;
    if (MARKERS.some((marker) => existsSync(join(folder, marker)))) return folder;
  }
  return start;
}
