import { join } from "node:path";
import { pack, type PackOptions } from "@ws/pack";
import { loadWorkspace } from "@ws/workspace";
import { expect } from "vitest";
import { readTree, scratch, type Files } from "./scratch.js";
import { FIVE } from "./workspace.js";

export const SIX = [...FIVE, "cursor"];

/** A workspace whose plugin is called kit. `settings` are further lines of `ws.yaml`, where two spaces continue `plugin`. */
export function kit(files: Files, targets = SIX, settings = ""): string {
  const plugin = "plugin:\n  name: kit\n  version: 1.0.0\n  description: A kit.\n";
  return scratch({ "ws.yaml": `targets: [${targets.join(", ")}]\n${plugin}${settings}`, ...files });
}

/** Packs, and fails the test on a refusal. */
export function packed(root: string, options?: PackOptions) {
  const result = pack(loadWorkspace(root), options);
  expect(result.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  const tree = readTree(result.folder);
  return {
    ...result,
    tree,
    json: (path: string) => JSON.parse(tree[path] ?? "null"),
    at: (path: string) => join(result.folder, path),
    /** Each warning's code, with its target if it has one. */
    warnings: result.diagnostics
      .filter(({ severity }) => severity === "warning")
      .map(({ code, target }) => (target ? `${code} ${target}` : code)),
  };
}
