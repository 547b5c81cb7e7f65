import { acceptedVersion, reviewWorkspace, type Review, type ReviewOptions } from "@ws/prompt-roots";
import { sealFile } from "@ws/prompt-roots/internal";
import { hasErrors } from "@ws/repo";
import { openSession, type Opening, type SessionOptions, type Workspace } from "@ws/workspace";

/** Where the person's own records lie. */
export interface HomeOptions {
  /** Default: the process's. */
  env?: NodeJS.ProcessEnv;
  /** Default: the person's home folder. */
  home?: string;
}

export type ReadOptions = HomeOptions &
  Pick<ReviewOptions, "readFile" | "skipsBigIgnored" | "isReadOnly" | "snapshot" | "comparesWithHead">;

export function reviewOptions({ config, diagnostics, mounts }: Workspace, { env, home }: HomeOptions): ReviewOptions {
  // A broken ws.yaml yields defaults, which nobody asked for: the accepted settings stay in force.
  return { env, home, mounts, vault: config.vault, settings: hasErrors(diagnostics) ? undefined : config.roots };
}

/** A session that knows the files as this person last accepted them. */
export function openReviewedSession(workspace: Workspace, options: SessionOptions & HomeOptions): Opening {
  return openSession(workspace, {
    ...options,
    acceptedVersion(path) {
      const review = reviewOptions(workspace, options);
      // What is accepted can change while the workspace does not.
      options.snapshot?.willRead(sealFile(workspace.root, review));
      return acceptedVersion(workspace.root, path, review);
    },
  });
}

/** Writes nothing. Throws a coded error when the baseline that it needs is corrupt. */
export function reviewRoots(workspace: Workspace, options: ReadOptions): Review {
  const { readFile, skipsBigIgnored, isReadOnly, snapshot, comparesWithHead } = options;
  return reviewWorkspace(workspace.root, {
    ...reviewOptions(workspace, options),
    readFile,
    skipsBigIgnored,
    isReadOnly,
    snapshot,
    comparesWithHead,
  });
}
