import { posix } from "node:path";
import { KIND_FOLDERS } from "@ws/harnesses";
import { parseNote, type Note, type ParseOptions } from "@ws/overrides-render";
import { DEFAULT_STEM, readPath } from "@ws/overrides-render/internal";
import {
  LIMITS,
  attempt,
  decode,
  didYouMean,
  finding,
  folderOf,
  hashContent,
  refusal,
  type Diagnostic,
  type Result,
} from "@ws/repo";
import { checkConflicts } from "./conflicts.js";
import { listNotes, type NoteFiles } from "./files.js";
import { joinListings, type Asset, type NoteListing, type NoteSource, type SourceRequest } from "./listing.js";

/** A README or a page of prose in the vault is no note, and no mistake either. */
function isProse(text: string, options: ParseOptions): boolean {
  if (readPath(options).kind !== undefined) return /\/README\.md$/i.test(options.path ?? "") && !/^\s*---/.test(text);
  const ownKey = new RegExp(`^${options.stem ?? DEFAULT_STEM}-[\\w-]+:`, "im");
  return !ownKey.test(text);
}

function describeProse(path: string): Diagnostic[] {
  if (/\/README\.md$/i.test(path)) return [];
  const hint = didYouMean(posix.basename(posix.dirname(path)), Object.values(KIND_FOLDERS));
  return [finding("not-a-note", { hint }, { file: path, severity: hint ? "warning" : "info" })];
}

function readNoteText(text: string, options: ParseOptions & { path: string }): Result<{ note: Note }> {
  if (isProse(text, options)) return { ok: false, diagnostics: describeProse(options.path) };
  if (text.trim() === "") return refusal(finding("empty-note", {}, { file: options.path }));
  return parseNote(text, options);
}

/** One note of the vault, with the files beside it. */
export function loadNote({ disk, options }: SourceRequest, { path, assets: beside }: NoteFiles): NoteListing {
  const diagnostics: Diagnostic[] = [];
  const file = attempt(diagnostics, path, () => disk.read(path, LIMITS.noteBytes));
  const text = file && attempt(diagnostics, path, () => decode(file.bytes).text);
  if (!file || text === undefined) return { notes: [], files: {}, diagnostics };
  const folder = `${folderOf(path)}/`;
  const assets = beside.flatMap((asset): Asset[] => {
    const read = attempt(diagnostics, asset, () => disk.read(asset));
    return read
      ? [{ name: asset.slice(folder.length), bytes: read.bytes, hash: hashContent(read.bytes), mode: read.mode }]
      : [];
  });
  const conflicts = [
    { path, bytes: file.bytes },
    ...assets.map(({ name, bytes }) => ({ path: folder + name, bytes })),
  ].flatMap((one) => checkConflicts(disk, one));
  if (conflicts.length > 0) return { notes: [], files: {}, diagnostics: [...diagnostics, ...conflicts] };
  const parsed = readNoteText(text, { ...options, path });
  return {
    notes: parsed.ok ? [{ note: parsed.note, assets }] : [],
    files: {
      [path]: hashContent(file.bytes),
      ...Object.fromEntries(assets.map(({ name, hash }) => [folder + name, hash])),
    },
    diagnostics: [...diagnostics, ...parsed.diagnostics],
  };
}

/** The notes in the workspace's vault. */
export const vaultSource: NoteSource = {
  list(request) {
    const { notes, diagnostics } = listNotes(request.disk, request.options.vault ?? "");
    const loaded = notes.map((files, index) => {
      request.onProgress?.(`Reading notes ${index + 1}/${notes.length}`);
      return loadNote(request, files);
    });
    return joinListings([{ notes: [], files: {}, diagnostics }, ...loaded]);
  },
};
