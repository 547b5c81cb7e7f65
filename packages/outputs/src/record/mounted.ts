import {
  ELSEWHERE,
  absoluteOf,
  asElsewhere,
  canonicalPath,
  indentUnitOf,
  isInside,
  mapValues,
  pick,
  unlessFaulty,
  type Disk,
} from "@ws/repo";
import { pathsIn, splitManifest } from "./local.js";
import { formatManifest } from "./manifest.js";
import { keyRecords } from "./parts.js";
import type { FileRecord, History, Manifest } from "./types.js";

// Below mounts, the record names each output by where it really is. A person may switch a harness between two folders,
// and what ws wrote to the other one must stay on record until they switch back.

function withPaths(manifest: Manifest, rename: (path: string) => string): Manifest {
  const renamed = <T>(entries: Record<string, T>): Record<string, T> =>
    Object.fromEntries(Object.entries(entries).map(([path, value]) => [rename(path), value]));
  const placed = <T extends FileRecord>(record: T): T => ({ ...record, real: record.real && rename(record.real) });
  const parts = Object.values(manifest.parts).map((part) => ({ ...placed(part), file: rename(part.file) }));
  return {
    ...manifest,
    files: renamed(mapValues(manifest.files, placed)),
    parts: keyRecords(parts),
    shared: renamed(manifest.shared),
  };
}

/** A harness's folder may have been moved behind a link. Its outputs stay on record, as written in the old place. */
function followMoves(disk: Disk, manifest: Manifest): Manifest {
  const movedTo = (path: string): string => {
    const place = isInside(path, ELSEWHERE) ? unlessFaulty(() => disk.resolveFolderOf(path)) : undefined;
    return place === undefined || isInside(place, ELSEWHERE) ? path : place;
  };
  const placed = <T extends FileRecord>(path: string, record: T): T =>
    movedTo(path) === path ? record : { ...record, real: record.real ?? path };
  const parts = Object.values(manifest.parts).map((part) => ({ ...placed(part.file, part), file: movedTo(part.file) }));
  const files = Object.entries(manifest.files).map(([path, record]) => [movedTo(path), placed(path, record)] as const);
  return { ...manifest, files: Object.fromEntries(files), parts: keyRecords(parts) };
}

/** A stored record, as the share that lies below these mounts and the share that does not. */
export function splitByMounts(disk: Disk, stored: Manifest): { here: Manifest; away: Manifest } {
  const manifest = followMoves(
    disk,
    withPaths(stored, (path) => canonicalPath(disk, path)),
  );
  const { team: here, local: away } = splitManifest(
    manifest,
    pathsIn(manifest).filter((path) => isInside(path, ELSEWHERE)),
  );
  // A file that a link leads to is out there too, and its entries are on record under the link's name.
  const isBehindLink = (path: string): boolean => !Object.values(away.parts).some(({ file }) => file === path);
  const linked = pick(away.shared, isBehindLink) as Manifest["shared"];
  return {
    here: { ...here, shared: { ...here.shared, ...linked } },
    away: { ...away, shared: pick(away.shared, (path) => !isBehindLink(path)) as Manifest["shared"] },
  };
}

/** The text of the record file for `manifest`. */
export function formatRecord(disk: Disk, { text, away }: History, manifest: Manifest): string {
  if (!disk.mounts) return formatManifest(manifest, indentUnitOf(text));
  const { files, parts, shared } = withPaths(manifest, (path) => asElsewhere(absoluteOf(disk, path)));
  return formatManifest({
    ...manifest,
    files: { ...away?.files, ...files },
    parts: { ...away?.parts, ...parts },
    shared: { ...away?.shared, ...shared },
  });
}
