// The notes that may be handed out, each with the files that it needs.
import { join } from "node:path";
import { KIND_FOLDERS, SOURCES_FOLDER, type Target } from "@ws/harnesses";
import type { Note } from "@ws/overrides-render";
import {
  childPath,
  CONFIG_FILE,
  finding,
  firstOf,
  folderOf,
  isInside,
  LICENCE,
  listFolder,
  nameOf,
  unique,
  uniqueBy,
  type Diagnostic,
} from "@ws/repo";
import { findSecretInNote, type LoadedNote, type Workspace } from "@ws/workspace";
import { openSite, type Whereabouts } from "./locate.js";
import { isScript } from "./neighbours.js";
import type { WorkspaceNotes } from "./open.js";
import { assetsOf, FILES_FOLDER, openPackable, type CarriedFile, type Obstacle, type Packable } from "./packable.js";
import { findPaths } from "./paths.js";
import { makePortable, type PortableNote } from "./portable.js";

export interface Chosen {
  notes: PortableNote[];
  /** What `include` lists, and the licences of sources. It goes into every plugin. */
  included: CarriedFile[];
  diagnostics: Diagnostic[];
}

interface Sifted<T> {
  kept: T[];
  diagnostics: Diagnostic[];
}

const fileOf = ({ path = "" }: Note): string => path.replace(/#.*/, "");

export const isMeantFor = ({ targets }: Note, { id }: Target): boolean => targets?.includes(id) ?? true;

function describe({ code, reason }: Obstacle, isNote: boolean, path: string, note?: Note): Diagnostic {
  return finding(`${code}.held-back`, { isNote, reason, path }, { file: note?.path ?? path, severity: "warning" });
}

function siftFiles(packable: Packable, files: readonly CarriedFile[], note?: Note): Sifted<CarriedFile> {
  const judged = files.map((file) => ({ file, obstacle: packable.obstacleTo(file) }));
  return {
    kept: judged.flatMap(({ file, obstacle }) => (obstacle ? [] : file)),
    diagnostics: judged.flatMap(({ file, obstacle }) => (obstacle ? describe(obstacle, false, file.source, note) : [])),
  };
}

function findObstacle(
  { config }: Workspace,
  { isIgnored }: WorkspaceNotes,
  { note, originals }: LoadedNote,
): Obstacle | undefined {
  if (config.plugin?.include?.includes(fileOf(note))) return undefined;
  if (originals?.[0]?.isInstructions)
    return { code: "not-packed", reason: "these are the instructions for this repository" };
  const secret = findSecretInNote({ note, assets: [] });
  if (secret) return { code: "literal-secret", reason: secret.reason };
  return isIgnored(fileOf(note)) ? { code: "not-packed", reason: "git ignores it, so it is personal" } : undefined;
}

function siftNote(
  workspace: Workspace,
  notes: WorkspaceNotes,
  packable: Packable,
  loaded: LoadedNote,
): Sifted<LoadedNote> {
  const { note } = loaded;
  const leftOut = (found: Diagnostic): Sifted<LoadedNote> => ({ kept: [], diagnostics: [found] });
  const names = [fileOf(note), ...[note.id, note.name].map((name) => `${KIND_FOLDERS[note.kind]}/${name}`)];
  if (names.some(packable.isExcluded)) return { kept: [], diagnostics: [] };
  if (!notes.targets.some((target) => isMeantFor(note, target)))
    return leftOut(finding("not-packed.other-targets", {}, { file: note.path }));
  if (note.fields.dir !== undefined && note.fields.dir !== ".")
    return leftOut(finding("not-packed.folder-rule", { dir: note.fields.dir }, { file: note.path }));
  const obstacle = findObstacle(workspace, notes, loaded);
  if (obstacle) return leftOut(describe(obstacle, true, fileOf(note), note));

  const beside = assetsOf(loaded);
  const { kept, diagnostics } = siftFiles(
    packable,
    beside.filter(({ source }) => !packable.isExcluded(source)),
    note,
  );
  const assets = loaded.assets.filter((_, index) => kept.some((file) => file === beside[index]));
  return { kept: [{ ...loaded, assets }], diagnostics };
}

/** A note cannot do without a file that it names. It may well do without one that such a file mentions. */
function siftReferences(packable: Packable, portable: PortableNote): Sifted<PortableNote> {
  const { note, references } = portable;
  for (const {
    path,
    files: [named],
  } of references) {
    const obstacle = named?.path === path ? packable.obstacleTo(named) : undefined;
    if (named && obstacle) return { kept: [], diagnostics: [describe(obstacle, true, named.source, note)] };
  }
  const sifted = references.map((reference) => ({ reference, ...siftFiles(packable, reference.files, note) }));
  return {
    kept: [{ ...portable, references: sifted.map(({ reference, kept }) => ({ ...reference, files: kept })) }],
    diagnostics: [...portable.diagnostics, ...sifted.flatMap(({ diagnostics }) => diagnostics)],
  };
}

function listIncluded(
  { config }: Workspace,
  packable: Packable,
  noteFiles: ReadonlySet<string>,
  beside: ReadonlySet<string>,
): Sifted<CarriedFile> {
  const listed = (config.plugin?.include ?? [])
    .filter((path) => !noteFiles.has(path) && !beside.has(path))
    .map((path) => ({ path, files: [packable.file(path) ?? packable.below(path)].flat() }));
  const files = uniqueBy(
    listed.flatMap((one) => one.files),
    ({ path }) => path,
  );
  const { kept, diagnostics } = siftFiles(
    packable,
    files.filter(({ source }) => !noteFiles.has(source)),
  );
  const missing = listed
    .filter((one) => one.files.length === 0)
    .map(({ path }) => finding("not-packed.include", { path }, { file: CONFIG_FILE }));
  return { kept, diagnostics: [...missing, ...diagnostics] };
}

/** Whoever passes on a source's notes passes on its licence. */
function licencesOf({ config }: Workspace, packable: Packable, packed: readonly PortableNote[]): CarriedFile[] {
  return Object.keys(config.sources ?? {})
    .map((name) => `${config.vault}/${SOURCES_FOLDER}/${name}`)
    .filter((folder) => packed.some(({ note }) => isInside(fileOf(note), folder)))
    .flatMap((folder) =>
      listFolder(join(packable.root, folder)).flatMap(({ name }) =>
        LICENCE.test(name) ? (packable.file(`${folder}/${name}`) ?? []) : [],
      ),
    );
}

/** A rule that names a script by its path does not stop the plugin's copy of it. */
function findOutrunRules(packed: readonly PortableNote[]): Diagnostic[] {
  const moved = new Set(packed.flatMap(({ references }) => references.flatMap(({ files }) => files[0]?.source ?? [])));
  return packed.flatMap(({ note }) => {
    const { deny = [], ask = [], "deny-tools": denied = [] } = note.fields;
    const outrun = [...deny, ...ask, ...denied].filter((rule) => findPaths(rule).some(({ path }) => moved.has(path)));
    return outrun.length > 0 ? finding("weak-rule.plugin-path", { rules: outrun }, { file: note.path }) : [];
  });
}

/** A script may load a file in a way that cannot be seen, so what stays behind in its folder, or in a `bin` beside that, is named. */
function findLeftNeighbours(
  { packable, noteFiles }: Whereabouts,
  packed: readonly PortableNote[],
  included: readonly CarriedFile[],
): Diagnostic[] {
  const carried = packed.flatMap(({ note, references }) =>
    references.flatMap(({ files }) => files.map((file) => ({ note, file }))),
  );
  const taken = new Set([...included, ...carried.map(({ file }) => file)].map(({ source }) => source));
  const scripts = carried.filter(
    ({ file }) => isScript(file) && isInside(file.path, FILES_FOLDER) && !file.source.includes("/.files/"),
  );
  return uniqueBy(scripts, ({ file }) => folderOf(file.source)).flatMap(({ note, file }) => {
    const folder = folderOf(file.source);
    const programs = packable
      .below(childPath(folderOf(folder), "bin"))
      .filter(({ source }) => file.bytes.includes(nameOf(source)));
    const left = [...(folder === "." ? [] : packable.below(folder)), ...programs].filter(
      (one) =>
        !taken.has(one.source) &&
        !noteFiles.has(one.source) &&
        !one.source.endsWith(".md") &&
        !packable.obstacleTo(one),
    );
    return left.length > 0
      ? finding(
          "not-packed.neighbours",
          { source: file.source, paths: firstOf(unique(left).map(({ source }) => source)) },
          { file: note.path },
        )
      : [];
  });
}

export function chooseNotes(workspace: Workspace, notes: WorkspaceNotes): Chosen {
  const packable = openPackable(workspace, notes);
  const sifted = notes.notes.map((loaded) => siftNote(workspace, notes, packable, loaded));
  const packed = sifted.flatMap(({ kept }) => kept);
  const whereabouts = openSite(packable, packed, notes.notes);
  const portable = packed.map((loaded) =>
    siftReferences(packable, makePortable(whereabouts, loaded, notes.linksIn(loaded.note))),
  );
  const beside = new Set(notes.notes.flatMap(assetsOf).map(({ source }) => source));
  const included = listIncluded(workspace, packable, whereabouts.noteFiles, beside);
  const chosen = portable.flatMap(({ kept }) => kept);
  return {
    notes: chosen,
    included: [...included.kept, ...licencesOf(workspace, packable, chosen)],
    diagnostics: [
      ...[...sifted, ...portable, included].flatMap(({ diagnostics }) => diagnostics),
      ...findOutrunRules(chosen),
      ...findLeftNeighbours(whereabouts, chosen, included.kept),
    ],
  };
}
