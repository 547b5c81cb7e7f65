import { isTableRoot } from "@ws/harnesses";
import {
  askGit,
  commitSnapshot,
  finding,
  isInCheckout,
  isInside,
  isLinkMode,
  openCommit,
  RenderError,
  resolveCommit,
  type Snapshot,
} from "@ws/repo";
import { readWorkspace, type Workspace } from "./load.js";

export interface Past {
  workspace: Workspace;
  snapshot: Snapshot;
}

/** The command that would bring what is missing. */
function fetchFor(root: string, revision: string): string {
  const isShallow = String(askGit(root, ["rev-parse", "--is-shallow-repository"])).startsWith("true");
  const [, remote = "origin", branch] = /^(?:(origin|upstream)\/)?([\w./-]+)$/.exec(revision) ?? [];
  const commit = /^[\da-f]{40}$/.test(revision) ? ` ${revision}` : "";
  const what = revision.startsWith(`${remote}/`) ? ` +${branch}:refs/remotes/${revision}` : commit;
  return `git fetch${isShallow ? " --unshallow" : ""} ${remote}${what}`;
}

function unknown(root: string, revision: string): RenderError {
  return new RenderError(
    isInCheckout(root)
      ? finding("unknown-revision.absent", { revision, fetch: fetchFor(root, revision) })
      : finding("unknown-revision.no-git"),
  );
}

/** The commit from which the present branch has left `revision`. Throws `unknown-revision`. */
export function mergeBaseWith({ root }: Workspace, revision: string): string {
  const other = resolveCommit(root, revision);
  if (other === undefined) throw unknown(root, revision);
  const base = askGit(root, ["merge-base", "HEAD", other])?.toString().trim();
  if (base) return base;
  throw new RenderError(finding("unknown-revision.unrelated", { revision, fetch: fetchFor(root, revision) }));
}

/** The workspace as a commit has it, straight from git's objects. Throws `unknown-revision`. */
export function workspaceAt({ root }: Workspace, revision: string): Past {
  // Before the first commit, everything is new.
  const isUnborn = (): boolean => revision === "HEAD" && isInCheckout(root);
  const commit =
    openCommit(root, revision) ??
    (isUnborn() ? { id: "HEAD", files: new Map<string, never>(), read: () => undefined, load() {} } : undefined);
  if (!commit) throw unknown(root, revision);
  const snapshot = commitSnapshot(root, commit);
  const workspace = readWorkspace({ root }, snapshot);
  const isLikelyRead = (path: string, mode: number): boolean =>
    isLinkMode(mode) || isTableRoot(path) || isInside(path, workspace.config.vault);
  commit.load([...commit.files].flatMap(([path, { mode }]) => (isLikelyRead(path, mode) ? path : [])));
  return { workspace, snapshot };
}
