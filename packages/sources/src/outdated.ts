import { resolve } from "node:path";
import { isRemote, listRefs } from "@ws/fetch";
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

/** For each source that is pinned to a numbered tag: the highest tag of the same form, if that is higher. */
async function findNewerTags(
  { root, config }: Workspace,
  options: FetchOptions,
): Promise<{ name: string; ref: string; newest: string }[]> {
  const found = [];
  for (const [name, { from, ref = "" }] of Object.entries(config.sources ?? {})) {
    const formOf = (tag: string): string | undefined => /^(\D*)\d+(?:\.\d+)*$/.exec(tag)?.[1];
    const tags =
      formOf(ref) === undefined ? [] : await listRefs(isRemote(from) ? from : resolve(root, from), ["tags"], options);
    const newest = tags
      .filter((tag) => formOf(tag) === formOf(ref))
      .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
      .at(-1);
    if (newest && newest !== ref && tags.includes(ref)) found.push({ name, ref, newest });
  }
  return found;
}

/** All that `ws outdated` does: each source that is behind is an error, and so is the template. */
export async function checkOutdated(
  workspace: Workspace,
  options: FetchOptions = {},
): Promise<
  Outdated & {
    template?: { previous: string; commit: string };
    newerTags: { name: string; ref: string; newest: string }[];
  }
> {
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
  return {
    ok: !hasErrors(diagnostics),
    diagnostics,
    outdated: found.outdated,
    template,
    newerTags: found.ok ? await findNewerTags(workspace, options) : [],
  };
}
