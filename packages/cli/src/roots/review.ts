import { acceptedVersion, reviewWorkspace, type Review, type ReviewOptions } from "@ws/prompt-roots";
import type { Workspace } from "@ws/workspace";
import type { Context } from "../command.js";

/** The start-up hook has no full context. */
type Surroundings = Pick<Context, "env" | "home">;

export type ReadOptions = Pick<ReviewOptions, "readFile" | "earlier" | "skipsBigIgnored">;

export function reviewOptions({ env, home }: Surroundings, { config, diagnostics, mounts }: Workspace): ReviewOptions {
  // A broken ws.yaml yields defaults, which nobody asked for: the accepted settings stay in force.
  const isReadable = diagnostics.every(({ severity }) => severity !== "error");
  return { env, home, mounts, vault: config.vault, settings: isReadable ? config.roots : undefined };
}

/** Gives a file as this person last accepted it. */
export function acceptedVersions(
  { env, home }: Surroundings,
  { root, mounts }: Workspace,
): (path: string) => Buffer | undefined {
  return (path) => acceptedVersion(root, path, { env, home, mounts });
}

/** Writes nothing and starts no process. Throws a coded error when the baseline that it needs is corrupt. */
export function reviewRoots(
  context: Surroundings,
  workspace: Workspace,
  { readFile, earlier, skipsBigIgnored }: ReadOptions = {},
): Review {
  return reviewWorkspace(workspace.root, { ...reviewOptions(context, workspace), readFile, earlier, skipsBigIgnored });
}
