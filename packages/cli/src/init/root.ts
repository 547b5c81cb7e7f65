import { realpathSync } from "node:fs";
import { findRoot } from "@ws/repo";
import { SENTINEL_PATH } from "@ws/sentinel";
import type { Context } from "../command.js";

const MARKERS = [".ws/template.json", SENTINEL_PATH, "ws.yaml", ".git"];

/** The workspace around the current folder. One that came from a template may have neither `ws.yaml` nor `.git`. */
export function findInitRoot({ cwd, home }: Context): string {
  const start = realpathSync(cwd);
  return findRoot(start, MARKERS, home) ?? start;
}
