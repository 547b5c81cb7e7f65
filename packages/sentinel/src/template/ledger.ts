import type { Template } from "./types.js";

/** Tells `ws publish` that the outputs a template ships are its own. No other state is delivered. */
export const LEDGER_PATH = ".ws/published.json";

/**
 * The ledger and the whole files that it lists. They are delivered once and then belong to `ws publish`, which would
 * take a later change to them for a person's edit.
 */
export function publishedPaths(template: Template): Set<string> {
  return new Set([LEDGER_PATH, ...listedFiles(template.files.get(LEDGER_PATH)?.content)]);
}

function listedFiles(ledger: Buffer | undefined): string[] {
  try {
    return Object.keys((JSON.parse(ledger?.toString().trim() ?? "{}") as { files?: object }).files ?? {});
  } catch {
    // `ws publish` reports a damaged ledger. Here its outputs are ordinary files.
    return [];
  }
}
