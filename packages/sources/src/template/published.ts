import { MANIFEST_FILE } from "@ws/repo";
import type { Template } from "./types.js";

/**
 * The manifest and the whole files that it lists. They are delivered once and then belong to `ws publish`, which would
 * take a later change to them for a person's edit.
 */
export function publishedPaths(template: Template): Set<string> {
  return new Set([MANIFEST_FILE, ...listedFiles(template.files.get(MANIFEST_FILE)?.content)]);
}

function listedFiles(manifest: Buffer | undefined): string[] {
  try {
    return Object.keys((JSON.parse(manifest?.toString().trim() ?? "{}") as { files?: object }).files ?? {});
  } catch {
    // `ws publish` reports a damaged manifest. Here its outputs are ordinary files.
    return [];
  }
}
