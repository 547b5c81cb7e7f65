import type { Diagnostic } from "@ws/repo";

/** What ws has written before. A path has several records after an interrupted publish or a merge. */
export interface Records {
  files: Map<string, FileRecord[]>;
  links: Map<string, FileRecord[]>;
  parts: PartRecord[];
  scaffolds: Map<string, Scaffold>;
  /** They come from both sides of a merge. */
  isMerged: boolean;
}

export interface FileRecord extends Origin {
  hash: string;
  /** Where ws wrote it, if a link led away from its path. */
  real?: string;
  /** Never stored. This is a copy that someone has made of `original`, in the place of ws's link at `path`. */
  copyOf?: { path: string; record: FileRecord; original: string };
  /** A hash that a formatter does not change. */
  gist?: string;
  /** For an output of several notes: a hash and a gist for each one's share. `hash` and `gist` are made from these. */
  pieces?: string[];
  /** For a symbolic link: what it points to. */
  link?: string;
  /** For a text that is kept in its own style: the hash of the output that it means the same as. */
  standsFor?: string;
  /** For a person's file that was imported: the start of its first output's hash. It counts while that is the output. */
  importedAs?: string;
}

export interface History {
  /** Every manifest whose records count as ws's own writes, oldest first. */
  manifests: Manifest[];
  /** The manifest file's text. */
  text: string | undefined;
  /** The record of the outputs that git ignores. */
  local?: { manifest: Manifest; text: string };
  /** The record of the outputs in folders that are not mounted now. */
  away?: Manifest;
  damaged: boolean;
  /** The manifest has git's conflict markers. Each side says truly what some publish wrote. */
  isMerged?: boolean;
  interrupted: boolean;
  diagnostics: Diagnostic[];
}

/** Where an output comes from and whom it is for. Both are only labels here. */
export interface Origin {
  note: string;
  /** Every note that it comes from, where that is more than one. */
  notes?: string[];
  targets: string[];
}

/** `region`: a fence. `text`: imported text outside fences. `key`: a map's value. `item`, `hook`: in a list. */
export const PART_TYPES = ["region", "text", "key", "item", "hook"] as const;

export type PartType = (typeof PART_TYPES)[number];

/** A region or entry that ws owns in a file that it shares with people. */
export interface PartRecord extends FileRecord {
  file: string;
  type: PartType;
  at: string[];
  /** The hash of a hook's command, by which the entry is known again after a hand edit. */
  command?: string;
  /** The hash of the comments inside it that import has copied to the note. */
  comments?: string;
  /** Imported, and not published since. */
  adopted?: boolean;
}

/** What ws changed around its parts, so that removing the last one restores the original bytes. */
export interface Scaffold {
  created?: boolean;
  /** The text of a file that held only white space. */
  blank?: string;
  noFinalNewline?: boolean;
  /** By JSON path: null for a map or list that ws added, or the white space inside one that was empty. */
  containers?: Record<string, string | null>;
}

export interface Manifest {
  version?: number;
  /** The hash of each vault file, and of the settings that shape outputs, at the last full publish. */
  sources: Record<string, string>;
  files: Record<string, FileRecord>;
  parts: Record<string, PartRecord>;
  shared: Record<string, Scaffold>;
}
