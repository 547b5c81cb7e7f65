import { SOURCES_FOLDER } from "@ws/harnesses";
import { recordedNotes } from "@ws/outputs";
import type { Note } from "@ws/overrides-render";
import { amendNote, listMirrored } from "@ws/readers";
import { CONFIG_FILE, finding, isInside, openDisk, toDiagnostic, type Diagnostic, type Disk } from "@ws/repo";
import {
  findEdited,
  folderOfSource,
  isFetched,
  openSession,
  readFolder,
  readLock,
  vaultSource,
  type NoteListing,
  type Session,
  type Workspace,
} from "@ws/workspace";

export function withAmendments<T extends Pick<NoteListing, "notes" | "diagnostics">>(session: Session, listing: T): T {
  const { config } = session.workspace;
  if (!config.amend || !config.sources) return listing;
  const amended = listing.notes.map((loaded) =>
    isFetched(config, loaded.note)
      ? amendNote(session, { ...loaded, virtualPath: loaded.note.path ?? "" })
      : { amended: loaded, diagnostics: [] },
  );
  return {
    ...listing,
    notes: amended.map((one) => one.amended),
    diagnostics: [...listing.diagnostics, ...amended.flatMap(({ diagnostics }) => diagnostics)],
  };
}

/** A source whose folder is missing, as after a run that was killed, has not had its notes deleted. */
export function checkFetched({ workspace, workspaceDisk, records }: Session): Diagnostic[] {
  const { vault, sources = {} } = workspace.config;
  return Object.keys(sources).flatMap((name) => {
    const folder = `${vault}/${SOURCES_FOLDER}/${name}`;
    if (workspaceDisk.exists(folder)) return [];
    const hasOutputs = [...recordedNotes(records)].some((note) => isInside(note, folder));
    return finding(
      "missing-vault.source",
      { name, folder },
      { file: CONFIG_FILE, severity: hasOutputs ? "error" : "warning" },
    );
  });
}

/** The notes of the vault and of the mirrored files, unrendered. For a caller that must know which names are taken. */
export function listWorkspaceNotes(workspace: Workspace): Note[] {
  const { session } = openSession(workspace, {});
  return session ? [...vaultSource.list(session).notes, ...listMirrored(session).notes].map(({ note }) => note) : [];
}

/** Names the files that differ from their source's lock. It needs no network. */
export function checkSources(workspace: Workspace): Diagnostic[] {
  return findEditedSources(workspace, openDisk(workspace));
}

export function findEditedSources(workspace: Workspace, disk: Disk): Diagnostic[] {
  return Object.keys(workspace.config.sources ?? {}).flatMap((name) => {
    const folder = folderOfSource(workspace, name);
    try {
      const lock = readLock(disk, folder);
      return (lock ? findEdited(readFolder(disk, folder).files, lock) : []).map((path) =>
        finding("source-changed", { name }, { file: `${folder}/${path}` }),
      );
    } catch (error) {
      return toDiagnostic(error, folder);
    }
  });
}
