import { importWorkspace, mirrorWorkspace, type ImportOptions, type MirrorOptions } from "@ws/migrate";
import type { Diagnostic } from "@ws/overrides-render";
import { checkWorkspace, publish, type PublishOptions } from "@ws/publish";
import { loadWorkspace } from "@ws/workspace";
import { expect } from "vitest";
import { scratch, type Files } from "./scratch.js";

export const FIVE = ["claude", "codex", "gemini-cli", "opencode", "copilot"];
export const ALL = [...FIVE, "cursor", "goose", "portable"];
export const FURTHER = ["qwen", "pi", "cline", "kilo", "kimi", "droid", "antigravity", "kiro", "devin"];

/** A note's text from its frontmatter lines and its body. */
export function note(frontmatter: string | string[], body = "Body.\n"): string {
  return `---\n${[frontmatter].flat().join("\n")}\n---\n${body}`;
}

export function repo(targets: string[], files: Files = {}): string {
  return scratch({ "ws.yaml": `targets: [${targets.join(", ")}]\n`, ...files });
}

/** The codes of the errors and warnings. */
export function codes({ diagnostics }: { diagnostics: Diagnostic[] }): string[] {
  return diagnostics.filter(({ severity }) => severity !== "info").map(({ code }) => code);
}

/** The result lacks the findings about prompt roots, which every edit in a test would bring. They stay in `roots`. */
export function tryPublish(root: string, options?: PublishOptions) {
  const result = publish(loadWorkspace(root), options);
  return { ...result, diagnostics: result.diagnostics.filter((found) => !result.roots.diagnostics.includes(found)) };
}

/** Publishes, and fails the test on a refusal. */
export function published(root: string, options?: PublishOptions) {
  const result = tryPublish(root, options);
  expect(result.diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  return result;
}

/** The error codes that `ws check` would give for the notes and the outputs. Most tests' hooks have no scripts. */
export function checked(root: string): string[] {
  const { diagnostics, outputs } = checkWorkspace(loadWorkspace(root));
  return diagnostics.flatMap((found) =>
    found.severity === "error" && !outputs?.faults.includes(found) ? found.code : [],
  );
}

export function imported(root: string, options?: ImportOptions) {
  return importWorkspace(loadWorkspace(root), options);
}

/** Writes the `ws.yaml` of `ws mirror`, for every kind and by default with copies. Fails the test on a refusal. */
export function mirrored(root: string, options?: MirrorOptions) {
  const result = mirrorWorkspace(loadWorkspace(root), {
    share: ["all"],
    links: loadWorkspace(root).config.links ?? false,
    ...options,
  });
  expect(codes(result)).toEqual([]);
  return result;
}
