import { statSync } from "node:fs";
import { diagnostic } from "../diagnostics.js";
import { RenderError, attempt } from "../errors.js";
import { foldCase } from "../text.js";
import { isInside, isSafePath, type DiskFile } from "../workspace/disk.js";
import { hashContent } from "../workspace/hash.js";
import type { FileRecord } from "../workspace/manifest.js";
import { listFiles } from "../workspace/walk.js";
import type { OutputState } from "./changes.js";
import { isSelected, mayRemove, type Ledger } from "./ledger.js";
import type { FileOutput } from "./outputs.js";

const RUN_BIT = process.platform === "win32" ? 0 : 0o100;

export function checkDestination({ vault, disk }: Ledger, path: string, real: string): void {
  if (!isSafePath(path))
    throw new RenderError("unsafe-path", "ws does not write a file of this name. Rename its note.");
  if (isInside(real, vault) || (real !== path && isInside(real, disk.resolve(vault)))) {
    throw new RenderError(
      "unsafe-path",
      `This output would land in the vault (${real}) and overwrite notes. Remove the link, or move the vault.`,
    );
  }
}

function stateOf(
  output: FileOutput,
  file: DiskFile | undefined,
  records: readonly FileRecord[] | undefined,
): OutputState | undefined {
  // A power cut can leave an output empty, and an empty file holds nothing to lose.
  if (!file || (file.bytes.length === 0 && output.bytes.length > 0 && records)) return "missing";
  const hash = file.bytes.equals(output.bytes) ? output.hash : hashContent(file.bytes);
  if (hash === output.hash)
    return output.mode === undefined || (output.mode & RUN_BIT) === (file.mode & RUN_BIT) ? undefined : "stale";
  if (!records) return "foreign";
  return records.some((record) => record.hash === hash) ? "stale" : "edited";
}

/** Where names ignore case, a note renamed from `Foo` to `foo` finds its old output under the new name. */
function isSameFile({ disk }: Ledger, a: string, b: string): boolean {
  const [first, second] = [a, b].map(
    (path) => statSync(`${disk.root}/${path}`, { throwIfNoEntry: false, bigint: true })?.ino,
  );
  return first !== undefined && first === second;
}

function compareOrphan(
  ledger: Ledger,
  path: string,
  records: FileRecord[],
  claimed: ReadonlyMap<string, FileOutput>,
): void {
  const record = records.at(-1) as FileRecord;
  if (!mayRemove(ledger, record.targets)) return void (ledger.next.files[path] = record);
  // A link is removed, not what it points to.
  const real = ledger.disk.resolveFolderOf(path);
  const file = ledger.disk.read(path);
  if (
    !file ||
    (claimed.has(foldCase(file.real)) && foldCase(claimed.get(foldCase(file.real))?.path ?? "") !== foldCase(path))
  )
    return;
  checkDestination(ledger, path, real);
  const hash = hashContent(file.bytes);
  const edited = file.bytes.length > 0 && !records.some((known) => known.hash === hash);
  const { note, targets } = record;
  ledger.drift.push({
    state: edited ? "edited" : "orphaned",
    path,
    note,
    targets,
    before: file.bytes,
    after: undefined,
  });
  ledger.changes.push({
    action: "remove",
    path,
    real,
    before: file.bytes,
    after: undefined,
    shared: false,
    backUp: edited,
    targets,
  });
}

/** Holds each whole-file output against the disk and the records. */
export function compareFiles(
  ledger: Ledger,
  outputs: readonly FileOutput[],
  onProgress?: (message: string) => void,
): void {
  const { disk, records, next, diagnostics } = ledger;
  const wanted = new Set(outputs.map(({ path }) => path));
  const orphans = [...records.files].filter(([path]) => !wanted.has(path));
  const orphanByFold = new Map(orphans.map(([path]) => [foldCase(path), path]));
  const claimed = new Map<string, FileOutput>();

  const orphanFolders = new Set(
    orphans.flatMap(([path]) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))),
  );
  /** A folder of orphans gives way to a file of its name. */
  const givesWay = (path: string): boolean =>
    orphanFolders.has(path) &&
    disk.hasFolder(disk.resolve(path)) &&
    listFiles(disk, path, []).every((inner) => records.files.has(inner));

  function compare(output: FileOutput): void {
    const { path, bytes, hash, note, targets } = output;
    const known = records.files.get(path);
    const selected = isSelected(ledger, targets);
    const folded = foldCase(path);
    const twin = orphanByFold.get(folded);
    const file =
      selected && !givesWay(path) && !(twin && isSameFile(ledger, twin, path))
        ? disk.readExpecting(path, bytes)
        : undefined;
    const real = file?.real ?? disk.resolve(path);
    const place = real === path ? folded : foldCase(real);
    checkDestination(ledger, path, real);
    const record = selected ? { hash, note, targets } : known?.at(-1);
    if (record) next.files[path] = record;
    const other = claimed.get(place);
    if (other && (other.hash !== hash || (other.path !== path && foldCase(other.path) === folded))) {
      const message = `${other.path} (from ${other.note}) and ${path} (from ${note}) are one file, but need different content. Rename a note, or remove the link.`;
      diagnostics.push(diagnostic("error", "output-collision", message, { file: note }));
    }
    if (!selected && !other) claimed.set(place, output);
    if (!selected || (other && isSelected(ledger, other.targets))) return;
    claimed.set(place, output);
    const state = stateOf(output, file, known ?? records.files.get(real));
    if (state) ledger.drift.push({ state, path, note, targets, before: file?.bytes, after: bytes });
    // Other line ends are no drift, but a script beside a skill gets its exact bytes back.
    else if (output.mode === undefined || file?.bytes.equals(bytes)) return;
    const [mode, backUp] = [output.mode ?? file?.mode, state === "edited" || state === "foreign"];
    ledger.changes.push({
      action: file ? "update" : "create",
      path,
      real,
      before: file?.bytes,
      after: bytes,
      mode,
      shared: false,
      backUp,
      targets,
    });
  }

  for (const [index, output] of outputs.entries()) {
    onProgress?.(`Comparing ${index + 1}/${outputs.length}`);
    attempt(diagnostics, output.path, () => compare(output));
  }
  for (const [path, known] of orphans) attempt(diagnostics, path, () => compareOrphan(ledger, path, known, claimed));
}
