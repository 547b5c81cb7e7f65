import { SOURCES_FOLDER } from "@ws/harnesses";
import { recordedNotes } from "@ws/outputs";
import { CONFIG_FILE, diagnostic, isInside, openDisk, rewriteFile, type Diagnostic } from "@ws/repo";
import { amendNote } from "../mirror/amend.js";
import { listMirrored } from "../mirror/source.js";
import type { Note } from "../note/types.js";
import { openSession, type Session } from "../publish/session.js";
import { configSchemaComment, writeConfigSchema } from "../reference/schema-file.js";
import type { Config } from "../workspace/config.js";
import { editConfig } from "../workspace/edit-config.js";
import type { Workspace } from "../workspace/load.js";
import type { NoteListing } from "./source.js";
import { vaultSource } from "./vault.js";

// The notes in the vault that `ws add` has put there. They are read like any other, and `amend` applies to them.

export function isFetched({ vault, sources = {} }: Config, { path = "" }: Note): boolean {
  return Object.keys(sources).some((name) => isInside(path, `${vault}/${SOURCES_FOLDER}/${name}`));
}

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
    const message = `The source "${name}" is not in ${folder}. "ws update ${name}" brings it, and "ws remove ${name}" drops it.`;
    return diagnostic(hasOutputs ? "error" : "warning", "missing-vault", message, { file: CONFIG_FILE });
  });
}

/** The notes of the vault and of the mirrored files, unrendered. For a caller that must know which names are taken. */
export function listWorkspaceNotes(workspace: Workspace): Note[] {
  const { session } = openSession(workspace, {});
  return session ? [...vaultSource.list(session).notes, ...listMirrored(session).notes].map(({ note }) => note) : [];
}

/** Sets one value in `ws.yaml`, or removes it with `undefined`. Every other byte stays. Hold `withWorkspaceLock`. */
export function setInConfig({ root, mounts }: Workspace, path: readonly string[], value: unknown): void {
  const disk = openDisk({ root, mounts });
  const heading = disk.exists(CONFIG_FILE) ? "" : configSchemaComment({ mounts });
  rewriteFile(disk, CONFIG_FILE, Buffer.concat([Buffer.from(heading), editConfig(disk, [{ path, value }])]));
  if (heading) writeConfigSchema({ root, mounts });
}
