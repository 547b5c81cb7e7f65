import type { Dirent, Stats } from "node:fs";

export interface GitAnswer {
  status: number | null;
  stdout: Buffer;
  /** What git, or the system, said of a failure. */
  complaint: string;
}

/**
 * All that ws asks of the file system and of git before it writes. Paths are absolute. A snapshot keeps each answer, so
 * that planning, the load model, the review of prompt roots and the status checks see one state, and pay for it once.
 */
export interface Snapshot {
  /** Undefined where nothing is. A link is not followed. */
  status: (path: string) => Stats | undefined;
  statusBehindLinks: (path: string) => Stats | undefined;
  /** Throws for a folder that cannot be listed. */
  list: (folder: string) => readonly Dirent[];
  /** What the folder lists under exactly this name. */
  entry: (folder: string, name: string) => Dirent | undefined;
  linkText: (path: string) => string;
  /** Undefined without git. */
  git: (root: string, args: readonly string[]) => GitAnswer | undefined;
  /** Where the files are not those on the disk: the bytes at a real path, or `null` for none. Undefined leaves it to the disk. */
  contentOf?: (path: string) => Buffer | null | undefined;
  /** To be called before a file is read. */
  willRead: (path: string) => void;
  /** What `work` finds in a file, or what it found in an earlier run if the file is unchanged. It must be plain data. */
  recall: <T>(path: string, topic: string, work: () => T) => T;
  /** The same snapshot, where this one keeps a list of what it is asked. */
  unwatched?: Snapshot;
}

/** A folder, with the snapshot through which it is seen. */
export interface Seen {
  root: string;
  snapshot: Snapshot;
}
