import type { GitOptions } from "@ws/repo";

/** Where files come from. */
export interface Location {
  /** A folder, a git URL, or a zip's path or http(s) URL. */
  source: string;
  /** A branch, tag or commit. Makes `source` a git repository, even when it is a local folder. */
  ref?: string;
}

export interface OpenOptions extends Pick<GitOptions, "env" | "timeoutMs"> {
  /** Of a local folder that has this subfolder, nothing else is listed. */
  preferredFolder?: string;
  /** A zip's lone top folder is taken for a wrapper, unless it has one of these names or is hidden. */
  contentFolders?: readonly string[];
}

export interface ArchiveEntry {
  path: string;
  size: number;
  link: boolean;
  executable: boolean;
  /** Why this entry cannot be delivered. */
  skip?: string;
}

/** A listing, so that limits and names are checked before any content is read. */
export interface Archive<Entry extends ArchiveEntry = ArchiveEntry> {
  entries: Entry[];
  commit?: string;
  /** The ref is a tag or a commit, and no branch. */
  isFixed?: boolean;
  read(entries: Entry[]): Promise<Buffer[]>;
}
