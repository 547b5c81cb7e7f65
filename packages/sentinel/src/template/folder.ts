import { existsSync, lstatSync, readFileSync, readdirSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { runGit } from "./git.js";
import { checkLimits } from "./limits.js";
import type { Archive, ArchiveEntry, FetchOptions } from "./types.js";

/** Lists a folder without following links. In a git checkout, `.git` and ignored files are no part of the template. */
export async function openFolder(root: string, options: FetchOptions): Promise<Archive> {
  const ignored = await ignoredPaths(root, options);
  const entries: ArchiveEntry[] = [];
  const walk = (prefix: string): void => {
    for (const name of readdirSync(join(root, prefix))) {
      const path = prefix + name;
      if (path === ".git") continue;
      const stats = lstatSync(join(root, path));
      const entry = { path, size: stats.size, link: stats.isSymbolicLink(), executable: (stats.mode & 0o100) !== 0 };
      if (ignored.has(path)) entries.push({ ...entry, skip: "git ignores it in the template" });
      else if (stats.isDirectory()) walk(`${path}/`);
      else entries.push(stats.isFile() || entry.link ? entry : { ...entry, skip: "it is not a regular file" });
      checkLimits(entries.length, 0);
    }
  };
  walk(lstatSync(join(root, "workspace"), { throwIfNoEntry: false })?.isDirectory() ? "workspace/" : "");

  const readOne = ({ path, link }: ArchiveEntry): Buffer =>
    link ? readlinkSync(join(root, path), "buffer") : readFileSync(join(root, path));
  return { entries, read: (wanted) => Promise.resolve(wanted.map(readOne)) };
}

async function ignoredPaths(root: string, options: FetchOptions): Promise<Set<string>> {
  if (!existsSync(join(root, ".git"))) return new Set();
  const args = ["-C", root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
  // Without a working git, it is a plain folder.
  const output = await runGit(args, options).catch(() => "");
  return new Set(
    output
      .toString()
      .split("\0")
      .map((path) => path.replace(/\/$/, "")),
  );
}
