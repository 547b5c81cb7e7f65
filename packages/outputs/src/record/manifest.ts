import {
  MANIFEST_FILE,
  RenderError,
  formatJson,
  getAt,
  isMap,
  mapValues,
  pick,
  sha256,
  sortedByKey,
  stableJson,
  unique,
  type Fields,
} from "@ws/repo";
import { stampFromPieces } from "./stamps.js";

/** Since 2 it is laid out so that branches merge. Since 4 a record says where a link on its way led. */
export const FORMAT_VERSION = 4;
/** Raise this when the same note starts to give other output, so that an older ws does not write it back. */
const RENDERER_VERSION = 4;

/** Where an output comes from and whom it is for. Both are only labels here. */
export interface Origin {
  note: string;
  /** Every note that it comes from, where that is more than one. */
  notes?: string[];
  targets: string[];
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

export function emptyManifest(): Manifest {
  return { sources: {}, files: {}, parts: {}, shared: {} };
}

/** What can be worked out again is left out, since two branches would both change it. */
function asStored<T extends FileRecord>(record: T): Fields {
  const isDerived = record.pieces !== undefined || record.link !== undefined;
  const stored: Fields = {};
  for (const key of Object.keys(record).sort()) {
    const value = record[key as keyof T];
    if (value !== undefined && !(isDerived && (key === "hash" || key === "gist"))) stored[key] = value;
  }
  return stored;
}

function asRead(stored: unknown): unknown {
  if (!isMap(stored)) return stored;
  if (isTextList(stored.pieces)) return { ...stored, ...stampFromPieces(stored.pieces as string[]) };
  return isText(stored.link) ? { ...stored, hash: sha256(stored.link) } : stored;
}

/** Each value has lines of its own between unchanged ones, so that git merges changes to different entries. */
export function formatManifest(
  { version = FORMAT_VERSION, sources, files, parts, shared }: Manifest,
  unit?: string,
): string {
  const section = <T>(entries: Record<string, T>, store: (value: T) => unknown): Fields =>
    sortedByKey(Object.entries(entries).map(([key, value]) => [key, store(value)]));
  const data = {
    version: Math.max(version, 2),
    renderer: RENDERER_VERSION,
    sources: section(sources, (hash) => ({ hash })),
    files: section(files, asStored),
    parts: section(parts, asStored),
    shared: section(shared, (scaffold) => JSON.parse(stableJson(scaffold))),
  };
  return formatJson(data, { unit, isSpaced: (key) => key === "pieces" });
}

const isText = (value: unknown): value is string => typeof value === "string";
const isTextList = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const isRecord = (value: unknown): value is Fields =>
  isMap(value) &&
  isText(value.hash) &&
  isText(value.note) &&
  isTextList(value.targets) &&
  isText(value.real ?? "") &&
  !("copyOf" in value);
const isPart = (value: unknown): boolean =>
  isRecord(value) && isText(value.file) && isTextList(value.at) && PART_TYPES.includes(value.type as PartType);
const isSpace = (value: unknown): boolean =>
  value === undefined || value === null || (isText(value) && value.trim() === "");
const isScaffold = (value: unknown): boolean =>
  isMap(value) && isSpace(value.blank) && Object.values(value.containers ?? {}).every(isSpace);

/** Throws `newer-version`, or a `SyntaxError`. A malformed entry is left out. */
export function toManifest(data: unknown): Manifest {
  if (!isMap(data) || typeof data.version !== "number") throw new SyntaxError("it has no version");
  if (data.version > FORMAT_VERSION || Number(data.renderer) > RENDERER_VERSION) {
    throw new RenderError("newer-version", "A newer version of ws published this workspace. Upgrade ws.", {
      file: MANIFEST_FILE,
    });
  }
  const section = (name: string, isValid: (value: unknown) => boolean): unknown => {
    const entries = mapValues(
      isMap(data[name]) ? data[name] : {},
      name === "sources" ? (value) => getAt(value, ["hash"]) ?? value : asRead,
    );
    return Object.values(entries).every(isValid) ? entries : pick(entries, (_key, value) => isValid(value));
  };
  return {
    version: data.version,
    sources: section("sources", isText),
    files: section("files", isRecord),
    parts: section("parts", isPart),
    shared: section("shared", isScaffold),
  } as Manifest;
}

/** Every path that the records name, a shared file under each of its names. */
export function pathsOnRecord({ files, parts, shared }: Pick<Manifest, "files" | "parts" | "shared">): string[] {
  return unique([...Object.keys(files), ...Object.values(parts).map(({ file }) => file), ...Object.keys(shared)]);
}
