// `sed -i`, `cp -L` and many editors turn a link into a copy, which then falls behind without anyone knowing.
import { posix } from "node:path";
import {
  attempt,
  childPath,
  folderOf,
  foldersAbove,
  hashContent,
  isSafePath,
  once,
  statusAt,
  walkBelow,
  type Diagnostic,
  type Disk,
} from "@ws/repo";
import { holdsLink } from "../compare/links.js";
import { released, wasWrittenAt, type Surroundings } from "./places.js";
import type { FileRecord, Records } from "./types.js";

/** The regular files of a copy, each by what follows the copy's own path. */
function listCopy(disk: Disk, real: string, isFolder: boolean): string[] {
  if (!isFolder) return [""];
  return walkBelow(disk, real).flatMap(({ folder, entries }) =>
    entries.flatMap((entry) => (entry.isFile() ? `/${childPath(folder, entry.name)}` : [])),
  );
}

/** A file record for each file of the copy, with the hash that it has if nobody has edited it. */
function recordsOfCopy(
  { disk, findEarlier }: Surroundings,
  path: string,
  target: string,
  record: FileRecord,
): { files: [string, FileRecord[]][]; isEdited: boolean } {
  const real = disk.resolveFolderOf(path);
  const judged = listCopy(disk, real, disk.hasFolder(real)).map((inner) => {
    const [copy, original] = [disk.read(real + inner), disk.read(target + inner)];
    const hash = copy && hashContent(copy.bytes);
    const isSame = (bytes: Buffer): boolean => hashContent(bytes) === hash;
    const isUnchanged = (original && isSame(original.bytes)) || findEarlier(original?.real ?? target + inner, isSame);
    return { inner, hash: isUnchanged ? hash : original && hashContent(original.bytes), isEdited: !isUnchanged };
  });
  const { note, targets } = record;
  return {
    isEdited: judged.some(({ isEdited }) => isEdited),
    // A file that the link never showed is the person's, and gets no record.
    files: judged.flatMap(({ inner, hash }): [string, FileRecord[]][] =>
      hash === undefined
        ? []
        : [
            [
              path + inner,
              [{ hash, note, targets, real: real + inner, copyOf: { path, record, original: target + inner } }],
            ],
          ],
    ),
  };
}

/** The records, in which a copy that stands in a link's place counts as ws's files: unchanged ones, or edited ones. */
export function withCopiedLinks(
  records: Records,
  around: Surroundings,
): { records: Records; diagnostics: Diagnostic[] } {
  const { disk, isInput } = around;
  const [files, links] = [new Map(records.files), new Map(records.links)];
  const diagnostics: Diagnostic[] = [];
  // After a publish that was killed, or a merge, a place can be on record in both forms.
  const copies = once(
    () =>
      new Set(
        [...records.files.keys(), ...records.parts.map(({ file }) => file)].flatMap((path) => [
          path,
          ...foldersAbove(path),
        ]),
      ),
  );

  function settle(path: string, record: FileRecord): void {
    const real = disk.resolveFolderOf(path);
    const stats = statusAt(disk, real);
    if (!stats || stats.isSymbolicLink() || holdsLink(disk, path, records.links.get(path) ?? [])) return;
    const target = posix.join(folderOf(real), record.link ?? "");
    // An original that was moved here, with a link left in its place, is no copy.
    const hasOriginal = isSafePath(target) && disk.exists(target) && disk.resolve(target) !== real;
    const copy =
      !copies().has(path) && wasWrittenAt(path, real, record) && hasOriginal
        ? recordsOfCopy(around, path, target, record)
        : undefined;
    links.delete(path);
    if (copy && !(copy.isEdited && isInput(real))) for (const [inner, known] of copy.files) files.set(inner, known);
    else if (!copies().has(path))
      diagnostics.push(released(path, "Where ws had a link, there is now something of your own", "warning"));
  }

  for (const [path, known] of records.links) attempt(diagnostics, path, () => settle(path, known.at(-1) as FileRecord));
  return { records: { ...records, files, links }, diagnostics };
}
