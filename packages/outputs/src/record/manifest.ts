import {
  finding,
  formatJson,
  getAt,
  isMap,
  MANIFEST_FILE,
  mapValues,
  pick,
  RenderError,
  sameData,
  sha256,
  sortedByKey,
  stableJson,
  unique,
  type Fields,
} from "@ws/repo";
import { stampFromPieces } from "./stamps.js";
import { PART_TYPES, type FileRecord, type Manifest, type PartType } from "./types.js";

/** Since 2 it is laid out so that branches merge. Since 4 a record says where a link on its way led, and that of a link is one line. */
export const FORMAT_VERSION = 4;
/** Raise this when the same note starts to give other output, so that an older ws does not write it back. */
const RENDERER_VERSION = 4;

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

/** A link's record is one text, which no formatter breaks into lines. */
const LINK_LINE = /^(.+), from (.+), for ([\w -]+)$/s;

function asLine(record: FileRecord): string | undefined {
  const line = `${record.link}, from ${record.note}, for ${record.targets.join(" ")}`;
  return record.link !== undefined && sameData(asRead(line), record) ? line : undefined;
}

function asRead(stored: unknown): unknown {
  const [, link, note, targets] = (isText(stored) && LINK_LINE.exec(stored)) || [];
  if (link !== undefined) return { hash: sha256(link), link, note, targets: targets?.split(" ") };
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
    files: section(files, (record) => (version >= 4 && asLine(record)) || asStored(record)),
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
    throw new RenderError(finding("newer-version.workspace", {}, { file: MANIFEST_FILE }));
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
