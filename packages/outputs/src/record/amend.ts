import { MANIFEST_FILE, writeRecordFile, type Disk } from "@ws/repo";
import { formatLocal, splitManifest, writeLocal } from "./local.js";
import { emptyManifest } from "./manifest.js";
import { formatRecord } from "./mounted.js";
import { keyRecords } from "./parts.js";
import type { History, Manifest } from "./types.js";

/** All that is on record in git, as one manifest that may be changed. Where two say something of a file, the older counts. */
export function joinManifests({ manifests }: History): Manifest {
  const manifest: Manifest = { ...emptyManifest(), version: manifests[0]?.version };
  for (const old of manifests.toReversed())
    for (const section of ["sources", "files", "shared"] as const) Object.assign(manifest[section], old[section]);
  return { ...manifest, parts: keyRecords(manifests.toReversed().flatMap(({ parts }) => Object.values(parts))) };
}

/** Changes the committed record and the local one, with no publish. */
export function amendRecords(state: Disk, history: History, amend: (manifest: Manifest) => void): void {
  const [team, local] = [joinManifests(history), history.local && structuredClone(history.local.manifest)];
  amend(team);
  writeRecordFile(state, MANIFEST_FILE, formatRecord(state, history, team));
  if (!local) return;
  amend(local);
  writeLocal(state, formatLocal(local));
}

/** Writes `manifest` in the place of the committed record, but for `localPaths`, which join the local one. */
export function writeRecords(state: Disk, history: History, manifest: Manifest, localPaths: readonly string[]): void {
  const { team, local } = splitManifest(manifest, localPaths);
  if (team !== manifest) {
    const manifests = [local, ...(history.local ? [history.local.manifest] : [])];
    writeLocal(state, formatLocal(joinManifests({ ...history, manifests })));
  }
  writeRecordFile(state, MANIFEST_FILE, formatRecord(state, history, team));
}
