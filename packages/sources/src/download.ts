import { resolve } from "node:path";
import { checkLimits, isRemote, refuseUnsafe, type Archive, type ArchiveEntry } from "@ws/fetch";
import { finding, hashData, isInside, LICENCE, pathProblem, RenderError, resolveInside, sha256 } from "@ws/repo";
import type { Files, SourceFile, SourceSpec } from "@ws/workspace";
import { checkLocation, fetchFiles, type FetchFaults } from "./engine/fetch.js";
import type { FetchOptions } from "./types.js";

/** A source's files in memory, with links replaced by what they lead to. */
export interface Download {
  /** From the spec's `path`. The licence at the repository's top is among them. */
  files: Files;
  /** The paths that cannot be taken, each with the reason. */
  unsafe: ReadonlyMap<string, string>;
  /** The submodules, and the files that git keeps elsewhere. */
  absent: { submodules: string[]; large: string[] };
  commit: string;
  /** It has a history, in which `commit` can be found again. */
  isGit: boolean;
  isFixed: boolean;
}

async function readArchive<Entry extends ArchiveEntry>(archive: Archive<Entry>, folder: string): Promise<Download> {
  const entries = archive.entries.filter(({ skip }) => skip === undefined);
  refuseUnsafe(
    entries.flatMap(({ path }): [string, string][] =>
      pathProblem(path) === "leaves the workspace" ? [[path, "leaves the source"]] : [],
    ),
  );
  const linkEntries = entries.filter(({ link }) => link);
  checkLimits(
    linkEntries.length,
    linkEntries.reduce((sum, { size }) => sum + size, 0),
  );
  const targets = await archive.read(linkEntries);
  const links = new Map(linkEntries.map(({ path }, index) => [path, String(targets[index])]));
  const below = (path: string): string => (folder === "" ? path : path.slice(folder.length + 1));

  const unsafe = new Map<string, string>();
  const wanted = new Map(
    entries.flatMap((entry) => (!entry.link && LICENCE.test(entry.path) ? [[entry.path, entry] as const] : [])),
  );
  for (const entry of entries.filter(({ path }) => folder === "" || path.startsWith(`${folder}/`))) {
    const real = entry.link ? resolveInside(entry.path, (path) => links.get(path)) : entry.path;
    const problem = real === undefined ? "is a link that leaves the source" : pathProblem(entry.path);
    if (problem !== undefined || real === undefined) unsafe.set(below(entry.path), problem ?? "");
    else if (!entry.link) wanted.set(below(entry.path), entry);
    else
      for (const other of entries.filter(({ path, link }) => !link && isInside(path, real)))
        wanted.set(below(entry.path) + other.path.slice(real.length), other);
    checkLimits(wanted.size, 0);
  }
  checkLimits(
    0,
    [...wanted.values()].reduce((sum, { size }) => sum + size, 0),
  );
  const contents = await archive.read([...wanted.values()]);
  const files = new Map(
    Array.from(wanted, ([path, { executable }], index): [string, SourceFile] => [
      path,
      { bytes: contents[index] as Buffer, executable },
    ]),
  );
  const ofContent = (): string =>
    `sha256:${hashData(Object.fromEntries(Array.from(files, ([path, { bytes, executable }]) => [path, [sha256(bytes), executable]])))}`;
  const isPointer = ({ bytes }: SourceFile): boolean => bytes.toString("latin1", 0, 24) === "version https://git-lfs.";
  const large = [...files].flatMap(([path, file]) => (isPointer(file) ? path : []));
  const submodules = archive.entries.flatMap(({ path, skip }) =>
    skip && archive.commit && isInside(path, folder || path) ? below(path) : [],
  );
  return {
    files,
    unsafe,
    absent: { submodules, large },
    commit: archive.commit ?? ofContent(),
    isGit: archive.commit !== undefined,
    isFixed: archive.isFixed === true,
  };
}

export const SOURCE_FAULTS: FetchFaults = {
  "not-found": (path) => new RenderError(finding("source-not-found", { path })),
  "fetch-failed": (reason) => new RenderError(finding("source-fetch-failed", { reason })),
  invalid: (reason) => new RenderError(finding("source-invalid.fetched", { reason })),
  unsafe: (problems) => new RenderError(finding("unsafe-path.source", { problems })),
  "too-large": (limit) => new RenderError(finding("limit-exceeded.source", { limit })),
};

export async function download(
  root: string,
  { from, ref, path = "" }: SourceSpec,
  { env, timeoutMs }: FetchOptions,
): Promise<Download> {
  checkLocation({ source: from, ref }, SOURCE_FAULTS);
  const source = isRemote(from) ? from : resolve(root, from);
  const options = { env, timeoutMs, contentFolders: ["skills", "vault", "plugins"] };
  return fetchFiles({ source, ref }, options, SOURCE_FAULTS, (archive) =>
    readArchive(archive, path.replace(/^\.?\/|\/$/g, "")),
  );
}
