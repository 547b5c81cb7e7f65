import { existsSync } from "node:fs";
import { basename, isAbsolute, resolve, sep } from "node:path";
import { isLocal, isRemote } from "@ws/fetch";
import { inNewWorkspace, type CompleteOptions } from "@ws/migrate/internal";
import { RenderError, finding, realPathSoFar, relativePath, runGit, withoutCredentials } from "@ws/repo";
import { readOverrideMetadata, writeSentinel } from "@ws/sentinel";
import { applySteps, describeStep } from "./apply.js";
import { completeInit, templateFields } from "./complete.js";
import { describeChanges, describeCredentials } from "./findings.js";
import { planSeed, planUpdate, trackedFiles, type Step } from "./plan.js";
import { readRecord, writeRecord, type AppliedTemplate, type TemplateRecord } from "./record.js";
import { checkLinks } from "./safety.js";
import { loadTemplate, resolveSource, shareable } from "./source.js";
import type { FetchOptions, TemplateChange, TemplateResult, TemplateSource } from "./types.js";

/** How a workspace is seeded. */
export interface InitOptions extends FetchOptions, CompleteOptions {
  /** Replace existing files that differ, after a backup. Default: keep them. */
  force?: boolean;
}

/** How a workspace is updated. */
export interface UpdateOptions extends FetchOptions, CompleteOptions {
  /** Fetch and plan, but write nothing. */
  dryRun?: boolean;
  /** Use this source from now on: the template moved, or its URL needs credentials. */
  source?: string;
  /** Follow this branch, tag or commit from now on. */
  ref?: string;
}

/** The template that `.ws/template.json` names, with a local source made absolute. Null when there is no record. */
export function readAppliedTemplate(workspace: string): AppliedTemplate | null {
  const record = readRecord(workspace);
  return record ? { ...resolveSource(record, realPathSoFar(resolve(workspace))), sha: record.sha } : null;
}

/** Delivers a template, records it as the base for updates, and writes the sentinel last. Safe to run again. */
export async function initFromTemplate(
  workspace: string,
  template: TemplateSource,
  options: InitOptions,
): Promise<TemplateResult> {
  const root = realPathSoFar(resolve(workspace));
  const from = resolveFor(root, template, options.cwd);
  // Throws for a record that is damaged or newer, which must not be overwritten.
  readRecord(root);
  const loaded = await loadTemplate(from, options);
  checkLinks(root, loaded, []);
  return inNewWorkspace(root, () => {
    const changes = applySteps(root, planSeed(root, loaded, options.force ?? false), options.now ?? new Date());
    writeRecord(root, { ...portable(root, from), sha: loaded.sha }, trackedFiles(loaded));
    completeInit(root, options);
    const diagnostics = [...describeChanges(changes, "init"), ...describeCredentials(from.source)];
    return { ...shareable(from), sha: loaded.sha, changes: [...changes, ...loaded.skipped], diagnostics };
  });
}

/** Brings in what the template changed since it was last applied, and keeps the person's edits. */
export async function updateFromTemplate(workspace: string, options: UpdateOptions): Promise<TemplateResult> {
  const root = realPathSoFar(resolve(workspace));
  const record = requireRecord(root);
  const source = options.source ?? (await findSource(root, record, options));
  const from = resolveFor(root, { source, ref: options.ref ?? record.ref }, options.cwd);
  const loaded = await loadTemplate(from, options);
  const result = { ...shareable(from), sha: loaded.sha };
  const plan = (): Step[] => {
    const { files } = requireRecord(root);
    checkLinks(root, loaded, files.keys());
    return planUpdate(root, loaded, files);
  };
  const conclude = (changes: TemplateChange[]): TemplateResult => ({
    ...result,
    changes,
    diagnostics: [
      ...describeChanges(changes, options.dryRun ? "dry-run" : "update"),
      ...describeCredentials(options.source),
    ],
  });
  if (options.dryRun) return conclude(plan().map(describeStep));

  checkLinks(root, loaded, []);
  return inNewWorkspace(root, () => {
    const changes = applySteps(root, plan(), options.now ?? new Date());
    const recorded = options.source === undefined ? record.source : portable(root, from).source;
    writeRecord(root, { ...result, source: withoutCredentials(recorded) }, trackedFiles(loaded));
    if (!readOverrideMetadata(root)) completeInit(root, options);
    writeSentinel(root, templateFields(root, result));
    return conclude(changes);
  });
}

function requireRecord(root: string): TemplateRecord {
  const record = readRecord(root);
  if (record) return record;
  throw new RenderError(finding("template-record-missing", { root }));
}

/** A local source is recorded as a relative path, which no longer fits once the workspace is moved or cloned. */
async function findSource(root: string, { source }: TemplateRecord, options: FetchOptions): Promise<string> {
  if (isRemote(source)) return source;
  const expected = resolve(root, source);
  if (existsSync(expected)) return expected;
  const origin = await runGit(["-C", root, "remote", "get-url", "origin"], options).then(String, () => "");
  const candidates = [
    isAbsolute(origin) ? resolve(origin.trim().replace(/[/\\]\.git$/, ""), source) : undefined,
    readOverrideMetadata(root)?.template_source,
  ];
  const fits = (path?: string): boolean => !!path && basename(path) === basename(expected) && existsSync(path);
  return candidates.find(fits) ?? expected;
}

function resolveFor(root: string, template: TemplateSource, cwd: string | undefined): TemplateSource {
  const from = resolveSource(template, cwd);
  if (isLocal(from.source) && !from.ref && `${root}${sep}`.startsWith(`${realPathSoFar(resolve(from.source))}${sep}`)) {
    throw new RenderError(finding("template-invalid.holds-workspace", { source: from.source }));
  }
  return from;
}

/** For a committed file: no credentials and no absolute path. */
function portable(root: string, from: TemplateSource): TemplateSource {
  if (!isLocal(from.source)) return shareable(from);
  const path = relativePath(root, from.source);
  return { ...from, source: path.startsWith("../") || isAbsolute(path) ? path : `./${path}` };
}
