import { existsSync, lstatSync, readFileSync, readdirSync, readlinkSync, type Dirent } from "node:fs";
import { join } from "node:path";
import { childPath, listIgnored, lstatOrNothing, otherRepositoryEnv, walkFolders } from "@ws/repo";
import { checkLimits } from "./limits.js";
import type { Archive, ArchiveEntry, OpenOptions } from "./types.js";

/** Lists a folder without following links. In a git checkout, `.git` is left out and ignored files are marked. */
export function openFolder(root: string, { env, preferredFolder }: OpenOptions): Archive {
  // Without a working git, it is a plain folder.
  const ignored = existsSync(join(root, ".git")) ? listIgnored(root, otherRepositoryEnv(env)) : undefined;
  const start = preferredFolder && lstatOrNothing(join(root, preferredFolder))?.isDirectory() ? preferredFolder : ".";
  const enters = (path: string): boolean => path !== ".git" && !ignored?.has(path);
  // A folder that cannot be listed must not pass for an empty one.
  const list = (absolute: string): Dirent[] => readdirSync(absolute, { withFileTypes: true });
  const entries: ArchiveEntry[] = [];
  for (const { folder, entries: children } of walkFolders(root, start, enters, list)) {
    for (const child of children) {
      const path = childPath(folder, child.name);
      if (path === ".git" || (child.isDirectory() && enters(path))) continue;
      const stats = lstatSync(join(root, path));
      const entry = { path, size: stats.size, link: stats.isSymbolicLink(), executable: (stats.mode & 0o100) !== 0 };
      if (ignored?.has(path)) entries.push({ ...entry, skip: "git ignores it there" });
      else entries.push(stats.isFile() || entry.link ? entry : { ...entry, skip: "it is not a regular file" });
      checkLimits(entries.length, 0);
    }
  }

  const readOne = ({ path, link }: ArchiveEntry): Buffer =>
    link ? readlinkSync(join(root, path), "buffer") : readFileSync(join(root, path));
  return { entries, read: (wanted) => Promise.resolve(wanted.map(readOne)) };
}
