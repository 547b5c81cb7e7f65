// A delivery, held against what the source's folder holds now.
import { diffOf } from "@ws/outputs";
import {
  SCRIPT_NAME,
  absoluteOf,
  childPath,
  hashContent,
  isAmong,
  isInside,
  isPrivate,
  unique,
  walkFolders,
  type Disk,
  type Exposure,
} from "@ws/repo";
import type { Home } from "./convert.js";
import type { Delivery } from "./deliver.js";
import { findLifts, type Lift } from "./limits.js";
import { LOCK_FILE, type Lock } from "./lock.js";
import { isNotePath, mergeNote, noteAt } from "./notes.js";
import { FILES_FOLDER } from "./scripts.js";
import type { Files, SourceChange, SourceFile } from "./types.js";

/** What a source's folder holds, but for the lock. */
export interface Folder {
  /** From the workspace's root, with links followed. */
  real: string;
  /** The regular files, hidden ones too. */
  files: ReadonlyMap<string, SourceFile & { mode: number }>;
  /** A source delivers no link, so each is a person's, and nothing is read or written through it. */
  links: ReadonlySet<string>;
}

export function readFolder(disk: Disk, folder: string): Folder {
  const real = disk.resolve(folder);
  const entries = [...walkFolders(absoluteOf(disk, real), ".", () => true)]
    .flatMap(({ folder: inner, entries: listed }) =>
      listed.map((entry) => ({ path: childPath(inner, entry.name), entry })),
    )
    .filter(({ path, entry }) => path !== LOCK_FILE && !entry.isDirectory());
  const isLink = ({ path, entry }: (typeof entries)[number]): boolean =>
    !entry.isFile() || disk.plainLinkAt(`${real}/${path}`) !== undefined;
  const files = entries
    .filter((one) => !isLink(one))
    .flatMap(({ path }) => {
      const file = disk.read(`${real}/${path}`);
      return file
        ? [[path, { bytes: file.bytes, mode: file.mode, executable: (file.mode & 0o100) !== 0 }] as const]
        : [];
    });
  return { real, files: new Map(files), links: new Set(entries.filter(isLink).map(({ path }) => path)) };
}

/** The files that are not as the lock says: changed, added or deleted here. */
export function findEdited(present: Files, lock: Lock | undefined): string[] {
  const locked = new Map(Object.entries(lock?.files ?? {}));
  const hashOf = (path: string): string | undefined =>
    present.has(path) ? hashContent(present.get(path)?.bytes as Buffer) : undefined;
  return unique([...present.keys(), ...locked.keys()]).filter((path) => hashOf(path) !== locked.get(path));
}

function concernsOf(
  home: Home,
  path: string,
  before: SourceFile | undefined,
  after: SourceFile | undefined,
  runs: boolean,
): string[] {
  const verb = before ? "changed" : "added";
  const isScript = SCRIPT_NAME.test(path) || after?.executable || isInside(path, FILES_FOLDER);
  if (!isNotePath(path)) return after && isScript ? [`script ${verb}`] : [];
  const noun = { hook: "hook", mcp: "server" }[String(noteAt(home, path, (after ?? before)?.bytes)?.kind)];
  if (noun) return [`${noun} ${after ? verb : "removed"}`];
  return runs && after ? ["it runs or pre-approves something"] : [];
}

interface PlannedChange extends Omit<SourceChange, "diff"> {
  /** Empty where the file holds a person's private edit. */
  sides: { before?: Buffer; after?: Buffer };
  toKeep?: Buffer;
}

/** The diff is made when it is first read. A first delivery has one for every file, and seldom shows any. */
export function describeChange({ path, action, sides, concerns, copy }: PlannedChange): SourceChange {
  let diff: string | undefined;
  return {
    path,
    action,
    get diff() {
      return (diff ??= diffOf({ before: sides.before, after: sides.after }));
    },
    set diff(text) {
      diff = text;
    },
    concerns,
    ...(copy !== undefined && { copy }),
  };
}

/** What the folder is to hold, and what is to be said and kept. */
export interface Reconciled {
  files: Map<string, SourceFile>;
  /** For the lock. */
  hashes: Record<string, string>;
  changes: PlannedChange[];
  lifts: Lift[];
}

function rank({ concerns: [first] }: PlannedChange): number {
  if (first === undefined) return 2;
  return first.startsWith("deny") ? 0 : 1;
}

/** `baseOf` gives a file as it was last delivered, for a three-way merge. */
export async function reconcile(
  home: Home,
  { files: present, links }: Folder,
  lock: Lock | undefined,
  delivery: Delivery,
  baseOf: (path: string) => Promise<Buffer | undefined>,
  exposureAt: (path: string) => Exposure,
): Promise<Reconciled> {
  const locked = new Map(Object.entries(lock?.files ?? {}));
  const edited = new Set(findEdited(present, lock));
  const result: Reconciled = { files: new Map(present), hashes: {}, changes: [], lifts: [] };
  const heldFolders = [...delivery.held].flatMap((path) => /^(?:\.files|skills)\/[^/]+/.exec(path)?.[0] ?? []);
  for (const path of unique([...delivery.files.keys(), ...locked.keys()])) {
    const [ours, theirs, old] = [present.get(path), delivery.files.get(path), locked.get(path)];
    const isHeld =
      old !== undefined &&
      (delivery.held.has(path) || (!theirs && heldFolders.some((folder) => isInside(path, folder))));
    const hash = isHeld ? old : theirs && hashContent(theirs.bytes);
    if (hash !== undefined) result.hashes[path] = hash;
    const isAsWanted = hash === old || hash === (ours && hashContent(ours.bytes));
    if (
      isHeld ||
      (isAsWanted && (!ours || !theirs || ours.executable === theirs.executable || process.platform === "win32"))
    )
      continue;

    const note = (action: SourceChange["action"], next: SourceFile | undefined, toKeep?: Buffer): void => {
      if (next) result.files.set(path, next);
      else result.files.delete(path);
      const shown = action === "merged" ? next : theirs;
      const isOwn = edited.has(path) && isPrivate(exposureAt(`${home.folder}/${path}`));
      result.changes.push({
        path: `${home.folder}/${path}`,
        action,
        sides: isOwn ? {} : { before: ours?.bytes, after: shown?.bytes },
        concerns: concernsOf(home, path, ours, shown, path in delivery.allowed),
        toKeep,
      });
    };
    if (isAmong(links, path)) note(theirs ? "conflict" : "kept", undefined, theirs?.bytes);
    else if (isAsWanted && ours) note("replaced", { ...ours, executable: theirs?.executable === true });
    else if (!theirs) note(edited.has(path) ? "kept" : "removed", edited.has(path) ? ours : undefined);
    else if (!edited.has(path)) note(ours ? "replaced" : "added", theirs);
    else {
      const base = ours && old !== undefined ? await baseOf(path) : undefined;
      const bytes = ours && base && mergeNote(home, path, ours.bytes, base, theirs.bytes);
      if (bytes) note("merged", { ...theirs, bytes });
      else note("conflict", ours, theirs.bytes);
    }
  }
  const lifts = findLifts(home, present, result.files);
  for (const { path, phrases } of lifts)
    result.changes.find((change) => change.path === `${home.folder}/${path}`)?.concerns.unshift(...phrases);
  return { ...result, lifts, changes: result.changes.sort((a, b) => rank(a) - rank(b)) };
}
