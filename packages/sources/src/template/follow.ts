import { existsSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import { RenderError, finding, homeRefusal, isPlainHome, withoutCredentials, type Diagnostic } from "@ws/repo";
import { SENTINEL_PATH } from "@ws/sentinel";
import { completeInit } from "./complete.js";
import { describeTemplate } from "./findings.js";
import { initFromTemplate, readAppliedTemplate, type InitOptions } from "./operations.js";
import type { AppliedTemplate } from "./record.js";
import type { TemplateChange, TemplateSource } from "./types.js";

export interface Followed {
  state: "initialised" | "already-initialised";
  template: AppliedTemplate;
  changes: TemplateChange[];
  diagnostics: Diagnostic[];
}

function isApplied(applied: AppliedTemplate, from: TemplateSource): boolean {
  // A local source is recorded relative to the workspace, and may lead nowhere from a clone.
  const isMoved = isAbsolute(applied.source) && !existsSync(applied.source);
  const isSame = isMoved
    ? basename(applied.source) === basename(from.source)
    : applied.source === withoutCredentials(from.source);
  return isSame && applied.ref === from.ref;
}

/** All that `ws init` does where a template is named, or has been applied. Undefined where neither is so. */
export async function followTemplate(
  root: string,
  from: TemplateSource | undefined,
  options: InitOptions & { home: string },
): Promise<Followed | undefined> {
  if (isPlainHome(root, options.home)) throw homeRefusal();
  const applied = readAppliedTemplate(root);
  if (from && (!applied || options.force)) {
    const { changes, diagnostics, ...template } = await initFromTemplate(root, from, options);
    return { state: "initialised", template, changes, diagnostics };
  }
  if (!applied) return undefined;
  if (from && !isApplied(applied, from))
    throw new RenderError(finding("template-differs", { template: describeTemplate(applied) }));
  // A fresh clone has the template's record, but no sentinel.
  if (!existsSync(join(root, SENTINEL_PATH))) completeInit(root, options);
  return { state: "already-initialised", template: applied, changes: [], diagnostics: [] };
}
