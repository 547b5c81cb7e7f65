import { randomBytes } from "node:crypto";
import { mayHoldSecrets } from "@ws/harnesses";
import {
  CONFIG_FILE,
  ELSEWHERE,
  errorCode,
  finding,
  isInside,
  isTracked,
  maskSecrets,
  MAX_CONTENT_BYTES,
  once,
  revealText,
  sameData,
  SCRIPT_NAME,
  secrecyOf,
  type Secrecy,
} from "@ws/repo";
import { PromptRootsError } from "../error.js";
import { ignoredTest } from "../ignored.js";
import type { ReviewState } from "../review.js";
import { NO_CONTENT, sameContent, type Entry } from "../scan/entry.js";
import type { Scan } from "../scan/types.js";
import { sameSettings, type RootSettings } from "../settings.js";
import { findBigIgnored } from "./big-ignored.js";
import { writeCommitted } from "./committed.js";
import { keepsBaseline } from "./in-git.js";
import { changedPaths, remember, writeSeal, type Seal } from "./seal.js";
import type { State } from "./state.js";
import { openStore, type Sealed } from "./store.js";

const LOCAL_NAME = /\.local\.[^/]+$/i;

/** What is now accepted. */
export interface Acceptance {
  /** The new entry of each path; `undefined` for one that is gone. */
  entries: Map<string, Entry | undefined>;
  /** Entries for the committed baseline alone, for paths that this user has not accepted as they are. */
  forTeam?: Map<string, Entry | undefined>;
  /** By hash: content that the scan did not see. */
  contents?: Map<string, Buffer>;
  /** Given when they are accepted too. */
  settings?: RootSettings;
  /** A committed baseline is to be made, where there is none. */
  startsBaseline?: boolean;
  /** `entries` is the whole new state. */
  isComplete?: boolean;
}

export function secrecyIn(scan: Scan, path: string, bytes: Buffer): Secrecy {
  const scanned = scan.roots.get(path);
  if (scanned?.secret || scanned?.outside) return "all";
  // A link or an import may lead to any of a person's files.
  const isKnownKind =
    /\.md$/i.test(scanned?.real ?? path) || SCRIPT_NAME.test(scanned?.real ?? path) || mayHoldSecrets(path);
  if (scan.where.isUser && isInside(scanned?.real ?? path, ELSEWHERE) && !isKnownKind && path !== CONFIG_FILE)
    return "all";
  return secrecyOf([path, scanned?.real ?? path], bytes, mayHoldSecrets);
}

type PathTest = (path: string) => boolean;

/** Whether a clone will lack this root, so that it belongs in the seal alone. */
function isLocal(
  root: string,
  { scan, committed, env }: ReviewState,
  isIgnored: PathTest,
  path: string,
  entry: Entry,
): boolean {
  const scanned = scan.roots.get(path);
  if (scanned?.outside || entry.hash === NO_CONTENT.unreadable || [path, scanned?.real ?? path].some(isIgnored))
    return true;
  // Personal by convention, even where nobody has told git to ignore it.
  const isPersonal = LOCAL_NAME.test(path) && !entry.owned && !scanned?.isNote;
  return isPersonal && !committed.read().state?.entries.has(path) && !isTracked(root, path, env);
}

function stateAfter(root: string, reviewed: ReviewState, acceptance: Acceptance, isIgnored: PathTest): State {
  const { base } = reviewed;
  const entries = new Map(acceptance.isComplete ? [] : base?.entries);
  for (const [path, entry] of acceptance.entries) {
    if (!entry) {
      entries.delete(path);
      continue;
    }
    const old = base?.entries.get(path);
    const isSame = sameContent(old, entry);
    // Git may have stopped ignoring a file without any change to it.
    const isKnown = isSame && !acceptance.isComplete && !old?.local;
    const local = (!isKnown && isLocal(root, reviewed, isIgnored, path, entry)) || undefined;
    entries.set(path, { ...(isSame && marksOf(old)), ...entry, local });
  }
  return { settings: acceptance.settings ?? reviewed.settings, entries };
}

/** Returns why the seal was not written, if it was not. */
function recordForUser(
  root: string,
  reviewed: ReviewState,
  acceptance: Acceptance,
  fresh: Omit<Seal, "salt" | "past">,
): PromptRootsError | undefined {
  const { seal, folder } = reviewed;
  const sealed = {
    ...fresh,
    salt: seal?.salt ?? randomBytes(16).toString("hex"),
    past: seal ? remember(seal, fresh.state) : [],
  };
  try {
    storeContents(reviewed, acceptance, sealed);
    writeSeal(folder, root, sealed);
    return undefined;
  } catch (cause) {
    if (errorCode(cause) === undefined) throw cause;
    const reason = revealText((cause as Error).message.replace(/\.$/, ""));
    return new PromptRootsError(finding("seal-unavailable.write", { reason }), { cause });
  }
}

/** Writes the seal and any committed baseline, each only if it changes. Returns why the seal was not written, if it was not. */
export function record(root: string, reviewed: ReviewState, acceptance: Acceptance): PromptRootsError | undefined {
  const { seal } = reviewed;
  const hasTeam = reviewed.scan.where.isUser !== true;
  const isIgnoredByGit = once(() => ignoredTest(root, reviewed.env));
  const isIgnored: PathTest = (path) => hasTeam && isIgnoredByGit()(path);
  const next = stateAfter(root, reviewed, acceptance, isIgnored);
  const bigIgnored = findBigIgnored(reviewed.scan, isIgnored);
  const isUnchanged =
    seal &&
    sameData(seal.bigIgnored, bigIgnored) &&
    sameSettings(seal.state.settings, next.settings) &&
    changedPaths(seal.state, next).length === 0;
  const isTeamsCurrent =
    seal?.committed === reviewed.committed.id &&
    !acceptance.settings &&
    !acceptance.forTeam?.size &&
    !reviewed.committed.sides();
  if (isUnchanged && isTeamsCurrent && !acceptance.isComplete && !acceptance.startsBaseline) return undefined;
  const isShared =
    hasTeam && (acceptance.startsBaseline === true || keepsBaseline(root, reviewed.committed, reviewed.env));
  const committed = isShared ? recordForTeam(root, reviewed, acceptance, next, isIgnored) : "";
  if (reviewed.sealUnavailable) return reviewed.sealUnavailable;
  if (isUnchanged && seal.committed === committed) return undefined;
  return recordForUser(root, reviewed, acceptance, {
    state: next,
    committed,
    ...(bigIgnored.length > 0 && { bigIgnored }),
  });
}

/** What stays true of a file for as long as its content does. */
function marksOf(entry: Entry | undefined): Partial<Entry> {
  return {
    foreign: entry?.foreign,
    foreignData: entry?.foreignData,
    owned: entry?.owned,
    overrulesLog: entry?.overrulesLog,
  };
}

/** Changes only the accepted paths, so that what a teammate accepted is not undone by someone who has not yet looked. */
function recordForTeam(
  root: string,
  { committed, scan, base }: ReviewState,
  acceptance: Acceptance,
  next: State,
  isIgnored: (path: string) => boolean,
): string {
  const { state: team, problem } = committed.read();
  if (problem && (problem.code === "baseline-too-new" || !acceptance.isComplete)) return committed.id;
  const kept = acceptance.isComplete ? undefined : team;
  const entries = new Map(kept?.entries);
  for (const path of kept ? acceptance.entries.keys() : next.entries.keys()) {
    const entry = next.entries.get(path);
    const scanned = scan.roots.get(path);
    // A partial entry says what this user has not accepted, which is not the team's business.
    if (entry?.partial && kept && base?.entries.has(path)) continue;
    if (entry && !entry.local)
      entries.set(path, sameContent(entry, scanned?.entry) && !entry.partial ? { ...entry, ...scanned?.entry } : entry);
    // Other machines have the link, but not what is behind it.
    else if (entry?.link && scanned?.outside && !isIgnored(path))
      entries.set(path, { hash: NO_CONTENT.dangling, link: entry.link });
    else entries.delete(path);
  }
  for (const [path, entry] of kept ? (acceptance.forTeam ?? []) : []) {
    if (entry && (entries.has(path) || !isIgnored(path))) entries.set(path, entry);
    else entries.delete(path);
  }
  return writeCommitted(root, { settings: acceptance.settings ?? kept?.settings ?? next.settings, entries }, committed);
}

function toSealed(bytes: Buffer, secrecy: Secrecy, salt: string): Sealed {
  return { secrecy, bytes: secrecy === "none" ? bytes : Buffer.from(maskSecrets(bytes, secrecy, salt)) };
}

function storeContents({ folder, scan }: ReviewState, acceptance: Acceptance, { state, past, salt }: Seal): void {
  const store = openStore(folder);
  const added = new Map<string, Sealed>();
  const masked = new Set<string>();
  const live = new Set(past.flatMap(({ changes }) => changes.flatMap(([, entry]) => entry?.hash ?? [])));
  for (const [path, { hash }] of state.entries) {
    live.add(hash);
    const bytes = acceptance.contents?.get(hash) ?? scan.contents.get(hash);
    if (!bytes || bytes.length > MAX_CONTENT_BYTES || store.has(hash) || masked.has(hash)) continue;
    // Asked for every path with this content: one secret name is enough.
    const secrecy = secrecyIn(scan, path, bytes);
    if (secrecy !== "none") masked.add(hash);
    added.set(hash, toSealed(bytes, secrecy, salt));
  }
  // A file that has only later become known to hold secrets must not stay in clear.
  for (const [path, entry] of [...state.entries, ...past.flatMap(({ changes }) => changes)]) {
    const bytes =
      entry && mayHoldSecrets(path) && store.isInClear(entry.hash) ? store.get(entry.hash)?.bytes : undefined;
    if (entry && bytes) added.set(entry.hash, toSealed(bytes, secrecyIn(scan, path, bytes), salt));
  }
  if (added.size > 0) store.save(added, live);
}
