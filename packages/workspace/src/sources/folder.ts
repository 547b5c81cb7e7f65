import { childPath, hashContent, unique, walkBelow, type Disk } from "@ws/repo";
import { LOCK_FILE, type Lock } from "./lock.js";
import type { Files, SourceFile } from "./types.js";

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
  const entries = walkBelow(disk, real)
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
