// The wanted files against the packed folder and its record.
import { join } from "node:path";
import { PACKED_NOTES } from "@ws/harnesses";
import {
  diffOf,
  FORMAT_VERSION,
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
  childPath,
  finding,
  findInGit,
  firstOf,
  getAt,
  isInside,
  isSafePath,
  listFiles,
  MANIFEST_FILE,
  openDisk,
  openExposures,
  parseObject,
  readText,
  relativePath,
  RenderError,
  type Diagnostic,
  type Disk,
  type Exposure,
  type FindingId,
} from "@ws/repo";
import type { Destination, Workspace } from "@ws/workspace";
import { checkAwayFromNotes, diskAt, OWN_PLACES } from "./destination.js";

export interface Compared extends Differences {
  commitment: Commitment;
}

const DIFF_LINES = 40;

const DRIFT = {
  missing: "missing-output.plugin",
  stale: "stale-output.plugin",
  orphaned: "orphaned-output.plugin",
  edited: "edited-output.plugin",
  foreign: "foreign-file.plugin",
} as const satisfies Record<OutputState, FindingId>;

/** `folder` is the packed one, from the workspace's root. */
export function driftError(folder: string, { state, path, targets, before, after, isPrivate }: Drift): Diagnostic {
  const found = finding(DRIFT[state], {}, { file: childPath(folder, path), target: targets[0] });
  const showsEdit = state === "edited" && !isPrivate;
  return showsEdit ? { ...found, diff: diffOf({ before: after, after: before }, DIFF_LINES) } : found;
}

function checkFormat(disk: Disk): void {
  const format = getAt(parseObject(readText(disk, PACKED_NOTES.manifest) ?? ""), ["format"]);
  if (Number(format) > PACKED_NOTES.version) throw new RenderError(finding("newer-version.plugin"));
}

/** A harness installs these too, as they lie in its plugin. */
function findStrays(disk: Disk, isKnown: (path: string) => boolean): Diagnostic[] {
  return OWN_PLACES.flatMap((place) => {
    const strays = listFiles(disk, place).files.filter((path) => !isKnown(path));
    return strays.length > 0 ? finding("unowned-output.plugin", { paths: firstOf(strays) }, { file: strays[0] }) : [];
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
    if (!isSafePath(path)) throw new RenderError(finding("unsafe-path.name"));
    if (real !== path) throw new RenderError(finding("unsafe-path.plugin-link", { real }));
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
  const conflict = finding("manifest-damaged.plugin-conflicts", {}, { file: MANIFEST_FILE });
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
