import { existsSync, realpathSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Diagnostic } from "../diagnostics.js";
import { attempt } from "../errors.js";
import { LIMITS } from "../limits.js";
import { CONFIG_FILE, defaultConfig, parseConfig, type Config } from "./config.js";
import { openDisk, readText } from "./disk.js";

export interface Workspace {
  /** Absolute, with links resolved. */
  root: string;
  /** Whether `ws.yaml` exists. Without it, `config` holds the defaults and no targets. */
  configured: boolean;
  config: Config;
  /** Problems in `ws.yaml`. */
  diagnostics: Diagnostic[];
}

/** The nearest folder with `ws.yaml`, else the root of the git checkout, else `cwd`. The search ends at that root. */
export function findWorkspaceRoot(cwd: string): string {
  const start = realpathSync(cwd);
  for (let folder = start; ; folder = dirname(folder)) {
    if (existsSync(join(folder, CONFIG_FILE)) || existsSync(join(folder, ".git"))) return folder;
    if (folder === dirname(folder)) return start;
  }
}

/** Finds the workspace that holds `cwd` and reads its `ws.yaml`. */
export function loadWorkspace(cwd: string): Workspace {
  const root = findWorkspaceRoot(cwd);
  const diagnostics: Diagnostic[] = [];
  const text = attempt(diagnostics, CONFIG_FILE, () => readText(openDisk(root), CONFIG_FILE, LIMITS.configBytes));
  if (text === undefined) return { root, configured: diagnostics.length > 0, config: defaultConfig(), diagnostics };
  return { root, configured: true, ...parseConfig(text) };
}
