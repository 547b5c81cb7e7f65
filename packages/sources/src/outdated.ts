import { finding, hasErrors, openDisk, type Diagnostic } from "@ws/repo";
import { folderOfSource, readFolder, readLock, type Workspace } from "@ws/workspace";
import { download } from "./download.js";
import { attemptIn } from "./operations.js";
import { findUnsettled, pinned, shareable } from "./plan.js";
import { readAppliedTemplate, updateFromTemplate } from "./template/operations.js";
import type { FetchOptions } from "./types.js";

export interface Outdated {
  /** False when ws could not find out. Being behind is no failure of that kind. */
  ok: boolean;
  diagnostics: Diagnostic[];
  outdated: { name: string; previous?: string; commit: string; unsettled?: string[] }[];
}

export const shortCommit = (commit: string): string => commit.replace("sha256:", "").slice(0, 10);

/** The sources that an update would move, or in which a change waits for consent or is in conflict. Writes nothing. */
export function findOutdated(workspace: Workspace, options: FetchOptions = {}): Promise<Outdated> {
  return attemptIn<Outdated>(workspace, { outdated: [] }, async () => {
    const outdated = [];
    for (const [name, spec] of Object.entries(workspace.config.sources ?? {})) {
      const [disk, folder] = [openDisk(workspace), folderOfSource(workspace, name)];
      const lock = readLock(disk, folder);
      const wanted = pinned(spec, lock);
      const commit = lock && wanted !== spec ? lock.commit : (await download(workspace.root, wanted, options)).commit;
      const isAsListed = lock !== undefined && JSON.stringify(shareable(lock)) === JSON.stringify(shareable(spec));
      const unsettled = lock ? findUnsettled(lock, readFolder(disk, folder).files) : [];
      if (commit !== lock?.commit || !isAsListed) outdated.push({ name, previous: lock?.commit, commit });
      else if (unsettled.length > 0) outdated.push({ name, previous: commit, commit, unsettled });
    }
    return { ok: true, diagnostics: [], outdated };
  });
}

function describeSource({ name, unsettled, previous = "nothing", commit }: Outdated["outdated"][number]): Diagnostic {
  return unsettled
    ? finding("source-outdated.unsettled", { name, unsettled })
    : finding("source-outdated.source", { name, previous: shortCommit(previous), commit: shortCommit(commit) });
}

/** All that `ws outdated` does: each source that is behind is an error, and so is the template. */
export async function checkOutdated(
  workspace: Workspace,
  options: FetchOptions = {},
): Promise<Outdated & { template?: { previous: string; commit: string } }> {
  const found = await findOutdated(workspace, options);
  const previous = readAppliedTemplate(workspace.root)?.sha;
  const newest = previous && (await updateFromTemplate(workspace.root, { ...options, dryRun: true, wsVersion: "" }));
  const template = newest && newest.sha !== previous ? { previous, commit: newest.sha } : undefined;
  const diagnostics = [
    ...found.diagnostics,
    ...found.outdated.map(describeSource),
    ...(template
      ? [
          finding("source-outdated.template", {
            previous: shortCommit(template.previous),
            commit: shortCommit(template.commit),
          }),
        ]
      : []),
  ];
  return { ok: !hasErrors(diagnostics), diagnostics, outdated: found.outdated, template };
}
