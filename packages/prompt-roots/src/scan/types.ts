import type { HiddenText, Rooted, Snapshot } from "@ws/repo";
import type { RootSettings } from "../settings.js";
import type { Entry } from "./entry.js";

export interface Scan {
  where: ScanPlace;
  roots: Map<string, ScannedRoot>;
  /** By hash: the bytes that `keepContent` asked for. */
  contents: Map<string, Buffer>;
  hiddenText: (HiddenText & { path: string })[];
  /** How many entries each folder has, of those outside the vault and the harnesses' own. */
  sizes: Map<string, number>;
  isExcluded(path: string): boolean;
}

/** A project, or a person's own workspace. */
export interface ScanPlace extends Rooted {
  isUser?: boolean;
  home?: string;
}

export interface ScannedRoot {
  entry: Entry;
  /** Where the content really is, when a link leads to it inside the project. */
  real?: string;
  /** A link leads to it outside the project. */
  outside?: true;

  isNote: boolean;
  /** The harness that knows it by its content. */
  knownTo?: string;
  /** A config pulls it in whole, as it would a key file. */
  secret?: true;
  /** Its command lines that may run a file of the project which ws cannot name. */
  unfollowed?: string[];
  /** The roots that import or name it. */
  via?: Set<string>;
}

export interface ScanOptions {
  settings: RootSettings;
  vault: string;
  known: ReadonlyMap<string, Entry>;
  keepContent(path: string, entry: Entry): boolean;
  readFile?: (path: string) => Buffer | undefined;
  snapshot?: Snapshot;
  /** Folders that the search for roots leaves out. */
  skipped?: readonly string[];
}
