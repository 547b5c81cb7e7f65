import { runGit, withoutCredentials } from "@ws/repo";
import { FetchError } from "./errors.js";
import type { Archive, ArchiveEntry, Location, OpenOptions } from "./types.js";

interface GitEntry extends ArchiveEntry {
  object: string;
}

/** Reads a commit from a bare clone in `folder`. Nothing is checked out, so no hook, filter or autocrlf applies. */
export async function openGit(from: Location, folder: string, options: OpenOptions): Promise<Archive<GitEntry>> {
  const git = (args: string[], input?: string): Promise<Buffer> =>
    runGit(["--git-dir", folder, ...args], { ...options, input });
  const fail = (why: string): never => {
    throw new FetchError("fetch-failed", `Cannot fetch ${withoutCredentials(from.source)}: ${why}`);
  };

  await clone(from, folder, options).catch((error: Error) => fail(error.message));
  const commit = await git(["rev-parse", "--verify", "--end-of-options", `${from.ref ?? "HEAD"}^{commit}`]).then(
    (output) => output.toString().trim(),
    () => fail(from.ref ? `it has no branch, tag or commit "${from.ref}".` : "its default branch has no commits."),
  );
  const listing = await git(["ls-tree", "-r", "-l", "-z", commit]);
  const isBranch = async (ref: string): Promise<boolean> =>
    git(["show-ref", "--verify", "--quiet", `refs/heads/${ref}`]).then(
      () => true,
      () => false,
    );
  return {
    commit,
    isFixed: from.ref !== undefined && from.ref !== "HEAD" && !(await isBranch(from.ref)),
    entries: listing.toString().split("\0").filter(Boolean).map(parseTreeLine),
    async read(entries) {
      const output = await git(["cat-file", "--batch"], entries.map(({ object }) => `${object}\n`).join(""));
      let offset = 0;
      return entries.map(({ size }) => {
        const start = output.indexOf("\n", offset) + 1;
        offset = start + size + 1;
        return output.subarray(start, start + size);
      });
    },
  };
}

/** The names of a repository's branches or tags. None where it cannot be asked: a fetch will say why. */
export async function listRefs(
  source: string,
  kinds: readonly ("heads" | "tags")[],
  options: OpenOptions,
): Promise<string[]> {
  const args = ["ls-remote", "--refs", ...kinds.map((kind) => `--${kind}`), "--", source];
  const listing = await runGit(args, options).then(String, () => "");
  return listing.match(/(?<=\trefs\/\w+\/).+/g) ?? [];
}

async function clone({ source, ref }: Location, folder: string, options: OpenOptions): Promise<void> {
  const run = (...flags: string[]): Promise<Buffer> =>
    runGit(["clone", "--quiet", "--no-local", "--template=", ...flags, "--", source, folder], options);
  try {
    await run("--bare", "--depth=1", ...(ref ? [`--branch=${ref}`] : []));
  } catch (error) {
    // A commit cannot be named to --branch, and a plain file server cannot send a shallow clone.
    const { message } = error as Error;
    if (!message.includes("shallow") && !(ref && message.includes(ref))) throw error;
    await run("--mirror");
  }
}

function parseTreeLine(line: string): GitEntry {
  const tab = line.indexOf("\t");
  const [mode, type, object = "", size] = line.slice(0, tab).split(/ +/);
  const entry = { path: line.slice(tab + 1), object, link: mode === "120000", executable: mode === "100755" };
  return type === "blob" ? { ...entry, size: Number(size) } : { ...entry, size: 0, skip: "it is a git submodule" };
}
