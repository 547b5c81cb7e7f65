import { isEmpty, pick, removeRecordFile, unique, writeRecordFile, type Disk } from "@ws/repo";
import { formatManifest } from "./manifest.js";
import type { Manifest, PartRecord } from "./types.js";

// The record of outputs that git ignores. It stays out of git as they do, so that it is true of this checkout alone.

const LOCAL_FOLDER = ".ws/local";
export const LOCAL_FILE = `${LOCAL_FOLDER}/published.json`;

const IGNORE_FILE = `${LOCAL_FOLDER}/.gitignore`;
export const LOCAL_FILES: readonly string[] = [LOCAL_FILE, IGNORE_FILE];

/** Every note and output that a manifest names. */
export function pathsIn({ sources, files, parts, shared }: Manifest): string[] {
  return unique([...[sources, files, shared].flatMap(Object.keys), ...Object.values(parts).map(({ file }) => file)]);
}

/** The records that are committed, and those that are not. Where all are committed, `team` is `manifest` itself. */
export function splitManifest(manifest: Manifest, localPaths: readonly string[]): { team: Manifest; local: Manifest } {
  const paths = new Set(localPaths);
  const isLocal = (path: string): boolean => paths.has(path);
  const share = (wanted: boolean): Manifest => ({
    ...manifest,
    sources: pick(manifest.sources, (path) => isLocal(path) === wanted) as Manifest["sources"],
    files: pick(manifest.files, (path) => isLocal(path) === wanted) as Manifest["files"],
    parts: pick(manifest.parts, (_key, record) => isLocal((record as PartRecord).file) === wanted) as Manifest["parts"],
    shared: pick(manifest.shared, (path) => isLocal(path) === wanted) as Manifest["shared"],
  });
  const local = share(true);
  const isAllCommitted = [local.sources, local.files, local.parts, local.shared].every(isEmpty);
  return { team: isAllCommitted ? manifest : share(false), local };
}

/** Undefined when there is nothing to record. */
export function formatLocal(local: Manifest): string | undefined {
  return [local.sources, local.files, local.parts].every(isEmpty) ? undefined : formatManifest(local);
}

export function writeLocal(state: Disk, text: string | undefined): void {
  if (text === undefined) return LOCAL_FILES.forEach((path) => removeRecordFile(state, path));
  if (!state.exists(IGNORE_FILE)) writeRecordFile(state, IGNORE_FILE, "*\n", { sync: false });
  writeRecordFile(state, LOCAL_FILE, text);
}
