import { isUtf8 } from "node:buffer";
import { readlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import {
  compareText,
  listFolder,
  lstatOrNothing,
  parseRegions,
  readContent,
  relativePath,
  sha256,
  walkFolders,
} from "@ws/repo";
import { SHARED_ROOT_FILES, SNAPSHOT_DIRS, WHOLE_FILE, isAgentFile, isSnapshotFile } from "./layout.js";

/** SHA-256 by region id, or under `*` for the whole file. */
export type RegionHashes = Record<string, string>;

/** Region hashes by project-relative POSIX path. */
export type PromptRootHashes = Record<string, RegionHashes>;

/** Hashes each fenced region. A text with no fence, or with a broken one, is hashed whole under `*`. */
export function regionHashes(text: string): RegionHashes {
  return hashRegions(text, sha256);
}

function hashRegions(text: string, digest: (text: string) => string): RegionHashes {
  const parsed = parseRegions(text);
  if (!parsed.ok || parsed.regions.length === 0) return { [WHOLE_FILE]: digest(text) };
  return Object.fromEntries(parsed.regions.map(({ id, start, end }) => [id, digest(text.slice(start, end))]));
}

/** What a build log records for one file; `undefined` when it is missing, unreadable, a FIFO or a device. */
export function hashFile(projectRoot: string, path: string): RegionHashes | undefined {
  const absolute = join(projectRoot, path);
  const stats = lstatOrNothing(absolute);
  try {
    if (stats?.isSymbolicLink()) return { [WHOLE_FILE]: sha256(`symlink:${readlinkSync(absolute)}`) };
    if (!stats?.isFile()) return undefined;
    const content = readContent(absolute);
    if ("hash" in content) return { [WHOLE_FILE]: content.hash };
    if (isSnapshotFile(path)) return { [WHOLE_FILE]: sha256(content.bytes) };
    if (isUtf8(content.bytes)) return regionHashes(content.bytes.toString());
    // Decoding would fold all bad bytes into one character, and hide a change between them.
    return hashRegions(content.bytes.toString("latin1"), (text) => sha256(Buffer.from(text, "latin1")));
  } catch {
    return undefined;
  }
}

export function agentFiles(projectRoot: string, teamDir: string): string[] {
  return listFolder(join(projectRoot, teamDir))
    .map((entry) => `${teamDir}/${entry.name}`)
    .filter((path) => isAgentFile(path, teamDir));
}

export function snapshotFiles(projectRoot: string): string[] {
  return SNAPSHOT_DIRS.flatMap((top) => [...walkFolders(projectRoot, top, () => true)]).flatMap(({ folder, entries }) =>
    entries.filter((entry) => !entry.isDirectory()).map(({ name }) => `${folder}/${name}`),
  );
}

/**
 * The map for one team's build log: its agent files, the shared files that it emitted now or that `previous`
 * (the map of its last log) records, and the snapshot folders. `teamDir` is absolute or relative to the project.
 */
export function computePromptRootHashes(
  projectRoot: string,
  teamDir: string,
  emittedAbsPaths: Iterable<string>,
  previous?: Readonly<Record<string, unknown>> | null,
): PromptRootHashes {
  const team = relativePath(projectRoot, resolve(projectRoot, teamDir));
  const emitted = new Set([...emittedAbsPaths].map((path) => resolve(path)));
  const shared = SHARED_ROOT_FILES.filter(
    (path) => emitted.has(resolve(projectRoot, path)) || Object.hasOwn(previous ?? {}, path),
  );
  const map: PromptRootHashes = {};
  for (const path of [...agentFiles(projectRoot, team), ...shared, ...snapshotFiles(projectRoot)].sort(compareText)) {
    const hashes = hashFile(projectRoot, path);
    if (hashes) map[path] = hashes;
  }
  return map;
}
