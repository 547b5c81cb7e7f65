import {
  RenderError,
  findConflict,
  finding,
  foldCase,
  foldersAbove,
  groupBy,
  hashContent,
  isSafePath,
  isWiderThan,
  listFiles,
  modeWithin,
  statusBehind,
  unique,
  uniqueBy,
  unlessFaulty,
  type Diagnostic,
  type Disk,
  type DiskFile,
} from "@ws/repo";
import { realOnRecord, released } from "../record/places.js";
import { isStampOf } from "../record/stamps.js";
import type { FileRecord, Manifest } from "../record/types.js";
import type { FileOutput } from "../wanted.js";
import { judgeText, stampAfter, type Case, type Standing } from "./judge.js";
import {
  holdsOthersWork,
  isSelected,
  joinDifferences,
  mayRemove,
  orFault,
  type Differences,
  type Scope,
} from "./scope.js";

const RUN_BIT = process.platform === "win32" ? 0 : 0o100;

interface FileComparison extends Partial<Differences> {
  restyled?: RestyledFile;
  /** What the manifest is to say of the path. */
  record?: [path: string, record: FileRecord];
}

/** An output that stays in a style of its own. */
export interface RestyledFile {
  path: string;
  found: Buffer;
  wanted: Buffer;
}

/** A wanted file, with where it really goes and what is there. */
interface Located {
  output: FileOutput;
  real: string;
  file: DiskFile | undefined;
}

function isSameFile(disk: Disk, a: string, b: string): boolean {
  const [first, second] = [statusBehind(disk, a), statusBehind(disk, b)];
  // On Windows a file's number can be too large to be exact.
  return first !== undefined && first.ino === second?.ino && first.birthtimeMs === second.birthtimeMs;
}

/** A test for the paths whose present content is only orphans, and so is about to go. */
function vacatedTest({ disk, records }: Scope, orphans: readonly string[]): (path: string) => boolean {
  if (orphans.length === 0) return () => false;
  const byFold = new Map(orphans.map((path) => [foldCase(path), path]));
  const folders = new Set(orphans.flatMap(foldersAbove));
  return (path) => {
    // Where names ignore case, an output renamed from `Foo` to `foo` finds its old self under the new name.
    const twin = byFold.get(foldCase(path));
    if (twin && isSameFile(disk, twin, path)) return true;
    // A folder of orphans gives way to a file of its name.
    if (!folders.has(path) || !disk.hasFolder(disk.resolve(path))) return false;
    const { files, diagnostics } = listFiles(disk, path);
    return diagnostics.length === 0 && files.every((inner) => records.files.has(inner));
  };
}

function findCollision(output: FileOutput, other: FileOutput): Diagnostic[] {
  const { path, note } = output;
  const differOnlyInCase = other.path !== path && foldCase(other.path) === foldCase(path);
  if (other.hash === output.hash && !differOnlyInCase) return [];
  return [
    finding(
      "output-collision.files",
      { path: other.path, note: other.note, otherPath: path, otherNote: note },
      { file: note },
    ),
  ];
}

/** The records by the real place at which ws wrote each. */
type Proofs = ReadonlyMap<string, readonly FileRecord[]>;

function proofsIn({ records }: Scope): Proofs {
  const all = [...records.files].flatMap(([path, known]) =>
    known.map((record) => ({ at: record.real ?? path, record })),
  );
  return new Map(
    Array.from(
      groupBy(all, ({ at }) => at),
      ([at, same]) => [at, same.map(({ record }) => record)],
    ),
  );
}

function earlierText({ findEarlier }: Scope, real: string): Case["textOf"] {
  return (stamp) => findEarlier(real, (bytes) => isStampOf(stamp, { bytes, hash: hashContent(bytes) }));
}

function compareWithDisk(
  scope: Scope,
  { output, real, file }: Located,
  writtenAt: Proofs,
  gists: Map<string, string>,
): FileComparison {
  const { path, bytes: after, note, notes, targets } = output;
  const proofs = writtenAt.get(real) ?? [];
  const records = unique([...(scope.records.files.get(path) ?? scope.records.files.get(real) ?? []), ...proofs]);
  const exposure = scope.exposureOf(output);
  const before = file?.bytes;
  // A power cut can leave an output empty, and an empty file holds nothing to lose.
  const isMissing = !before || (before.length === 0 && after.length > 0 && records.length > 0);
  const found = isMissing
    ? undefined
    : { bytes: before, hash: before.equals(after) ? output.hash : hashContent(before) };
  const textOf = earlierText(scope, real);
  const standing: Standing = found
    ? judgeText(scope, { path, found, wanted: output, records, textOf })
    : { state: "missing" };
  const lacksRunBit =
    output.mode !== undefined && file !== undefined && (output.mode & RUN_BIT) !== (file.mode & RUN_BIT);
  const isTooOpen = !standing.state && file !== undefined && isWiderThan(exposure, file.mode);
  const state = standing.state ?? (lacksRunBit || isTooOpen ? "stale" : undefined);
  const stamp = stampAfter(
    state ? { state } : standing,
    { found, wanted: output, records },
    notes !== undefined,
    gists,
  );
  const importedAs = records.findLast((one) => one.importedAs && output.hash.startsWith(one.importedAs))?.importedAs;
  const recordAt = (place: string | undefined): FileComparison["record"] => [
    path,
    Object.assign({ real: place, importedAs, note, notes, targets }, stamp),
  ];
  // A file that ws has only found behind a link serves as it is, but does not become one that ws wrote there.
  const record = recordAt(proofs.length > 0 ? realOnRecord(path, real) : undefined);
  if (!state && found && standing.style === "kept")
    return { record, restyled: { path, found: found.bytes, wanted: after } };
  // Other line ends are no drift, but a copied script gets its exact bytes back.
  if (!state && !standing.style && (output.mode === undefined || before?.equals(after))) return { record };
  if (scope.wasRead(real)) throw new RenderError(finding("output-collision.note", { real }));
  const isUnproven = found !== undefined && proofs.length === 0 && (real !== path || records.length > 0);
  const backUp = holdsOthersWork(state) || standing.needsCopy === true || isUnproven;
  const copyOf = records.at(-1)?.copyOf?.original;
  const isConflicted = standing.needsCopy && findConflict(String(before)) !== undefined;
  return {
    record: recordAt(realOnRecord(path, real)),
    drift: state
      ? [
          {
            state,
            path,
            note,
            targets,
            before,
            after,
            ...(isConflicted && { isConflicted }),
            ...(isTooOpen && { isTooOpen }),
            ...(copyOf && { copyOf }),
          },
        ]
      : [],
    changes: [
      {
        action: file ? "update" : "create",
        path,
        real,
        before,
        after,
        mode: modeWithin(exposure, output.mode ?? file?.mode),
        shared: false,
        backUp,
        targets,
      },
    ],
  };
}

function compareOrphan(
  scope: Scope,
  path: string,
  writtenAt: Proofs,
  claimed: ReadonlyMap<string, FileOutput>,
): FileComparison {
  const known = scope.records.files.get(path) ?? [];
  const record = known.at(-1) as FileRecord;
  const { note, targets, copyOf } = record;
  if (!mayRemove(scope, record)) return { record: copyOf ? [copyOf.path, copyOf.record] : [path, record] };
  const file = scope.disk.read(path);
  const heir = file && claimed.get(foldCase(file.real));
  if (!file || (heir && foldCase(heir.path) !== foldCase(path))) return {};
  const { real, bytes } = file;
  const records = writtenAt.get(real) ?? [];
  if (scope.wasRead(real)) return { diagnostics: [released(path, "Through a link, this is now a file of your own")] };
  if (records.length === 0)
    return {
      diagnostics: [
        released(path, "No note goes here any more, but ws did not write the file that is here now", "warning"),
      ],
    };
  scope.checkPlace(path, real);
  const found = { bytes, hash: hashContent(bytes) };
  const standing = judgeText(scope, { path, found, wanted: undefined, records, textOf: earlierText(scope, real) });
  const isEdited = bytes.length > 0 && standing.state === "edited";
  const backUp =
    isEdited || standing.needsCopy === true || scope.mayBeMoved?.({ note, path, hash: found.hash }) === true;
  const sides = { path, before: bytes, after: undefined, targets };
  return {
    drift: [{ state: isEdited ? "edited" : "orphaned", ...sides, note, ...(copyOf && { copyOf: copyOf.original }) }],
    changes: [{ action: "remove", ...sides, real, shared: false, backUp }],
  };
}

/** Names what ws wrote by way of a link that now leads elsewhere. Nothing vouches for that place, so the file stays. */
function findLeftBehind({ disk, records }: Scope, isKept: (real: string) => boolean): Diagnostic[] {
  return [...records.files].flatMap(([path, known]) => {
    const { real } = known.at(-1) as FileRecord;
    const isLeft =
      real !== undefined && isSafePath(real) && unlessFaulty(() => disk.resolve(path) !== real && disk.exists(real));
    return isLeft && !isKept(real)
      ? released(real, "ws wrote this by way of a link that no longer leads here", "warning")
      : [];
  });
}

/** Holds each whole-file output against the disk and the records. */
export function compareFiles(
  scope: Scope,
  outputs: readonly FileOutput[],
  onProgress?: (message: string) => void,
): Differences & Pick<Manifest, "files"> & { restyled: RestyledFile[] } {
  const { disk, records } = scope;
  const wanted = new Set(outputs.map(({ path }) => path));
  const orphans = [...records.files.keys()].filter((path) => !wanted.has(path));
  const isVacated = vacatedTest(scope, orphans);
  const writtenAt = proofsIn(scope);
  /** By folded real path: the output that decides what is written there. */
  const claimed = new Map<string, FileOutput>();
  /** Several targets often get the same text. */
  const gists = new Map<string, string>();

  function compareWanted(output: FileOutput): FileComparison {
    const { path, targets } = output;
    const selected = isSelected(scope, targets);
    const file = selected && !isVacated(path) ? disk.readExpecting(path, output) : undefined;
    const real = file?.real ?? disk.resolve(path);
    scope.checkPlace(path, real);
    const place = foldCase(real);
    const other = claimed.get(place);
    const decides = selected && !(other && isSelected(scope, other.targets));
    if (decides || !other) claimed.set(place, output);
    const diagnostics = other && findCollision(output, other);
    const last = records.files.get(path)?.at(-1);
    if (!selected)
      return { record: last?.copyOf ? [last.copyOf.path, last.copyOf.record] : last && [path, last], diagnostics };
    const compared = compareWithDisk(scope, { output, real, file }, writtenAt, gists);
    return { ...(decides ? compared : { record: compared.record }), diagnostics };
  }

  const compared: FileComparison[] = [
    ...outputs.map((output, index) => {
      onProgress?.(`Comparing ${index + 1}/${outputs.length}`);
      return orFault(output.path, () => compareWanted(output));
    }),
    ...orphans.map((path) => orFault(path, () => compareOrphan(scope, path, writtenAt, claimed))),
  ];
  const found = joinDifferences(compared);
  // Two paths may lead to one orphan.
  const changes = uniqueBy(found.changes, ({ action, real }) => `${action} ${real}`);
  const isKept = (real: string): boolean =>
    claimed.has(foldCase(real)) || changes.some((change) => change.real === real);
  return {
    ...found,
    changes,
    diagnostics: [...found.diagnostics, ...findLeftBehind(scope, isKept)],
    restyled: compared.flatMap(({ restyled }) => restyled ?? []),
    files: Object.fromEntries(compared.flatMap(({ record }) => (record ? [record] : []))),
  };
}
