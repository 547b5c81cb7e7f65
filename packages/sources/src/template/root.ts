import { realpathSync } from "node:fs";
import { CONFIG_FILE, TEMPLATE_FILE, findRoot } from "@ws/repo";
import { SENTINEL_PATH } from "@ws/sentinel";

const MARKERS = [TEMPLATE_FILE, SENTINEL_PATH, CONFIG_FILE, ".git"];

/** The workspace around the current folder. One that came from a template may have neither `ws.yaml` nor `.git`. */
export function findInitRoot({ cwd, home }: { cwd: string; home: string }): string {
  const start = realpathSync(cwd);
  return findRoot(start, MARKERS, home) ?? start;
}
