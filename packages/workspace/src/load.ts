import {
  attempt,
  CONFIG_FILE,
  findWorkspaceRoot,
  isPlainHome,
  LIMITS,
  openDisk,
  readText,
  type Diagnostic,
  type Mount,
  type Snapshot,
} from "@ws/repo";
import { defaultConfig, parseConfig, type Config } from "./config/parse.js";

export interface Workspace {
  /** Absolute, with links resolved. */
  root: string;
  /** Whether `ws.yaml` exists. Without it, `config` holds the defaults and no targets. */
  configured: boolean;
  config: Config;
  /** It is the user's home folder, which nobody has made a workspace. Import and publish refuse it. */
  isHome?: boolean;
  /** For a person's own workspace: where its state and the harnesses' folders are. Paths below the root lead there. */
  mounts?: readonly Mount[];
  /** It is a person's own workspace, from `loadUserWorkspace`. */
  isUser?: boolean;
  /** For a person's own workspace: their home folder. */
  home?: string;
  /** Problems in `ws.yaml`. */
  diagnostics: Diagnostic[];
}

/** The workspace with this root, as its `ws.yaml` is now. */
export function readWorkspace(
  place: Pick<Workspace, "root" | "mounts" | "isUser" | "home">,
  snapshot?: Snapshot,
): Workspace {
  const diagnostics: Diagnostic[] = [];
  const text = attempt(diagnostics, CONFIG_FILE, () =>
    readText(openDisk({ ...place, snapshot }), CONFIG_FILE, LIMITS.configBytes),
  );
  if (text !== undefined) return { ...place, configured: true, ...parseConfig(text) };
  return {
    ...place,
    configured: diagnostics.length > 0,
    config: defaultConfig(),
    diagnostics,
    ...(!place.isUser && isPlainHome(place.root) && { isHome: true }),
  };
}

/** Finds the workspace that holds `cwd` and reads its `ws.yaml`. */
export function loadWorkspace(cwd: string): Workspace {
  return readWorkspace({ root: findWorkspaceRoot(cwd) });
}
