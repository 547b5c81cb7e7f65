import {
  MANIFEST_FILE,
  changeFiles,
  openDisk,
  prepareStateFolder,
  removeRecordFile,
  saysTheSame,
  startBackup,
  writeRecordFile,
  type Backup,
  type Disk,
  type FileEdit,
  type Mount,
  type Rooted,
} from "@ws/repo";
import type { Change } from "../compare/changes.js";
import { PENDING_FILE } from "../record/history.js";
import { LOCAL_FILE, formatLocal, splitManifest, writeLocal } from "../record/local.js";
import { formatRecord } from "../record/mounted.js";
import type { History, Manifest } from "../record/types.js";

/** Changes to make, with the record before and after them. */
export interface Commitment {
  /** What is mounted below both roots. */
  mounts?: readonly Mount[];
  /** The folder that the changes' paths start from. */
  root: string;
  /** The folder whose `.ws/` holds the record and the backups. */
  stateRoot: string;
  changes: readonly Change[];
  history: History;
  next: Manifest;
  /** The notes and outputs that git ignores, whose records then stay out of git too. */
  local: readonly string[];
}

/** Keeps a copy of all that the changes would destroy and ws could not make again. */
function keepCopies(backup: Backup, changes: readonly Change[]): void {
  for (const { backUp: isNeeded, path, before } of changes) if (isNeeded && before) backup.save(path, before);
}

function backUp(state: Disk, { changes, history }: Commitment, now: Date): string | undefined {
  const backup = startBackup(state, now);
  keepCopies(backup, changes);
  if (history.damaged && history.text) backup.save(MANIFEST_FILE, Buffer.from(history.text));
  return backup.folder;
}

/** Says what is about to be written, so that the next run knows it for ws's own if this one dies. */
function announce(state: Disk, history: History, next: string): void {
  const earlier = history.interrupted ? history.manifests.map((one) => formatRecord(state, history, one)) : [];
  writeRecordFile(state, PENDING_FILE, `[${[...earlier, next].join(",")}]`, { sync: false });
}

function toEdit({ real, before, after, link, wasLink, mode, shared }: Change): FileEdit {
  return {
    real,
    before: wasLink ? { link: String(before) } : before,
    after: link === undefined ? after : { link },
    mode,
    isPrecious: shared && before !== undefined,
  };
}

/**
 * Makes the changes under the caller's lock, and gives the backup's folder if there is one. If the process dies at any
 * point, every file is whole, and `.ws/pending.json` lets the next run finish the job.
 */
export function applyOutputs(commitment: Commitment, now: Date): string | undefined {
  const { changes, history, mounts } = commitment;
  const state = openDisk({ root: commitment.stateRoot, mounts });
  const { team, local } = splitManifest(commitment.next, commitment.local);
  const [manifest, localManifest] = [formatRecord(state, history, team), formatLocal(local)];
  const isRecorded = saysTheSame(history.text, manifest);
  const isRecordedLocally =
    localManifest === undefined ? !state.exists(LOCAL_FILE) : saysTheSame(history.local?.text, localManifest);
  prepareStateFolder(state);
  if (changes.length === 0 && isRecorded && isRecordedLocally && !history.interrupted) return undefined;

  let backup: string | undefined;
  function beforeChanging(): void {
    backup = backUp(state, commitment, now);
    if (changes.length > 0)
      announce(state, history, team === commitment.next ? manifest : formatRecord(state, history, commitment.next));
  }
  changeFiles(commitment, changes.map(toEdit), { state, beforeChanging });
  if (!isRecordedLocally) writeLocal(state, localManifest);
  if (!isRecorded) writeRecordFile(state, MANIFEST_FILE, manifest);
  removeRecordFile(state, PENDING_FILE);
  return backup;
}

/** Makes changes that go on no record, under the caller's lock, and gives the backup's folder if there is one. */
export function applyChanges(where: Rooted, changes: readonly Change[]): string | undefined {
  const backup = startBackup(openDisk(where));
  changeFiles(where, changes.map(toEdit), { beforeChanging: () => keepCopies(backup, changes) });
  return backup.folder;
}
