import { execFile } from "node:child_process";
import { SentinelError } from "../error.js";
import { redact, withoutCredentials } from "./credentials.js";
import { MAX_BYTES } from "./limits.js";
import type { Archive, ArchiveEntry, FetchOptions, TemplateSource } from "./types.js";

interface GitEntry extends ArchiveEntry {
  object: string;
}

// Set inside a git hook, these would point every command at the user's repository.
const REPOSITORY_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX|.*OBJECT_DIRECTOR(Y|IES))$/;

export function runGit(args: string[], options: FetchOptions, input = ""): Promise<Buffer> {
  const inherited = Object.entries(options.env ?? process.env).filter(([name]) => !REPOSITORY_VARIABLE.test(name));
  const env = {
    // Remote helpers such as ext:: run commands, and a source can come from a committed file.
    GIT_ALLOW_PROTOCOL: "file:git:http:https:ssh",
    GIT_HTTP_LOW_SPEED_LIMIT: "1",
    GIT_HTTP_LOW_SPEED_TIME: String(Math.ceil((options.timeoutMs ?? 60_000) / 1000)),
    ...Object.fromEntries(inherited),
  };
  return new Promise((resolve, reject) => {
    const settings = { env, encoding: "buffer", maxBuffer: 2 * MAX_BYTES } as const;
    const child = execFile("git", ["-c", "core.fsmonitor=false", ...args], settings, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const said = stderr.toString().trim().replace(/\s+/g, " ") || `git failed (${error.code ?? error.signal})`;
      // No `cause`: the original error repeats the command line, credentials included.
      reject(new Error(error.code === "ENOENT" ? "git is not installed" : redact(said)));
    });
    child.stdin?.on("error", () => undefined).end(input);
  });
}

/** Reads a commit from a bare clone in `folder`. Nothing is checked out, so no hook, filter or autocrlf applies. */
export async function openGit(from: TemplateSource, folder: string, options: FetchOptions): Promise<Archive<GitEntry>> {
  const git = (args: string[], input?: string): Promise<Buffer> =>
    runGit(["--git-dir", folder, ...args], options, input);
  const fail = (why: string): never => {
    throw new SentinelError("template-fetch-failed", `Cannot fetch ${withoutCredentials(from.source)}: ${why}`);
  };

  await clone(from, folder, options).catch((error: Error) => fail(error.message));
  const commit = await git(["rev-parse", "--verify", "--end-of-options", `${from.ref ?? "HEAD"}^{commit}`]).then(
    (output) => output.toString().trim(),
    () => fail(from.ref ? `it has no branch, tag or commit "${from.ref}".` : "its default branch has no commits."),
  );
  const listing = await git(["ls-tree", "-r", "-l", "-z", commit]);
  return {
    commit,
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

async function clone({ source, ref }: TemplateSource, folder: string, options: FetchOptions): Promise<void> {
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
