import { FORMAT_VERSION, pathsIn, publishedSources } from "@ws/outputs";
import { CONFIG_FILE, isAmong, pick, unique } from "@ws/repo";
import { hashSettings } from "@ws/workspace";
import { footprintOf } from "./footprint.js";
import { hashCopiedOriginals } from "./mirrored.js";
import type { Commit, Work } from "./types.js";

/** The hash of each file that the outputs were made from. They stand for the last publish to every target. */
function sourcesOf({ session, scope, listing, mirrored, wanted, checkout, isLocal }: Work): Record<string, string> {
  const earlier = publishedSources(session.history);
  if (scope.only) return earlier;
  const committed = {
    files: wanted.files.filter(({ path }) => !isLocal(path)),
    parts: wanted.parts.filter(({ file }) => !isLocal(file)),
  };
  return {
    ...(pick(earlier, (path) => isAmong(checkout.folders, path)) as Record<string, string>),
    ...listing.files,
    ...hashCopiedOriginals(mirrored.notes, committed),
    [CONFIG_FILE]: hashSettings(session.workspace.config),
  };
}

export function commitOf(work: Work): Commit {
  const { workspace, destination, history } = work.session;
  const { root, stateRoot, mounts } = destination;
  const next = { version: FORMAT_VERSION, sources: sourcesOf(work), ...work.compared.owned };
  return {
    workspace,
    record: { root, stateRoot, mounts, history, next, local: pathsIn(next).filter(work.isLocal) },
    // Git knows a file by its real place, and only the comparison has followed every link to that.
    personalOutputs: unique([...work.wanted.personal].flatMap((path) => [path, next.files[path]?.real ?? path])),
    footprint: footprintOf(work.scope, work.listing, work.wanted, work.compared),
  };
}
