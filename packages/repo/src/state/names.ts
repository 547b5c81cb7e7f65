import { foldPath } from "../files/foreign-paths.js";

/** The record of what a publish wrote. */
export const MANIFEST_FILE = ".ws/published.json";

/** It marks a folder that `ws pack` has built. */
export const PACKED_MARKER = ".ws-plugin";

/** Whether `path` is state that belongs to one workspace: `.ws/` or `.cc-os/`. */
export function isWorkspaceState(path: string): boolean {
  return /^(\.ws|\.cc-os)(\/|$)/.test(foldPath(path));
}
export const TEMPLATE_FILE = ".ws/template.json";
