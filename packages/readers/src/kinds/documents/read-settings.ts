// Agents and commands that a harness's settings define, in place of a file each.
import { posix } from "node:path";
import type { DocumentSpec } from "@ws/harnesses";
import { findRemovable, parseSettings, readSettingsFile, readSettingsText } from "@ws/outputs";
import { fillPath } from "@ws/overrides-render/internal";
import {
  attempt,
  folderOf,
  getAt,
  isMap,
  isSafePath,
  readText,
  sameData,
  toLf,
  trimLines,
  type Fields,
} from "@ws/repo";
import { leave, notImported, type Item, type Scan } from "../../items/item.js";
import { documentItem, readDocuments, type DocumentFile, type DocumentReader, type DocumentParts } from "./read.js";

/** An entry's keys with those of the file that it names, and its body. Undefined if it only tunes something else. */
function readEntry(
  { disk }: Scan,
  { settingsKeys }: DocumentSpec,
  path: string,
  entry: Fields,
): (DocumentParts & { file?: string; reads: string[] }) | undefined {
  const { [settingsKeys?.file ?? ""]: named, ...given } = entry;
  const beside = (name: string): string => posix.join(folderOf(path), name);
  const file = typeof named === "string" ? beside(named) : undefined;
  if (file !== undefined && !(isSafePath(file) && disk.exists(file))) return undefined;
  const { [settingsKeys?.body ?? ""]: written, ...data } = { ...(file && readSettingsFile(disk, file)), ...given };
  if (typeof written !== "string") return undefined;
  const inserted = /^\{file:([^{}~]+)\}$/.exec(written.trim())?.[1];
  const body = inserted !== undefined && isSafePath(beside(inserted)) ? readText(disk, beside(inserted)) : written;
  const isPlain =
    body !== undefined &&
    !/\{(?:file|env):/.test(inserted === undefined ? JSON.stringify(entry) : JSON.stringify(data));
  return isPlain && body !== `{file:${inserted}}`
    ? {
        data,
        body: `${trimLines(toLf(body))}\n`,
        comments: [],
        file,
        reads: [file ?? [], inserted === undefined ? [] : beside(inserted)].flat(),
      }
    : undefined;
}

function readEntries(scan: Scan, reader: DocumentReader, path: string, fileIds: ReadonlySet<string>): Item[] {
  const { target, kind, spec } = reader;
  const { at = [] } = spec.inSettings ?? {};
  const text = readSettingsText(scan.disk, path);
  const entries = getAt(parseSettings(path, text), at);
  const isOwned = (name: string): boolean =>
    scan.records.parts.some((record) => record.file === path && sameData(record.at, [...at, name]));
  return Object.entries(isMap(entries) ? entries : {}).flatMap(([id, entry]) => {
    if (!isMap(entry) || isOwned(id)) return [];
    const source = readEntry(scan, spec, path, entry);
    // An entry named like a file only tunes that file.
    if (fileIds.has(id) && !source?.file) return [];
    const [part] = source && isSafePath(id) ? findRemovable(path, text, { type: "key", at: [...at, id] }) : [];
    if (!source || !part) {
      const reason = `the ${kind} "${id}" has no text of its own that ws can take out. To share it, move it to ${fillPath(spec.path, id)}.`;
      scan.diagnostics.push(notImported(path, reason, target));
      return leave(scan, { target, kind, id });
    }
    const files = [path, source.file ?? []]
      .flat()
      .map((name) => ({ path: name, bytes: scan.disk.read(name)?.bytes ?? Buffer.alloc(0) }));
    const data = spec.required?.includes("name") ? { ...source.data, name: id } : source.data;
    const item = documentItem(reader, { id, path }, { ...source, data, comments: part.comments ?? [] });
    return reader.refine({ ...item, files, reads: source.reads, part, isInSettings: true });
  });
}

/** The files of a kind, and the entries in the harness's settings that define it too. */
export function readWithSettings(scan: Scan, reader: DocumentReader, files: readonly DocumentFile[]): Item[] {
  const ids = new Set(files.map(({ id }) => id));
  const entries = (reader.spec.inSettings?.paths ?? [])
    .filter(scan.wants)
    .flatMap((path) => attempt(scan.diagnostics, path, () => readEntries(scan, reader, path, ids)) ?? []);
  const named = new Set(entries.flatMap((item) => item.files.map(({ path }) => path)));
  return [
    ...entries,
    ...readDocuments(
      scan,
      reader,
      files.filter(({ path }) => !named.has(path)),
    ),
  ];
}
