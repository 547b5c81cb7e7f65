import { foldPath } from "../files/foreign-paths.js";

export const CONFIG_FILE = "ws.yaml";

/** The record of what a publish wrote. */
export const MANIFEST_FILE = ".ws/published.json";

/** The team's record of the files that agents obey. */
export const BASELINE_FILE = ".ws/prompt-roots.json";

/** The record of the template that a workspace follows. */
export const TEMPLATE_FILE = ".ws/template.json";

/** It marks a folder that `ws pack` has built. */
export const PACKED_MARKER = ".ws-plugin";

/** Whether `path` is state that belongs to one workspace: `.ws/` or `.cc-os/`. */
export function isWorkspaceState(path: string): boolean {
  return /^(\.ws|\.cc-os)(\/|$)/.test(foldPath(path));
}
