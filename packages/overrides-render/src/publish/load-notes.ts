import { posix } from "node:path";
import { diagnostic, type Diagnostic } from "../diagnostics.js";
import { attempt } from "../errors.js";
import { LIMITS } from "../limits.js";
import { DEFAULT_STEM, KIND_FOLDERS } from "../note/fields.js";
import { readPath } from "../note/identity.js";
import { parseNote } from "../note/parse.js";
import type { Note, ParseOptions } from "../note/types.js";
import { didYouMean, foldCase } from "../text.js";
import { groupBy } from "../values.js";
import { decode, type Disk } from "../workspace/disk.js";
import { hashContent } from "../workspace/hash.js";
import { listNotes, type NoteFiles } from "../workspace/vault.js";

/** A file beside a skill. */
export interface Asset {
  /** Relative to the skill's folder. */
  name: string;
  bytes: Buffer;
  hash: string;
  mode: number;
}

export interface LoadedNote {
  note: Note;
  assets: Asset[];
}

export interface Vault {
  notes: LoadedNote[];
  /** The hash of every file read, by path. */
  sources: Record<string, string>;
}

/** A README or a page of prose in the vault is no note, and no mistake either. */
function isProse(text: string, options: ParseOptions): boolean {
  if (readPath(options).kind !== undefined) return /\/README\.md$/i.test(options.path ?? "") && !/^\s*---/.test(text);
  const ownKey = new RegExp(`^${options.stem ?? DEFAULT_STEM}-[\\w-]+:`, "im");
  return !ownKey.test(text);
}

export function loadNote(
  disk: Disk,
  files: NoteFiles,
  settings: ParseOptions,
  vault: Vault,
  diagnostics: Diagnostic[],
): void {
  const { path } = files;
  const file = attempt(diagnostics, path, () => disk.read(path, LIMITS.noteBytes));
  const text = file && attempt(diagnostics, path, () => decode(file.bytes).text);
  if (!file || text === undefined) return;
  vault.sources[path] = hashContent(file.bytes);
  const assets = files.assets.flatMap((asset) => {
    const read = attempt(diagnostics, asset, () => disk.read(asset));
    if (!read) return [];
    const hash = (vault.sources[asset] = hashContent(read.bytes));
    return { name: asset.slice(posix.dirname(path).length + 1), bytes: read.bytes, hash, mode: read.mode };
  });
  const options = { ...settings, path };
  if (isProse(text, options)) {
    const hint = didYouMean(posix.basename(posix.dirname(path)), Object.values(KIND_FOLDERS));
    const message = `This file is not published: it has no kind, by its folder or by a key.${hint}`;
    if (!/\/README\.md$/i.test(path))
      diagnostics.push(diagnostic(hint ? "warning" : "info", "not-a-note", message, { file: path }));
    return;
  }
  if (text.trim() === "")
    return void diagnostics.push(
      diagnostic("error", "empty-note", "This note is empty. Write it, or delete it.", { file: path }),
    );
  const parsed = parseNote(text, options);
  diagnostics.push(...parsed.diagnostics);
  if (parsed.ok) vault.notes.push({ note: parsed.note, assets });
}

/** Two notes with one name would overwrite or hide each other, on some file system or in some harness. */
function findDuplicates(notes: readonly Note[]): Diagnostic[] {
  const clashes = new Map<string, Diagnostic>();
  const isKnownByName = ({ kind }: Note): boolean => kind === "skill" || kind === "agent" || kind === "mcp";
  const overlap = (a: Note, b: Note): boolean =>
    !a.targets || !b.targets || a.targets.some((id) => b.targets?.includes(id));
  for (const [candidates, nameOf] of [
    [notes, (note: Note) => note.id],
    [notes.filter(isKnownByName), (note: Note) => note.name],
  ] as const) {
    for (const [first, ...others] of groupBy(candidates, (note) => `${note.kind} ${foldCase(nameOf(note))}`).values()) {
      for (const other of others) {
        if (foldCase(first.id) !== foldCase(other.id) && !overlap(first, other)) continue;
        const message = `${first.path} and ${other.path} are both the ${first.kind} "${nameOf(first)}". Rename one.`;
        clashes.set(
          `${first.path} ${other.path}`,
          diagnostic("error", "duplicate-name", message, { file: other.path }),
        );
      }
    }
  }
  return [...clashes.values()];
}

export function loadVault(
  disk: Disk,
  settings: ParseOptions,
  diagnostics: Diagnostic[],
  onProgress?: (message: string) => void,
): Vault {
  const vault: Vault = { notes: [], sources: {} };
  const found = listNotes(disk, settings.vault ?? "", diagnostics);
  for (const [index, files] of found.entries()) {
    onProgress?.(`Reading notes ${index + 1}/${found.length}`);
    loadNote(disk, files, settings, vault, diagnostics);
  }
  for (const clash of findDuplicates(vault.notes.map(({ note }) => note))) diagnostics.push(clash);
  return vault;
}
