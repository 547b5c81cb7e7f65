import { basename, join } from "node:path";
import { encodeText, stateDir } from "@ws/appdata";
import { isStatusHookCommand } from "@ws/harnesses";
import {
  applyChanges,
  planOutputs,
  wasWrittenAt,
  type Change,
  type FileRecord,
  type OutputPlan,
  type Records,
  type Scope,
} from "@ws/outputs";
import { forgetSeal } from "@ws/prompt-roots";
import type { PublishOptions } from "@ws/publish";
import {
  inputsScope,
  joinRouted,
  keepingOutOfGit,
  openReviewedSession,
  removeUserHooks,
  reviewOptions,
  scopeOf,
} from "@ws/publish/internal";
import { listMirrored } from "@ws/readers";
import {
  CONFIG_FILE,
  MANIFEST_FILE,
  RenderError,
  attempt,
  changeFiles,
  contentAt,
  decode,
  finding,
  forgetStampTable,
  groupBy,
  hasErrors,
  isWorkspaceState,
  openDisk,
  withLockOf,
  type Diagnostic,
  type Disk,
} from "@ws/repo";
import { SENTINEL_PATH } from "@ws/sentinel";
import { missingConfig, usualDestination, vaultSource, type Session, type Workspace } from "@ws/workspace";
import { findOwnFiles, removeState } from "./state.js";
import { keptPath, unmarkedFile, unmarkedShared } from "./unmark.js";

export interface EjectOptions extends Pick<PublishOptions, "targets" | "env" | "home"> {
  /** Remove what ws has written, in place of leaving it to the team. An output that was edited by hand stays. */
  removeOutputs?: boolean;
  /** A folder outside the workspace for `ws.yaml` and the backups. Default: a new one in ws's state folder. */
  keepIn?: string;
}

/** What `ws eject` would do. Making one writes nothing. */
export interface EjectPlan {
  ok: boolean;
  root: string;
  diagnostics: Diagnostic[];
  /** To the outputs. `ws.yaml` and `.ws/` go besides. */
  changes: Change[];
}

export interface Ejected extends EjectPlan {
  /** Where `ws.yaml` and the backups are now. Absent when nothing was done. */
  keptIn?: string;
  /** The files of a person's own that the status hook was taken out of. */
  hookFiles: string[];
}

const isOwnHook = (command: string): boolean => isStatusHookCommand(command) && /='?project\b/.test(command);

/** The changes that take away the outputs which `goes`, where they are as ws wrote them. */
function removals({ records }: Session, whole: Scope, goes: (record: FileRecord) => boolean): OutputPlan {
  const chosen = (all: Records["files"]): Records["files"] =>
    new Map([...all].filter(([, known]) => known.every(goes)));
  // Text that import has adopted and no publish has moved is still the person's.
  const parts = records.parts.filter((record) => goes(record) && !record.adopted);
  const scope = {
    ...whole,
    records: { ...records, files: chosen(records.files), links: chosen(records.links), parts },
  };
  return planOutputs(joinRouted([]), scope);
}

function changeTo(
  path: string,
  real: string,
  before: Buffer | undefined,
  after: Buffer | undefined,
  shared: boolean,
): Change[] {
  if (before && after?.equals(before)) return [];
  const written = before ? "update" : "create";
  return [{ action: after ? written : "remove", path, real, before, after, shared, backUp: false, targets: [] }];
}

/** `earlier` may have taken entries out of a shared file already. */
function unmarking({ disk, records, wasRead }: Scope, earlier: readonly Change[]): Change[] {
  const changed = new Map(earlier.map((change) => [change.real, change]));
  const whole = [...records.files].flatMap(([path, known]) => {
    const file = disk.read(path);
    const isOwn = file && !wasRead(file.real) && known.some((one) => !one.copyOf && wasWrittenAt(path, file.real, one));
    if (!isOwn || changed.has(file.real)) return [];
    const after = unmarkedFile(path, file.bytes, isOwnHook);
    const place = disk.hasGit ? keptPath(path) : path;
    if (place === path)
      return changeTo(path, file.real, file.bytes, after, false).map((change) => ({ ...change, mode: file.mode }));
    // A run that was cut short may have put it there already.
    const there = disk.read(place)?.bytes;
    if (there && !after?.equals(there))
      throw new RenderError(finding("foreign-file.must-move", { path }, { file: place }));

    const moved = changeTo(place, disk.resolve(place), there, after, false).map((change) => ({
      ...change,
      mode: file.mode,
    }));
    return [...moved, ...changeTo(path, file.real, file.bytes, undefined, false)];
  });
  const shared = [...groupBy(records.parts, ({ file }) => disk.resolve(file))].flatMap(([real, parts]) => {
    const before = disk.read(real)?.bytes;
    const current = changed.has(real) ? changed.get(real)?.after : before;
    changed.delete(real);
    const { text, encoding } = decode(current ?? Buffer.alloc(0));
    return before
      ? changeTo(real, real, before, current && encodeText(unmarkedShared(real, text, parts), encoding), true)
      : [];
  });
  return [...changed.values(), ...whole, ...shared];
}

function prepare(workspace: Workspace, options: EjectOptions): { plan: EjectPlan; session?: Session } {
  const { root } = workspace;
  const { removeOutputs = false } = options;
  const { session, diagnostics } = workspace.configured
    ? openReviewedSession(workspace, {
        ...options,
        destination: { ...usualDestination(workspace), includesAway: true },
      })
    : { session: undefined, diagnostics: [missingConfig(workspace)] };
  if (!session) return { plan: { ok: false, root, diagnostics, changes: [] } };
  const damaged = session.history.damaged || session.history.isMerged || session.history.interrupted;
  const faults = damaged ? [finding("manifest-damaged.eject", {}, { file: MANIFEST_FILE, severity: "error" })] : [];
  const isHookOfOurs = ({ note, notes }: FileRecord): boolean => note === CONFIG_FILE && notes === undefined;
  const notes = [
    ...vaultSource.list({ ...session, disk: session.workspaceDisk }).notes,
    ...listMirrored(session).notes,
  ];
  const scope = scopeOf(session, { only: undefined, ...inputsScope(session, notes), isOutOfGit: () => false });
  const trial = removals(session, scope, removeOutputs ? () => true : isHookOfOurs);
  const edited = trial.drift.filter(({ state }) => state === "edited");
  const isEdited = (record: FileRecord): boolean => edited.some(({ note }) => note === record.note);
  const removed =
    edited.length > 0
      ? removals(session, scope, (record) => (removeOutputs || isHookOfOurs(record)) && !isEdited(record))
      : trial;
  const kept = edited.map(({ path }) => finding("edited-output.stays", {}, { file: path, severity: "warning" }));
  const found = [
    ...faults,
    ...diagnostics.filter(({ code }) => code === "released-output"),
    ...removed.diagnostics,
    ...kept,
  ];
  const changes = attempt(found, undefined, () => unmarking(scope, removed.changes)) ?? [];
  const going = new Set(changes.flatMap(({ action, real }) => (action === "remove" ? real : [])));
  found.push(
    ...findOwnFiles(session.workspaceDisk, going).map((file) => finding("unowned-output.ejected", {}, { file })),
  );
  return {
    session,
    plan: { ok: !hasErrors(found), root, diagnostics: found, changes: hasErrors(found) ? [] : changes },
  };
}

/** Works out how a repository leaves ws. The vault stays, and every harness goes on loading what it loaded. */
export function planEject(workspace: Workspace, options: EjectOptions = {}): EjectPlan {
  return prepare(workspace, options).plan;
}

/** A rule's text is in its new place before it leaves `.ws/`, since someone may have edited it. */
function makeChanges(disk: Disk, changes: readonly Change[]): void {
  const isLeavingState = ({ action, path }: Change): boolean => action === "remove" && isWorkspaceState(path);
  applyChanges(
    disk,
    changes.filter((change) => !isLeavingState(change)),
  );
  applyChanges(disk, changes.filter(isLeavingState));
}

function removeSentinel(disk: Disk): void {
  const real = disk.resolveFolderOf(SENTINEL_PATH);
  const before = contentAt(disk, real);
  if (before) changeFiles(disk, [{ real, before, after: undefined }]);
}

function usualKeepFolder({ root, isUser }: Workspace, { env, home }: EjectOptions): string {
  const stamp = new Date().toISOString().replace(/[:.]/g, "-");
  return join(stateDir("ws", { env, home }), "ejected", `${isUser ? "user" : basename(root)}-${stamp}`);
}

/** All that `ws eject` does. `ws.yaml` and `.ws/` go last, so that a run which was cut short can be repeated. */
export function eject(workspace: Workspace, options: EjectOptions = {}): Ejected {
  if (!workspace.configured) return { ...planEject(workspace, options), hookFiles: [] };
  const { env = process.env, keepIn = usualKeepFolder(workspace, options) } = options;
  return withLockOf(workspace, () => {
    const { plan, session } = prepare(workspace, options);
    if (!plan.ok || !session) return { ...plan, hookFiles: [] };
    const work = (): void => makeChanges(session.disk, plan.changes);
    // What stays of one person's notes stays out of git.
    const { files = {} } = session.history.local?.manifest ?? {};
    const moved = Object.keys(files).flatMap((path) =>
      keptPath(path) === path || options.removeOutputs ? [] : keptPath(path),
    );
    keepingOutOfGit({ ...workspace, history: session.history }, { personal: moved }, work);
    const { hooks = [], diagnostics = [] } =
      workspace.home === undefined ? {} : removeUserHooks({ env, home: workspace.home });
    if (!workspace.isUser) removeSentinel(openDisk(workspace));
    forgetSeal(workspace.root, reviewOptions(workspace, options));
    forgetStampTable({ root: workspace.root, env, home: options.home });
    removeState(workspace, keepIn);
    const hookFiles = hooks.flatMap(({ change, file }) => (change === "removed" ? file : []));
    return { ...plan, diagnostics: [...plan.diagnostics, ...diagnostics], keptIn: keepIn, hookFiles };
  });
}
