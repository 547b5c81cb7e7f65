import { existsSync, mkdirSync, realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { stateDir, writeFileSafely } from "@ws/appdata";
import { stringsIn } from "@ws/harnesses";
import {
  errorCode,
  finding,
  isMap,
  isMissing,
  orNothing,
  readDataFile,
  realPathSoFar,
  revealText,
  sha256,
  unique,
  type Mount,
} from "@ws/repo";
import { PromptRootsError } from "../error.js";
import type { Entry } from "../scan/entry.js";
import { sameSettings, type RootSettings } from "../settings.js";
import {
  NewerVersion,
  formatState,
  parseEntry,
  parseSettings,
  parseState,
  parseVersioned,
  sameEntry,
  type State,
} from "./state.js";

const REMEMBERED_STATES = 20;

/** An earlier accepted state, as its differences from the newest. */
export interface PastState {
  settings: RootSettings;
  /** The id of the committed baseline that went with it. */
  committed: string;
  changes: [path: string, entry: Entry | null][];
}

/** The user's own copy of the baseline. */
export interface Seal {
  state: State;
  committed: string;
  /** Newest first. */
  past: PastState[];
  /** The folders that a start-up hook need not search. */
  bigIgnored?: string[];
  /** Keeps the marks that stand for secrets from being guessed. */
  salt: string;
}

export interface SealOptions {
  env?: NodeJS.ProcessEnv;
  home?: string;
  /** Those of a person's own workspace. Each set of moved folders has a seal of its own. */
  mounts?: readonly Mount[];
}

/** The folder as the system spells it comes first. The others find a seal that was made under another letter case. */
function spellingsOf(root: string): string[] {
  if (process.platform === "linux") return [root];
  const actual = orNothing(() => realpathSync.native(root)) ?? root;
  return unique([actual, root, actual.replace(/^[A-Z]:/, (drive) => drive.toLowerCase())]);
}

export function sealFolder(root: string, { env, home, mounts }: SealOptions): string {
  const moved = mounts?.flatMap(({ at, isMoved }) => (isMoved ? at : []));
  const folders = spellingsOf(root).map((spelling) => {
    const name = sha256(moved ? ["user", spelling, ...moved].join("\0") : spelling).slice(0, 32);
    return join(stateDir("ws", { env, home }), "seals", name);
  });
  return folders.find((folder) => existsSync(join(folder, "seal.json"))) ?? (folders[0] as string);
}

export function sealFile(root: string, options: SealOptions): string {
  return join(sealFolder(realPathSoFar(root), options), "seal.json");
}

/** Whether this user has accepted the workspace's roots on this machine. */
export function hasSeal(root: string, options: SealOptions = {}): boolean {
  return existsSync(sealFile(root, options));
}

/** The nearest folder above `folder` for which this user has a seal. Nothing in a repository can hide it. */
export function findSealedAncestor(
  folder: string,
  options: { env?: NodeJS.ProcessEnv; home?: string } = {},
): string | undefined {
  for (let below = realpathSync(folder); below !== dirname(below); below = dirname(below)) {
    if (existsSync(join(sealFolder(dirname(below), options), "seal.json"))) return dirname(below);
  }
  return undefined;
}

/** Throws for a corrupt seal. One that a sandbox keeps from us is `unavailable`, and must then not be replaced. */
export function readSeal(folder: string): { seal?: Seal; unavailable?: PromptRootsError } {
  const path = join(folder, "seal.json");
  try {
    const data = parseVersioned(readDataFile(path));
    const { salt, committed, past } = data;
    if (typeof salt !== "string" || typeof committed !== "string" || !Array.isArray(past))
      throw new Error("it is incomplete");
    return {
      seal: {
        state: parseState(data),
        salt,
        committed,
        past: past.map(parsePast),
        bigIgnored: stringsIn(data.bigIgnored),
      },
    };
  } catch (cause) {
    if (isMissing(cause)) return {};
    const shown = revealText(path);
    if (errorCode(cause) === "EACCES" || errorCode(cause) === "EPERM") {
      return { unavailable: new PromptRootsError(finding("seal-unavailable.read", { path: shown }), { cause }) };
    }
    if (cause instanceof NewerVersion) throw new PromptRootsError(finding("baseline-too-new.seal", { path: shown }));
    const reason = revealText((cause as Error).message);
    throw new PromptRootsError(finding("seal-corrupt", { path: shown, reason }), { cause });
  }
}

function parsePast(value: unknown): PastState {
  if (!isMap(value) || typeof value.committed !== "string" || !Array.isArray(value.changes)) {
    throw new Error("its history is malformed");
  }
  const changes = (value.changes as [string, unknown][]).map(([path, entry]): PastState["changes"][number] => [
    path,
    entry === null ? null : parseEntry(path, entry),
  ]);
  return { settings: parseSettings(value.settings), committed: value.committed, changes };
}

export function writeSeal(folder: string, root: string, { state, ...rest }: Seal): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSafely(join(folder, "seal.json"), formatState(state, { root, ...rest }), { mode: 0o600 });
}

/** Local files do not follow the branch, so they are always held against the newest state. */
export function recall(newest: State, past: PastState): State {
  const entries = new Map(newest.entries);
  for (const [path, entry] of past.changes) {
    if (entry) entries.set(path, entry);
    else entries.delete(path);
  }
  return { settings: past.settings, entries };
}

export function changedPaths(a: State, b: State): string[] {
  const paths = [...a.entries.keys()].filter((path) => !sameEntry(a.entries.get(path), b.entries.get(path)));
  for (const path of b.entries.keys()) if (!a.entries.has(path)) paths.push(path);
  return paths;
}

/** The history once `next` is the newest state. */
export function remember(seal: Seal, next: State): PastState[] {
  const moved = changedPaths(seal.state, next);
  const newest: PastState = { settings: seal.state.settings, committed: seal.committed, changes: [] };
  const rebase = (past: PastState): PastState => {
    const entries = new Map([
      ...moved.map((path) => [path, seal.state.entries.get(path) ?? null] as const),
      ...past.changes,
    ]);
    const changes = [...entries].filter(([path, entry]) => {
      const current = next.entries.get(path);
      return !entry?.local && !current?.local && !sameEntry(entry ?? undefined, current);
    });
    return { ...past, changes };
  };
  const past = [newest, ...seal.past]
    .map(rebase)
    .filter(({ changes, settings }) => changes.length > 0 || !sameSettings(settings, next.settings));
  // Every start-up parses the history, so a run of changes to every file must not make it twenty times the baseline.
  let room = Math.max(3 * next.entries.size, 5000);
  return past.slice(0, REMEMBERED_STATES).filter(({ changes }, index) => (room -= changes.length) >= 0 || index === 0);
}

/** Removes this user's seal of a project, with all the content in it. */
export function forgetSeal(
  root: string,
  options: { env?: NodeJS.ProcessEnv; home?: string; mounts?: readonly Mount[] } = {},
): void {
  rmSync(sealFolder(realpathSync(root), options), { recursive: true, force: true });
}
