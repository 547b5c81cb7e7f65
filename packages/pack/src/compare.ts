// The wanted files against the packed folder and its record.
import { join } from "node:path";
import { PACKED_NOTES } from "@ws/harnesses";
import {
  FORMAT_VERSION,
  diffOf,
  holdsOthersWork,
  planOutputs,
  readHistory,
  trustedRecords,
  type Commitment,
  type Differences,
  type Drift,
  type FileOutput,
  type OutputState,
  type Scope,
  type Surroundings,
} from "@ws/outputs";
import { meansTheSameFile } from "@ws/publish/internal";
import {
  MANIFEST_FILE,
  RenderError,
  childPath,
  diagnostic,
  findInGit,
  getAt,
  isInside,
  isSafePath,
  listFiles,
  openDisk,
  openExposures,
  parseObject,
  readText,
  relativePath,
  type Diagnostic,
  type Disk,
  type Exposure,
} from "@ws/repo";
import type { Destination, Workspace } from "@ws/workspace";
import { OWN_PLACES, checkAwayFromNotes, diskAt } from "./destination.js";
import { firstOf } from "./findings.js";

export interface Compared extends Differences {
  commitment: Commitment;
}

const DIFF_LINES = 40;
const FORCE = '"ws pack --force" replace it after a backup';

const DRIFT: Record<OutputState, [code: string, message: string]> = {
  missing: ["missing-output", 'A file of the plugin is missing. Run "ws pack".'],
  stale: ["stale-output", 'A file of the plugin is behind its note. Run "ws pack".'],
  orphaned: ["orphaned-output", 'A file of the plugin is no longer wanted by any note. Run "ws pack" to remove it.'],
  edited: [
    "edited-output",
    `This file was edited by hand. Make the edit in your notes. Then delete the file, or let ${FORCE}.`,
  ],
  foreign: [
    "foreign-file",
    `This file was not written by ws, and the plugin needs its place. Move it or choose another folder with --out, or let ${FORCE}.`,
  ],
};

/** `folder` is the packed one, from the workspace's root. */
export function driftError(folder: string, { state, path, targets, before, after, isPrivate }: Drift): Diagnostic {
  const found = diagnostic("error", ...DRIFT[state], { file: childPath(folder, path), target: targets[0] });
  const showsEdit = state === "edited" && !isPrivate;
  return showsEdit ? { ...found, diff: diffOf({ before: after, after: before }, DIFF_LINES) } : found;
}

function checkFormat(disk: Disk): void {
  const format = getAt(parseObject(readText(disk, PACKED_NOTES.manifest) ?? ""), ["format"]);
  if (Number(format) > PACKED_NOTES.version)
    throw new RenderError("newer-version", "A newer version of ws packed this folder. Upgrade ws.");
}

/** A harness installs these too, as they lie in its plugin. */
function findStrays(disk: Disk, isKnown: (path: string) => boolean): Diagnostic[] {
  return OWN_PLACES.flatMap((place) => {
    const strays = listFiles(disk, place).files.filter((path) => !isKnown(path));
    const message = `ws did not write ${firstOf(strays)}, and leaves that alone. It is installed with the plugin.`;
    return strays.length > 0 ? diagnostic("warning", "unowned-output", message, { file: strays[0] }) : [];
  });
}

export function compare(
  workspace: Workspace,
  { root, stateRoot }: Destination,
  files: FileOutput[],
  exposure: Exposure,
  force = false,
): Compared {
  const [disk, workspaceDisk] = [diskAt(root), openDisk(workspace.root)];
  const folder = relativePath(workspace.root, root);
  function checkPlace(path: string, real: string): void {
    if (!isSafePath(path))
      throw new RenderError("unsafe-path", "ws does not write a file of this name. Rename its note.");
    if (real !== path)
      throw new RenderError(
        "unsafe-path",
        `A link leads from here to ${real}, and a plugin holds only files of its own. Remove the link.`,
      );
    checkAwayFromNotes(workspace, workspaceDisk, join(root, path));
  }
  checkPlace(PACKED_NOTES.folder, disk.resolve(PACKED_NOTES.folder));
  checkFormat(disk);

  const history = readHistory(diskAt(stateRoot));
  const isOwnable = (path: string): boolean => OWN_PLACES.some((place) => isInside(path, place));
  const around: Surroundings = {
    disk,
    isInput: () => false,
    findEarlier: (real, isWanted) => findInGit(root, real, isWanted),
  };
  const { records, ...trusted } = trustedRecords(
    history,
    { file: isOwnable, link: () => false, part: () => false },
    around,
  );
  const scope: Scope = {
    findEarlier: around.findEarlier,
    // `checkPlace` keeps every write away from links and notes.
    wasRead: () => false,
    // What git ignores is here only where "include" asks for it.
    exposureOf: () => ({ ...exposure, isIgnored: false }),
    exposureAt: openExposures(disk, () => new Set()),
    isOutOfGit: () => false,
    disk,
    records,
    checkPlace,
    only: undefined,
    meansTheSame: meansTheSameFile,
    baseOf: () => undefined,
    escapesSlashes: () => false,
  };
  const { drift, changes, diagnostics, owned } = planOutputs({ files, parts: [], links: [] }, scope);

  const wanted = new Set(files.map(({ path }) => path));
  const strays = findStrays(disk, (path) => wanted.has(path) || records.files.has(path));
  const inFolder =
    (base: string) =>
    (found: Diagnostic): Diagnostic =>
      found.file === undefined || found.code === "output-collision"
        ? found
        : { ...found, file: childPath(base, found.file) };
  const conflict = diagnostic(
    "warning",
    "manifest-damaged",
    'This file has merge conflicts. "ws pack" resolves them.',
    { file: MANIFEST_FILE },
  );
  const ofRecord = [...history.diagnostics, ...trusted.diagnostics, ...(history.isMerged ? [conflict] : [])];
  return {
    drift,
    changes,
    diagnostics: [
      ...ofRecord.map(inFolder(childPath(folder, PACKED_NOTES.folder))),
      ...[...diagnostics, ...strays].map(inFolder(folder)),
      ...drift.filter(({ state }) => holdsOthersWork(state) && !force).map((item) => driftError(folder, item)),
    ],
    commitment: {
      root,
      stateRoot,
      changes,
      history,
      local: [],
      next: { version: FORMAT_VERSION, sources: {}, ...owned },
    },
  };
}
