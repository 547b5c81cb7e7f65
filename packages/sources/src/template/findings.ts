import { finding, withoutCredentials, type Diagnostic } from "@ws/repo";
import type { TemplateChange, TemplateSource } from "./types.js";

export function describeChanges(changes: readonly TemplateChange[], run: "init" | "update" | "dry-run"): Diagnostic[] {
  return changes.flatMap(({ action, path: file, reason, copy }): Diagnostic[] => {
    if (action === "conflict") {
      return [finding("template-conflict", { reason, isDryRun: run === "dry-run", copy }, { file })];
    }
    if (action !== "kept") return [];
    return [finding("template-file-kept", { reason, isInit: run === "init" }, { file })];
  });
}

export function describeCredentials(source: string | undefined): Diagnostic[] {
  if (source === undefined || withoutCredentials(source) === source) return [];
  return [finding("credentials-not-stored")];
}

export function describeTemplate({ source, ref, sha }: TemplateSource & { sha?: string }): string {
  const version = [ref, sha?.replace(/^sha256:/, "").slice(0, 12)].filter(Boolean).join(", ");
  return version ? `${source} (${version})` : source;
}
