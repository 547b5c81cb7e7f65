import { SOURCES_FOLDER } from "@ws/harnesses";
import type { Note, ParseOptions } from "@ws/overrides-render";
import { isInside, type Diagnostic, type Disk } from "@ws/repo";
import type { Config } from "../config/parse.js";
import { findDuplicates } from "./duplicates.js";

/** A file beside a skill. */
export interface Asset {
  /** Relative to the skill's folder. */
  name: string;
  bytes: Buffer;
  /** Its SHA-256, with LF line ends if it is text. */
  hash: string;
  mode: number;
}

/** A harness's own file, or an entry in one, that a note was read from and that stays where it is. */
export interface Original {
  /** With links followed. */
  path: string;
  /** The id of the target whose file it is. */
  target: string;
  bytes: Buffer;
  /** For a hook or a server: the hash of its entry. */
  entryHash?: string;
  /** It is a folder's whole instruction file, such as `AGENTS.md`. */
  isInstructions?: boolean;
}

export interface LoadedNote {
  note: Note;
  assets: Asset[];
  /** For a mirrored note: what it was read from, first the one whose text it has. */
  originals?: Original[];
  /** Further files whose text it holds. */
  reads?: string[];
}

/** What a source is asked with. */
export interface SourceRequest {
  /** Reads below the workspace's root. */
  disk: Disk;
  /** For `parseNote`: the workspace's vault and stem, and the caller's own targets. */
  options: ParseOptions;
  onProgress?: (message: string) => void;
}

export interface NoteListing {
  notes: LoadedNote[];
  /** The hash of each file that the notes were read from, by path. A publish accepts these files as prompt roots. */
  files: Record<string, string>;
  diagnostics: Diagnostic[];
}

/** Somewhere that notes come from. */
export interface NoteSource {
  list(request: SourceRequest): NoteListing;
}

export function joinListings(listings: readonly NoteListing[]): NoteListing {
  return {
    notes: listings.flatMap(({ notes }) => notes),
    files: Object.fromEntries(listings.flatMap(({ files }) => Object.entries(files))),
    diagnostics: listings.flatMap(({ diagnostics }) => diagnostics),
  };
}

/** The notes of all sources. Two of one name are an error, wherever each comes from. */
export function listAll(sources: readonly NoteSource[], request: SourceRequest): NoteListing {
  const all = joinListings(sources.map((source) => source.list(request)));
  return { ...all, diagnostics: [...all.diagnostics, ...findDuplicates(all.notes.map(({ note }) => note))] };
}

// The notes in the vault that `ws add` has put there. They are read like any other, and `amend` applies to them.

export function isFetched({ vault, sources = {} }: Config, { path = "" }: Note): boolean {
  return Object.keys(sources).some((name) => isInside(path, `${vault}/${SOURCES_FOLDER}/${name}`));
}
