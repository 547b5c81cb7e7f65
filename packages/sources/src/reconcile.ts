// A delivery, held against what the source's folder holds now.
import { diffOf } from "@ws/outputs";
import { SCRIPT_NAME, hashContent, isAmong, isInside, isPrivate, unique, type Exposure } from "@ws/repo";
import { findEdited, type Folder, type Lock, type SourceFile } from "@ws/workspace";
import type { Home } from "./convert.js";
import type { Delivery } from "./deliver.js";
import { decide } from "./engine/decide.js";
import { findLifts, type Lift } from "./limits.js";
import { isNotePath, mergeNote, noteAt } from "./notes.js";
import { FILES_FOLDER } from "./scripts.js";
import type { SourceChange } from "./types.js";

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
    const decision = decide({ base: old, ours: ours && hashContent(ours.bytes), theirs: hash });
    const isAsWanted = decision === "none";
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
    else if (decision === "added" || decision === "replaced" || decision === "removed") note(decision, theirs);
    else if (!theirs) note("kept", ours);
    else {
      const base = decision === "merge" ? await baseOf(path) : undefined;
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
