// The workspace's files, as far as they may go into a plugin.
import { PACKED_NOTES } from "@ws/harnesses";
import type { Note } from "@ws/overrides-render";
import {
  DEPENDENCY_FOLDERS,
  childPath,
  folderOf,
  foldersAbove,
  isInside,
  isSafePath,
  isWorkspaceState,
  listFiles,
  openDisk,
  remembered,
  secretInFile,
  unlessFaulty,
} from "@ws/repo";
import { globTest, type LoadedNote, type Workspace } from "@ws/workspace";
import type { WorkspaceNotes } from "./open.js";

/** In a plugin, it holds the workspace's files that notes name, each at its path in the workspace. */
export const FILES_FOLDER = "files";

/** A file that goes into a plugin as it is. */
export interface CarriedFile {
  /** From the plugin's folder. */
  path: string;
  /** From the workspace's root. */
  source: string;
  bytes: Buffer;
  mode: number;
}

/** Why something stays out. */
export interface Obstacle {
  code: "literal-secret" | "not-packed";
  /** As a clause. */
  reason: string;
}

export interface Packable {
  root: string;
  /** Undefined for what is no file of the workspace's own, and for what `exclude` names. */
  file: (source: string) => CarriedFile | undefined;
  /** The files in a folder. */
  below: (source: string) => CarriedFile[];
  isIncluded: (source: string) => boolean;
  isExcluded: (name: string) => boolean;
  obstacleTo: (file: Pick<CarriedFile, "source" | "bytes">) => Obstacle | undefined;
}

/** Only the run bit is kept, so that a person's umask does not show in the output. */
export const plainMode = (mode: number): number => ((mode & 0o100) === 0 ? 0o644 : 0o755);

/** The folder that holds the files beside a skill, in the workspace. */
export const folderOfSkill = ({ path = "" }: Note): string => folderOf(path);

export function assetsOf({ note, assets }: LoadedNote): CarriedFile[] {
  return assets.map(({ name, bytes, mode }) => ({
    path: `skills/${note.id}/${name}`,
    source: childPath(folderOfSkill(note), name),
    bytes,
    mode: plainMode(mode),
  }));
}

export function openPackable({ root, config: { plugin } }: Workspace, { isIgnored }: WorkspaceNotes): Packable {
  const disk = openDisk(root);
  const { include = [], exclude = [] } = plugin ?? {};
  const isExcluded = globTest(exclude);
  const isIncluded = (source: string): boolean => include.some((path) => isInside(source, path));
  const isPackedFolder = remembered((folder) => disk.exists(`${folder}/${PACKED_NOTES.folder}`));

  function isOwn(source: string): boolean {
    const isInstalled = source.split("/").some((step) => DEPENDENCY_FOLDERS.includes(step)) && !isIncluded(source);
    return (
      isSafePath(source) && !isWorkspaceState(source) && !isInstalled && !foldersAbove(source).some(isPackedFolder)
    );
  }

  const file = remembered((source): CarriedFile | undefined => {
    // Most words of a note are no file at all, and one behind a link that leaves the workspace is not its own.
    const read =
      disk.exists(source) && isOwn(source) && !isExcluded(source) ? unlessFaulty(() => disk.read(source)) : undefined;
    return read && { path: `${FILES_FOLDER}/${source}`, source, bytes: read.bytes, mode: plainMode(read.mode) };
  });

  function obstacleTo({ source, bytes }: Pick<CarriedFile, "source" | "bytes">): Obstacle | undefined {
    if (include.includes(source)) return undefined;
    const secret = secretInFile(source, bytes);
    if (secret) return { code: "literal-secret", reason: secret };
    const isPersonal = !isIncluded(source) && [source, disk.resolve(source)].some(isIgnored);
    return isPersonal ? { code: "not-packed", reason: `git ignores ${source}` } : undefined;
  }

  const below = (source: string): CarriedFile[] =>
    isOwn(source) ? listFiles(disk, source).files.flatMap((path) => file(path) ?? []) : [];
  return { root, file, below, isIncluded, isExcluded, obstacleTo };
}
