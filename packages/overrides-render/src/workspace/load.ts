import { realpathSync } from "node:fs";
import {
  CONFIG_FILE,
  LIMITS,
  attempt,
  findRoot,
  homeFolder,
  isPlainHome,
  openDisk,
  readText,
  type Diagnostic,
} from "@ws/repo";
import { defaultConfig, parseConfig, type Config } from "./config.js";

export interface Workspace {
  /** Absolute, with links resolved. */
  root: string;
  /** Whether `ws.yaml` exists. Without it, `config` holds the defaults and no targets. */
  configured: boolean;
  config: Config;
  /** It is the user's home folder, which nobody has made a workspace. Import and publish refuse it. */
  isHome?: boolean;
  /** Problems in `ws.yaml`. */
  diagnostics: Diagnostic[];
}

/** The nearest folder with `ws.yaml`, else the root of the git checkout, else `cwd`. The search ends at that root, and below the home folder. */
export function findWorkspaceRoot(cwd: string): string {
  const start = realpathSync(cwd);
  return findRoot(start, [CONFIG_FILE, ".git"], homeFolder()) ?? start;
}

/** Finds the workspace that holds `cwd` and reads its `ws.yaml`. */
export function loadWorkspace(cwd: string): Workspace {
  const root = findWorkspaceRoot(cwd);
  const diagnostics: Diagnostic[] = [];
  const text = attempt(diagnostics, CONFIG_FILE, () => readText(openDisk(root), CONFIG_FILE, LIMITS.configBytes));
  if (text === undefined)
    return {
      root,
      configured: diagnostics.length > 0,
      config: defaultConfig(),
      diagnostics,
      ...(isPlainHome(root) && { isHome: true }),
    };
  return { root, configured: true, ...parseConfig(text) };
}
