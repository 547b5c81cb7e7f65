// Written by `npm run docs` from definition.ts. Edit that file.
import type { PluginConfig } from "./plugin-config.js";

/** `ws.yaml`, with defaults filled in. */
export interface Config {
  /** The coding agents that ws writes files for. `ws matrix` lists them. */
  targets: string[];
  /** The folder that holds your notes. */
  vault: string;
  /** The prefix of ws's own keys in a note, as in `ap-tools`. */
  stem: string;
  /** By target and then by kind of note: override keys to accept besides those that ws knows. */
  extraKeys: Record<string, Record<string, string[]>>;
  /** Which files `ws roots` watches for changes. */
  roots: {
    /** Globs of further files to watch. */
    include: string[];
    /** Globs of files not to watch. */
    exclude: string[];
    /** Whether to report changes outside the generated regions of a file that has some. */
    unfenced: "report" | "ignore";
  };
  /** The checks that run when a coding agent starts. */
  status: {
    /** Whether `ws publish` installs the hook that runs them. */
    hook: boolean;
    /** The ids of checks to turn off. */
    disable: string[];
    /** Your own checks. Each names a `file`, an `env` variable or a `program` that must be there. */
    checks: unknown[];
  };
  /** `shared` writes the fewest copies. The default is `separate`: each target in its own folder. */
  layout?: "shared" | "separate";
  /** Whether a symbolic link stands in for an identical copy. The default is false. */
  links?: boolean;
  /** Globs of the agent files that ws reads and never writes. One that starts with `!` leaves files out. */
  mirror?: string[];
  /** ws's own keys for notes that are not yours to edit, by a glob such as `agents/*`. */
  amend?: Record<string, Record<string, unknown>>;
  /** By name: the other repositories that you take notes from. `ws add` writes this. */
  sources?: Record<string, { from: string; ref?: string; path?: string; only?: string[] }>;
  /** The ids of targets that another publisher serves. Notes may name them, and ws leaves their overrides alone. */
  otherTargets?: string[];
  /** The warnings that the team has read. `note` is a glob, such as `agents/*` or a file's path. */
  acknowledge?: { code: string; target?: string; note?: string }[];
  /** What `ws pack` calls the plugin, and what goes into it. */
  plugin?: PluginConfig;
}
