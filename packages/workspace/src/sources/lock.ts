import { SOURCES_FOLDER } from "@ws/harnesses";
import {
  finding,
  formatJson,
  isEmpty,
  isMap,
  isSha256,
  parseObject,
  pathProblem,
  readText,
  RenderError,
  sortedByKey,
  type Disk,
  type Fields,
} from "@ws/repo";
import type { Workspace } from "../load.js";
import type { SourceSpec } from "./types.js";

/** It lies in the source's folder, so that both change in one step, and two sources never touch one file. */
export const LOCK_FILE = "source.lock.json";

const VERSION = 1;

export interface Lock extends SourceSpec {
  commit: string;
  /** The ref is a tag or a commit, so an update stays at `commit`. */
  fixed?: boolean;
  /** By note: the hash of what it runs, as a person allowed it. */
  allowed: Record<string, string>;
  /** By path from the source's folder: the hash of each file as it was delivered. */
  files: Record<string, string>;
  /** The notes whose change at `commit` waits for consent. */
  waiting?: string[];
  /** Those that would run, and that a person has added the source without. */
  declined?: string[];
  /** By path: the hash of a file that a change could not be merged into. Any edit settles that. */
  conflicts?: Record<string, string>;
  /** By note that holds something back: ws's own keys in it, as they were delivered. */
  limits?: Record<string, Fields>;
}

export function folderOfSource({ config }: Pick<Workspace, "config">, name: string): string {
  return `${config.vault}/${SOURCES_FOLDER}/${name}`;
}

export function formatLock({
  from,
  ref,
  path,
  only,
  exclude,
  prefix,
  commit,
  fixed,
  allowed,
  files,
  waiting,
  declined,
  conflicts = {},
  limits = {},
}: Lock): string {
  const sorted = (map: Record<string, unknown>): unknown => sortedByKey(Object.entries(map));
  return formatJson({
    version: VERSION,
    from,
    ref,
    path,
    only,
    exclude,
    prefix,
    commit,
    fixed,
    waiting: waiting?.length ? waiting.toSorted() : undefined,
    declined: declined?.length ? declined.toSorted() : undefined,
    conflicts: isEmpty(conflicts) ? undefined : sorted(conflicts),
    limits: isEmpty(limits) ? undefined : sorted(limits),
    allowed: sorted(allowed),
    files: sorted(files),
  });
}

export function readLock(disk: Disk, folder: string): Lock | undefined {
  const file = `${folder}/${LOCK_FILE}`;
  const text = readText(disk, file);
  if (text === undefined) return undefined;
  const { version, ...lock } = parseObject(text) ?? {};
  if (Number(version) > VERSION) throw new RenderError(finding("newer-version.lock", {}, { file }));
  const isHashes = (map: unknown): boolean =>
    isMap(map) && Object.entries(map).every(([path, hash]) => !pathProblem(path) && isSha256(hash));
  if (
    typeof lock.commit === "string" &&
    /^(?:sha256:)?[\da-f]+$/.test(lock.commit) &&
    isHashes(lock.files) &&
    isHashes(lock.allowed) &&
    isHashes(lock.conflicts ?? {}) &&
    Object.values(lock.limits ?? {}).every(isMap) &&
    [lock.waiting ?? [], lock.declined ?? []].every(
      (paths) => Array.isArray(paths) && paths.every((path) => typeof path === "string"),
    )
  )
    return lock as unknown as Lock;
  throw new RenderError(finding("source-lock-invalid", {}, { file }));
}
