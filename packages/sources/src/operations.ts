import { isDefaultTarget } from "@ws/harnesses";
import { findTargets, isProgram } from "@ws/harnesses/targets";
import { TARGETS, type Diagnostic } from "@ws/overrides-render";
import { listWorkspaceNotes } from "@ws/publish/internal";
import {
  absoluteOf,
  canMakeLinks,
  didYouMean,
  finding,
  hasErrors,
  homeRefusal,
  makeFolder,
  openDisk,
  own,
  RenderError,
  saysTheSame,
  startBackup,
  toDiagnostic,
  unique,
  unlessFaulty,
  withLockOf,
  type Disk,
} from "@ws/repo";
import {
  changeSources,
  findEdited,
  finishInterrupted,
  folderOfSource,
  formatLock,
  LOCK_FILE,
  readFolder,
  readLock,
  setInConfig,
  SOURCE_NAME,
  SOURCE_PREFIX,
  targetsInUse,
  type SourceEdit,
  type SourceSpec,
  type Workspace,
} from "@ws/workspace";
import { defaultName, readAddress, withWholeRef } from "./address.js";
import { itemName, readOffer, requireSomething } from "./deliver.js";
import { download, SOURCE_FAULTS } from "./download.js";
import { dropBases, keepBases } from "./engine/bases.js";
import { modeFor } from "./engine/decide.js";
import { checkLocation } from "./engine/fetch.js";
import { BASE_FOLDER, findClashes, homeOf, planSource, shareable, type SourcePlan } from "./plan.js";
import { describeChange } from "./reconcile.js";
import { findRunning } from "./runs.js";
import type { AddOptions, FetchOptions, SourceItem, SourcesResult } from "./types.js";

/** Runs one operation on a sound workspace. A coded error becomes its only finding. */
export async function attemptIn<T extends { ok: boolean; diagnostics: Diagnostic[] }>(
  workspace: Workspace,
  failed: Omit<T, "ok" | "diagnostics">,
  work: () => Promise<T>,
): Promise<T> {
  try {
    if (workspace.isHome) throw homeRefusal();
    return hasErrors(workspace.diagnostics)
      ? ({ ...failed, ok: false, diagnostics: workspace.diagnostics } as T)
      : await work();
  } catch (error) {
    return { ...failed, ok: false, diagnostics: [toDiagnostic(error, undefined)] } as T;
  }
}

function specOf({ config: { sources = {} } }: Workspace, name: string): SourceSpec {
  const spec = own(sources, name);
  if (spec) return spec;
  throw new RenderError(finding("no-such-source", { name, hint: didYouMean(name, Object.keys(sources)) }));
}

function renewBases(disk: Disk, { isGit, delivery, previous, lock }: SourcePlan): void {
  if (isGit) return;
  keepBases(
    disk,
    BASE_FOLDER,
    Array.from(delivery.files.values(), ({ bytes }) => bytes),
  );
  dropBases(disk, BASE_FOLDER, Object.values(previous?.files ?? {}), Object.values(lock.files));
}

function editsOf({ present, files, lock, lockBytes }: SourcePlan): SourceEdit[] {
  const edits = unique([...present.files.keys(), ...files.keys()]).flatMap((path): SourceEdit[] => {
    const [old, next] = [present.files.get(path), files.get(path)];
    return old === next
      ? []
      : [
          {
            real: `${present.real}/${path}`,
            before: old?.bytes,
            after: next?.bytes,
            mode: next && modeFor(next.executable, old?.mode),
          },
        ];
  });
  const text = formatLock(lock);
  return saysTheSame(lockBytes?.toString(), text)
    ? edits
    : [...edits, { real: `${present.real}/${LOCK_FILE}`, before: lockBytes, after: Buffer.from(text) }];
}

function apply(workspace: Workspace, plans: readonly SourcePlan[], before: () => void): void {
  const disk = openDisk(workspace);
  const edits = plans.flatMap(editsOf);
  if (edits.length === 0) return before();
  const backup = startBackup(disk);
  changeSources(disk, edits, () => {
    before();
    for (const change of plans.flatMap(({ changes }) => changes))
      if (change.toKeep) change.copy = backup.save(change.path, change.toKeep);
  });
  for (const plan of plans) renewBases(openDisk(workspace), plan);
}

function describeKept({ changes }: SourcePlan): Diagnostic[] {
  return changes.flatMap(({ action, path, copy }) => {
    if (action === "kept") return finding("source-conflict.dropped", {}, { file: path });
    return action === "conflict" ? finding("source-conflict.overlap", { copy }, { file: path }) : [];
  });
}

function conclude(
  workspace: Workspace,
  plans: readonly SourcePlan[],
  { dryRun }: FetchOptions,
  before = (): void => {},
): SourcesResult {
  const found = [
    ...plans.flatMap(({ diagnostics }) => diagnostics),
    ...findClashes(plans, listWorkspaceNotes(workspace)),
  ];
  if (hasErrors(found)) return { ok: false, diagnostics: found, sources: [] };
  if (!dryRun) withLockOf(workspace, () => apply(workspace, plans, before));
  const sources = plans.map(({ name, lock, previous, changes, delivery }) => ({
    taken: delivery.notes.map(({ note }) => itemName(note)),
    leftOut: delivery.leftOut.map((path) => path.replace(/(?:\/SKILL)?\.md$/, "")),
    name,
    commit: lock.commit,
    previous: previous?.commit,
    changes: changes.map(describeChange),
  }));
  return { ok: true, diagnostics: [...found, ...plans.flatMap(describeKept)], sources };
}

async function readRequest(
  workspace: Workspace,
  typed: string,
  options: AddOptions,
): Promise<{ name: string; spec: SourceSpec }> {
  const { name, ref, only, exclude, prefix, cwd = workspace.root } = options;
  const place = readAddress(typed, ref, cwd, workspace.root);
  checkLocation({ source: place.from, ref: place.ref }, SOURCE_FAULTS);
  const spec = {
    ...(ref === undefined ? await withWholeRef(typed, place, options) : place),
    only: only?.length ? only : undefined,
    exclude: exclude?.length ? exclude : undefined,
    prefix,
  };
  if (prefix !== undefined && !SOURCE_PREFIX.test(prefix)) throw new RenderError(finding("source-invalid.prefix"));
  if (name !== undefined && !SOURCE_NAME.test(name))
    throw new RenderError(finding("source-invalid.name", { name: JSON.stringify(name) }));
  return { name: name ?? defaultName(spec, workspace.root), spec };
}

/** A new workspace has one copy of each skill, which every harness reads or has a link to. */
function startConfig(workspace: Workspace, named: readonly string[]): void {
  const present = named.length > 0 ? named : targetsInUse(workspace);
  const targets =
    present.length > 0 || workspace.isUser
      ? present
      : TARGETS.filter((one) => isDefaultTarget(one) && isProgram(one)).map(({ id }) => id);
  setInConfig(workspace, ["targets"], targets);
  if (workspace.isUser) return;
  setInConfig(workspace, ["layout"], "shared");
  if (canMakeLinks(workspace.root)) setInConfig(workspace, ["links"], true);
}

/** Fetches a source into the vault, and lists it in `ws.yaml`. Adding it again changes its ref or what is picked. */
export function addSource(workspace: Workspace, address: string, options: AddOptions = {}): Promise<SourcesResult> {
  return attemptIn<SourcesResult>(workspace, { sources: [] }, async () => {
    const { targets, diagnostics } = findTargets(options.targets ?? []);
    if (hasErrors(diagnostics)) return { ok: false, diagnostics, sources: [] };
    if (targets.length > 0 && workspace.configured) throw new RenderError(finding("source-invalid.target"));
    const { name, spec } = await readRequest(workspace, address, options);
    const [entry, listed] = [shareable(spec), own(workspace.config.sources, name)];
    if (listed ? listed.from !== entry.from : openDisk(workspace).exists(folderOfSource(workspace, name)))
      throw new RenderError(
        finding("duplicate-name.source", { name, from: listed?.from ?? folderOfSource(workspace, name) }),
      );
    if (!options.dryRun) finishInterrupted(workspace);
    return conclude(workspace, [await planSource(workspace, name, spec, options, true)], options, () => {
      if (!workspace.configured)
        startConfig(
          workspace,
          targets.map(({ id }) => id),
        );
      setInConfig(workspace, ["sources", name], JSON.parse(JSON.stringify(entry)));
    });
  });
}

/** What a source offers, of what `only` picks. Writes nothing. */
export function listSource(
  workspace: Workspace,
  address: string,
  options: AddOptions = {},
): Promise<{ ok: boolean; diagnostics: Diagnostic[]; items: SourceItem[] }> {
  return attemptIn(workspace, { items: [] }, async () => {
    const { name, spec } = await readRequest(workspace, address, options);
    const home = homeOf(workspace, name);
    const offer = readOffer(await download(workspace.root, spec, options), spec, home);
    if (offer.remote.length === 0) requireSomething(offer, spec);
    const items = offer.candidates.map((one): SourceItem => ({
      name: itemName(one.note),
      plugin: one.plugin,
      description: one.note.fields.description,
      runs: findRunning(one, home)?.what,
    }));
    return { ok: !hasErrors(offer.diagnostics), diagnostics: offer.diagnostics, items: [...items, ...offer.remote] };
  });
}

/** Brings these sources, or all, to their ref's newest commit. Either all of them change, or none. */
export function updateSources(
  workspace: Workspace,
  names: readonly string[] = [],
  options: FetchOptions = {},
): Promise<SourcesResult> {
  return attemptIn<SourcesResult>(workspace, { sources: [] }, async () => {
    if (!options.dryRun) finishInterrupted(workspace);
    const chosen = (names.length > 0 ? [...new Set(names)] : Object.keys(workspace.config.sources ?? {})).map(
      (name) => [name, specOf(workspace, name)] as const,
    );
    const plans: SourcePlan[] = [];
    for (const [name, spec] of chosen) plans.push(await planSource(workspace, name, spec, options));
    return conclude(workspace, plans, options);
  });
}

/** Removes what the source delivered, and says what else lies in its folder. */
function removeFiles(workspace: Workspace, name: string): { diagnostics: Diagnostic[]; backup?: string } {
  const [disk, folder] = [openDisk(workspace), folderOfSource(workspace, name)];
  const { real, files, links } = readFolder(disk, folder);
  const lock = unlessFaulty(() => readLock(disk, folder));
  // Without a usable lock, any file may be the source's, and any may hold an edit.
  const delivered = new Map([...files].filter(([path]) => !lock || Object.hasOwn(lock.files, path)));
  const edited = findEdited(delivered, lock);
  const lockBytes = disk.seen(`${real}/${LOCK_FILE}`);
  const going = [...delivered, ...(lockBytes ? [[LOCK_FILE, { bytes: lockBytes }] as const] : [])];
  const copies = startBackup(disk);
  changeSources(
    disk,
    going.map(([path, { bytes }]) => ({ real: `${real}/${path}`, before: bytes, after: undefined })),
    () => {
      for (const [path, { bytes }] of delivered) if (edited.includes(path)) copies.save(`${folder}/${path}`, bytes);
    },
  );
  makeFolder(absoluteOf(disk, disk.resolve(workspace.config.vault)));
  const diagnostics = [...files.keys(), ...links]
    .filter((path) => !delivered.has(path))
    .map((path) => finding("unowned-output.source", {}, { file: `${folder}/${path}` }));
  return { diagnostics, backup: copies.folder };
}

/** Takes a source out of the vault and of `ws.yaml`. Files that were edited here go to a backup, and added ones stay. */
export function removeSource(
  workspace: Workspace,
  name: string,
): Promise<{ ok: boolean; diagnostics: Diagnostic[]; backup?: string }> {
  return attemptIn<{ ok: boolean; diagnostics: Diagnostic[]; backup?: string }>(workspace, {}, () => {
    specOf(workspace, name);
    finishInterrupted(workspace);
    const outcome = withLockOf(workspace, () => {
      const removed = removeFiles(workspace, name);
      setInConfig(
        workspace,
        Object.keys(workspace.config.sources ?? {}).length > 1 ? ["sources", name] : ["sources"],
        undefined,
      );
      return removed;
    });
    return Promise.resolve({ ok: true, ...outcome });
  });
}
