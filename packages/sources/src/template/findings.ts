import { diagnostic, withoutCredentials, type Diagnostic } from "@ws/repo";
import type { TemplateChange, TemplateSource } from "./types.js";

export function describeChanges(changes: readonly TemplateChange[], run: "init" | "update" | "dry-run"): Diagnostic[] {
  return changes.flatMap(({ action, path: file, reason, copy }): Diagnostic[] => {
    if (action === "conflict") {
      const message = `Left as it is: ${reason}. The template's version ${run === "dry-run" ? "would go to" : "is in"} ${copy}; copy over what you want.`;
      return [diagnostic("warning", "template-conflict", message, { file })];
    }
    if (action !== "kept") return [];
    const fix = run === "init" ? " With --force, a file that differs is replaced after a backup." : "";
    return [diagnostic("warning", "template-file-kept", `Left as it is: ${reason}.${fix}`, { file })];
  });
}

export function describeCredentials(source: string | undefined): Diagnostic[] {
  if (source === undefined || withoutCredentials(source) === source) return [];
  const message =
    "The URL's credentials are not stored. Set up a git credential helper, or give the full URL again to `ws init --template` and `ws template update --template`.";
  return [diagnostic("info", "credentials-not-stored", message)];
}

export function describeTemplate({ source, ref, sha }: TemplateSource & { sha?: string }): string {
  const version = [ref, sha?.replace(/^sha256:/, "").slice(0, 12)].filter(Boolean).join(", ");
  return version ? `${source} (${version})` : source;
}
