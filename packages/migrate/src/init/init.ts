import { existsSync } from "node:fs";
import { join } from "node:path";
import { PromptRootsError, acceptWritten } from "@ws/prompt-roots";
import type { RootsReport } from "@ws/publish";
import { reportRoots, reviewOptions, type HomeOptions } from "@ws/publish/internal";
import {
  CONFIG_FILE,
  TEMPLATE_FILE,
  absoluteOf,
  hasErrors,
  homeFolder,
  homeRefusal,
  isPlainHome,
  makeFolder,
  openDisk,
  rewriteFile,
  type Diagnostic,
} from "@ws/repo";
import { isOverrideWorkspace, readOverrideMetadata } from "@ws/sentinel";
import { configSchemaComment, loadWorkspace, targetsInUse, writeConfigSchema, type Workspace } from "@ws/workspace";
import { inNewWorkspace, markInitialised, type CompleteOptions } from "./complete.js";
import { applyDefaults, planDefaults } from "./defaults.js";

export interface InitOptions extends CompleteOptions, HomeOptions {
  /** Restore the default files that are missing, also in a workspace that has been initialised. */
  force?: boolean;
}

export interface Initialised {
  ok: boolean;
  root: string;
  diagnostics: Diagnostic[];
  state: "initialised" | "already-initialised";
  /** The workspace came from a template, so it gets no defaults. */
  override: boolean;
  targets?: string[];
  /** The harnesses that have files here which no publish wrote. */
  importable?: string[];
  changes: { path: string; action: "added" }[];
  roots?: RootsReport;
}

function asItIs(root: string, override: boolean, diagnostics: Diagnostic[] = []): Initialised {
  return { ok: !hasErrors(diagnostics), root, diagnostics, state: "already-initialised", override, changes: [] };
}

/** Where there is a baseline, init's own files must not raise the alarm. A broken baseline does not fail the init. */
function acceptDefaults(root: string, written: [path: string, text: string][], options: HomeOptions): RootsReport {
  const files = new Map(written.map(([path, text]) => [path, Buffer.from(text)]));
  try {
    return reportRoots(
      files.size > 0 ? { ...acceptWritten(root, files, reviewOptions(loadWorkspace(root), options)) } : {},
    );
  } catch (error) {
    if (!(error instanceof PromptRootsError)) throw error;
    return reportRoots({ problems: [error] });
  }
}

/** All that `ws init` does without a template: it writes a `ws.yaml`, some starter notes and the sentinel. */
export function initWorkspace(root: string, options: InitOptions): Initialised {
  const { force = false } = options;
  if (isPlainHome(root, options.home ?? homeFolder(options.env))) throw homeRefusal();
  // The one place where the sentinel decides what ws does. A fresh clone has a template's record, but no sentinel.
  if (isOverrideWorkspace(root) || existsSync(join(root, TEMPLATE_FILE))) return asItIs(root, true);
  if (!force && readOverrideMetadata(root)) return asItIs(root, false);
  const { targets, importable, ...plan } = planDefaults(root, force);
  if (hasErrors(plan.diagnostics)) return asItIs(root, false, plan.diagnostics);
  const { changes, diagnostics } = inNewWorkspace(root, () => {
    const result = applyDefaults(root, plan);
    markInitialised(root, options);
    return result;
  });
  const written = [...plan.files].filter(([file]) => changes.some(({ path }) => path === file));
  const roots = acceptDefaults(root, written, options);
  const all = [...plan.diagnostics, ...diagnostics, ...roots.diagnostics];
  return {
    ok: true,
    root,
    diagnostics: all,
    state: "initialised",
    override: false,
    targets,
    importable,
    changes,
    roots,
  };
}

/** The same for a person's own workspace: it writes a `ws.yaml` for the harnesses that they use, and makes the vault. */
export function initUserWorkspace(workspace: Workspace): Initialised {
  const { root, config, configured } = workspace;
  if (configured) return asItIs(root, false, workspace.diagnostics);
  const targets = targetsInUse(workspace);
  const disk = openDisk(workspace);
  const comment = "# The harnesses that your own notes are published to. `ws matrix` lists them all.";
  rewriteFile(disk, CONFIG_FILE, `${configSchemaComment(workspace)}${comment}\ntargets: [${targets.join(", ")}]\n`);
  writeConfigSchema(workspace);
  makeFolder(absoluteOf(disk, disk.resolve(config.vault)));
  return { ...asItIs(root, false), state: "initialised", targets, changes: [{ path: CONFIG_FILE, action: "added" }] };
}
