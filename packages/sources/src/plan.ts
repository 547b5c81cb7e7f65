import type { Diagnostic, Note } from "@ws/overrides-render";
import { namesOf } from "@ws/overrides-render/internal";
import {
  finding,
  findInGit,
  firstOf,
  hashContent,
  isInside,
  listIgnored,
  once,
  openDisk,
  openExposures,
  own,
  sameData,
  unique,
  withoutCredentials,
} from "@ws/repo";
import {
  findDuplicates,
  folderOfSource,
  LOCK_FILE,
  readFolder,
  readLock,
  type Files,
  type Folder,
  type Lock,
  type SourceSpec,
  type Workspace,
} from "@ws/workspace";
import type { Candidate, Home } from "./convert.js";
import { deliver, readOffer, requireSomething, type Delivery, type Offer } from "./deliver.js";
import { download, type Download } from "./download.js";
import { readBase } from "./engine/bases.js";
import { limitsToLock, type Lift } from "./limits.js";
import { reconcile, type Reconciled } from "./reconcile.js";
import type { FetchOptions } from "./types.js";

/** A folder or a zip has no history, so what it delivered is kept here, out of git, for later merges. */
export const BASE_FOLDER = ".ws/workspace.lock-source-base";

const REMOTES_NAMED = 3;

/** One source, fetched and held against its folder. Nothing has been written. */
export interface SourcePlan extends Reconciled {
  name: string;
  home: Home;
  /** The folder as it was read. */
  present: Folder;
  /** The lock's file, as it was read. */
  lockBytes: Buffer | undefined;
  previous: Lock | undefined;
  lock: Lock;
  delivery: Delivery;
  isGit: boolean;
  diagnostics: Diagnostic[];
}

export function homeOf(workspace: Workspace, name: string): Home {
  const { vault, stem } = workspace.config;
  return { vault, stem, folder: folderOfSource(workspace, name) };
}

export const shareable = ({ from, ref, path, only, exclude, prefix }: SourceSpec): SourceSpec => ({
  from: withoutCredentials(from),
  ref,
  path,
  only,
  exclude,
  prefix,
});

/** The spec to fetch. A tag or a commit stays where it was locked, even if the tag has been moved. */
export function pinned(spec: SourceSpec, lock: Lock | undefined): SourceSpec {
  return lock?.fixed && sameData([lock.from, lock.ref], [withoutCredentials(spec.from), spec.ref])
    ? { ...spec, ref: lock.commit }
    : spec;
}

/** A hook keeps the file that the lock has for it, under any of its names. */
function withLockedNames(offer: Offer, lock: Lock | undefined): Offer {
  const taken = new Set(offer.candidates.map(({ path }) => path));
  const candidates = offer.candidates.map((one) => {
    const paths = one.note.kind === "hook" ? namesOf(one.note).map((name) => `${name}.md`) : [];
    const locked = paths.find((path) => own(lock?.files, path) !== undefined);
    if (locked === undefined || taken.has(locked)) return one;
    taken.add(locked);
    return { ...one, path: locked };
  });
  return { ...offer, candidates };
}

/** Finds a file as it was last delivered: in the workspace's history, in the kept copies, or in the source's history. */
function baseFinder(
  workspace: Workspace,
  home: Home,
  spec: SourceSpec,
  lock: Lock | undefined,
  options: FetchOptions,
): (path: string) => Promise<Buffer | undefined> {
  const redeliver = once(async (): Promise<Files> => {
    // Without the old commit there is no base, and the file is reported as a conflict.
    const old = await download(workspace.root, { ...spec, path: lock?.path, ref: lock?.commit }, options).catch(
      () => undefined,
    );
    return old && lock
      ? deliver(withLockedNames(readOffer(old, lock, home), lock), home, lock, false).files
      : new Map();
  });
  return async (path) => {
    const hash = lock?.files[path];
    const fits = (bytes: Buffer | undefined): bytes is Buffer => bytes !== undefined && hashContent(bytes) === hash;
    const near =
      findInGit(workspace.root, `${home.folder}/${path}`, fits) ??
      readBase(openDisk(workspace), BASE_FOLDER, hash ?? "");
    return [near ?? (await redeliver()).get(path)?.bytes].find(fits);
  };
}

/** What the lock says of the notes and files that are not as the source has them. */
function unsettledOf(
  {
    previous,
    delivery,
    changes,
    files,
    home,
  }: Pick<SourcePlan, "previous" | "delivery" | "changes" | "files" | "home">,
  commit: string,
  isAdding: boolean,
): Pick<Lock, "waiting" | "declined" | "conflicts"> {
  const isDeclined = (path: string): boolean =>
    isAdding ||
    previous?.declined?.includes(path) === true ||
    (previous?.commit === commit && !previous.waiting?.includes(path));
  const clashing = [
    ...(previous ? findUnsettled({ ...previous, waiting: [] }, files) : []),
    ...changes.flatMap(({ action, path }) => (action === "conflict" ? path.slice(home.folder.length + 1) : [])),
  ];
  return {
    waiting: [...delivery.waiting, ...delivery.leftOut.filter((path) => !isDeclined(path))],
    declined: delivery.leftOut.filter(isDeclined),
    conflicts: Object.fromEntries(
      clashing.flatMap((path) => (files.has(path) ? [[path, hashContent(files.get(path)?.bytes as Buffer)]] : [])),
    ),
  };
}

export async function planSource(
  workspace: Workspace,
  name: string,
  spec: SourceSpec,
  options: FetchOptions,
  isAdding = false,
): Promise<SourcePlan> {
  const [disk, home] = [openDisk(workspace), homeOf(workspace, name)];
  const previous = readLock(disk, home.folder);
  const fetched: Download = await download(workspace.root, pinned(spec, previous), options);
  const offer = withLockedNames(readOffer(fetched, spec, home), previous);
  const isExplained = ({ severity, code }: Diagnostic): boolean => severity === "error" || code === "literal-secret";
  if (!offer.diagnostics.some(isExplained)) requireSomething(offer, spec);
  const present = readFolder(disk, home.folder);
  const baseOf = baseFinder(workspace, home, spec, previous, options);
  const exposureAt = openExposures(
    disk,
    once(() => listIgnored(disk.root) ?? new Set()),
  );
  const consent = {
    allowed: {},
    files: {},
    ...previous,
    isAtSameCommit: previous?.commit === fetched.commit && sameData(shareable(previous), shareable(spec)),
  };
  // A note that stays may be where another's rule was to move, so each round can find more.
  async function settle(lifts: readonly Lift[]): Promise<[Delivery, Reconciled]> {
    const next = deliver(offer, home, consent, options.allowRun === true, lifts);
    const result = await reconcile(home, present, previous, next, baseOf, exposureAt);
    const more = options.allowWiden ? [] : result.lifts.filter(({ path }) => !lifts.some((lift) => lift.path === path));
    return more.length > 0 ? settle([...lifts, ...more]) : [next, result];
  }
  const [delivery, reconciled] = await settle([]);
  const lock = {
    ...unsettledOf({ ...reconciled, previous, delivery, home }, fetched.commit, isAdding),
    ...shareable(spec),
    commit: fetched.commit,
    fixed: fetched.isFixed || undefined,
    // An update that brings nothing leaves an older lock as it is.
    limits: reconciled.changes.length > 0 ? limitsToLock(delivery, previous) : previous?.limits,
    allowed: delivery.allowed,
    files: reconciled.hashes,
  };
  const elsewhere =
    offer.remote.length > REMOTES_NAMED
      ? [finding("left-alone.remote-plugins", { plugins: firstOf(offer.remote.map((one) => one.name)) })]
      : offer.remote.map(({ name: plugin, remote }) => finding("left-alone.remote-plugin", { plugin, remote }));
  return {
    ...reconciled,
    name,
    home,
    present,
    lockBytes: disk.seen(`${present.real}/${LOCK_FILE}`),
    previous,
    lock,
    delivery,
    isGit: fetched.isGit,
    diagnostics: [...offer.diagnostics, ...delivery.diagnostics, ...elsewhere],
  };
}

/** Two notes of one name, each named by where it comes from. `others` are the workspace's notes. */
export function findClashes(plans: readonly SourcePlan[], others: readonly Note[]): Diagnostic[] {
  const staying = others.filter(({ path = "" }) => !plans.some(({ home }) => isInside(path, home.folder)));
  const label = ({ name }: SourcePlan, { note, origin }: Candidate): Note => ({
    ...note,
    path: `${origin} in the source "${name}"`,
  });
  const incoming = plans.flatMap((plan) => plan.delivery.notes.map((candidate) => label(plan, candidate)));
  return findDuplicates([...staying, ...incoming]).flatMap(({ file, detail }) => {
    const { plugin, listedAs } =
      plans.flatMap(({ delivery }) => delivery.notes)[incoming.findIndex(({ path }) => path === file)] ?? {};
    return listedAs && detail?.id === "duplicate-name.notes"
      ? finding("duplicate-name.in-source", { ...detail.args, item: plugin ? `${plugin}/${listedAs}` : listedAs })
      : [];
  });
}

/** The files in which the folder is behind the lock's commit, until a person settles that. */
export function findUnsettled({ waiting = [], conflicts = {} }: Lock, present: Files): string[] {
  const isAsItWas = (path: string): boolean =>
    present.has(path) && hashContent(present.get(path)?.bytes as Buffer) === conflicts[path];
  return unique([...waiting, ...Object.keys(conflicts).filter(isAsItWas)]);
}
