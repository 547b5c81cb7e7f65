import type { SpawnSyncReturns } from "node:child_process";
import { lstatOrNothing, statOrNothing } from "./files/probe.js";
import { findProgram } from "./files/programs.js";
import { findRoot, homeFolder } from "./files/root.js";
import { finding } from "./findings/diagnostics.js";
import { RenderError } from "./findings/errors.js";
import { redactUrls } from "./secrets/urls.js";

/** A repository's own config must not get to start a program. */
const NO_PROGRAMS = ["-c", "core.fsmonitor=false"];
/** Set inside a git hook, these would point every command at the user's repository. */
const REPOSITORY_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX|.*OBJECT_DIRECTOR(Y|IES))$/;
const LIST_IGNORED = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
const MAX_OUTPUT_BYTES = 1024 * 1024 * 1024;

export interface GitOptions {
  /** Default: the process's. */
  env?: NodeJS.ProcessEnv;
  input?: string;
  /** Default: 60,000. With a server, it is how long that may stay silent. */
  timeoutMs?: number;
}

/** Never writes or reaches the network. Undefined without git. */
function spawnGit(root: string, args: readonly string[], options: GitOptions): SpawnSyncReturns<Buffer> | undefined {
  const { env = process.env, input = "", timeoutMs = 60_000 } = options;
  const git = findProgram("git", env);
  if (git === undefined) return undefined;
  return process
    .getBuiltinModule("node:child_process")
    .spawnSync(git, [...NO_PROGRAMS, "-c", "protocol.allow=never", ...args], {
      cwd: root,
      env: { ...env, GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1" },
      input,
      maxBuffer: MAX_OUTPUT_BYTES,
      timeout: timeoutMs,
    });
}

/** Asks the checkout around `root` for something that ws can do without. Undefined without git, or for a "no". */
export function askGit(root: string, args: readonly string[], options: GitOptions = {}): Buffer | undefined {
  const result = spawnGit(root, args, options);
  return result?.status === 0 ? result.stdout : undefined;
}

/** Going by the disk, since git takes a damaged checkout for none. */
export function isInCheckout(root: string): boolean {
  const top = findRoot(root, [".git"], homeFolder());
  return (
    top !== undefined && [".git", ".git/config", ".git/index"].some((path) => statOrNothing(`${top}/${path}`)?.isFile())
  );
}

/** For what decides whether something stays out of git. Undefined without git or a checkout. Throws if git fails in one. */
export function requireGit(root: string, args: readonly string[], options: GitOptions = {}): Buffer | undefined {
  const result = spawnGit(root, args, options);
  if (result?.status === 0) return result.stdout;
  if (!result || !isInCheckout(root)) return undefined;
  const said =
    String(result.stderr ?? "")
      .trim()
      .replace(/\s+/g, " ") ||
    (result.error?.message ?? "nothing");
  throw new RenderError(finding("git-failed.failing", { said: redactUrls(said) }));
}

/** The environment for a git that works on some other repository than the user's. */
export function otherRepositoryEnv(env: NodeJS.ProcessEnv = process.env): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !REPOSITORY_VARIABLE.test(name)));
}

/** Runs git on another repository, over the network if need be. Rejects with git's own words, less any credentials. */
export function runGit(args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
  const env = {
    // Remote helpers such as ext:: run commands, and a source can come from a committed file.
    GIT_ALLOW_PROTOCOL: "file:git:http:https:ssh",
    GIT_HTTP_LOW_SPEED_LIMIT: "1",
    GIT_HTTP_LOW_SPEED_TIME: String(Math.ceil((options.timeoutMs ?? 60_000) / 1000)),
    ...otherRepositoryEnv(options.env),
    // Callers tell git's failures apart by its words.
    LC_ALL: "C",
    LANGUAGE: "C",
  };
  const git = findProgram("git", env);
  if (git === undefined) return Promise.reject(new Error("git is not installed"));
  const { execFile } = process.getBuiltinModule("node:child_process");
  return new Promise((resolve, reject) => {
    const settings = { env, encoding: "buffer", maxBuffer: MAX_OUTPUT_BYTES } as const;
    const child = execFile(git, [...NO_PROGRAMS, ...args], settings, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      const said = stderr.toString().trim().replace(/\s+/g, " ") || `git failed (${error.code ?? error.signal})`;
      // No `cause`: the original error repeats the command line, credentials included.
      reject(new Error(redactUrls(said)));
    });
    child.stdin?.on("error", () => undefined).end(options.input ?? "");
  });
}

function namesIn(output: Buffer | undefined): string[] | undefined {
  return output?.toString().split("\0").filter(Boolean);
}

/** The ignored files and folders that exist, without what is inside such a folder. Undefined outside a checkout. */
export function listIgnored(root: string, env?: NodeJS.ProcessEnv): Set<string> | undefined {
  const listed = namesIn(requireGit(root, LIST_IGNORED, { env }));
  // Git lists "./" when the project itself is ignored by a repository around it, which then says nothing about it.
  return !listed || listed.includes("./") ? undefined : new Set(listed.map((path) => path.replace(/\/$/, "")));
}

export function isTracked(root: string, path: string, env?: NodeJS.ProcessEnv): boolean {
  return askGit(root, ["--literal-pathspecs", "ls-files", "--error-unmatch", "--", path], { env }) !== undefined;
}

/** Whether git once had something at `path`, and tracks nothing there now. */
export function wasRemovedInGit(root: string, path: string): boolean {
  const last = askGit(root, ["--literal-pathspecs", "rev-list", "--max-count=1", "HEAD", "--", path]);
  return Boolean(last?.length) && !isTracked(root, path);
}

const VERSIONS_SEARCHED = 20;

/** A recent committed version of a file that passes `isWanted`. No filter or diff driver runs. */
export function findInGit(
  root: string,
  path: string,
  isWanted: (bytes: Buffer) => boolean,
  env?: NodeJS.ProcessEnv,
): Buffer | undefined {
  const history = ["--literal-pathspecs", "rev-list", `--max-count=${VERSIONS_SEARCHED}`, "HEAD", "--", path];
  const commits = askGit(root, history, { env })?.toString().split("\n") ?? [];
  for (const commit of commits.filter(Boolean)) {
    const bytes = askGit(root, ["cat-file", "blob", `${commit}:./${path}`], { env });
    if (bytes && isWanted(bytes)) return bytes;
  }
  return undefined;
}

/** Every tracked path, with whether it is a symbolic link. Empty outside a checkout. */
export function listTracked(root: string): Map<string, { isLink: boolean }> {
  const entries = namesIn(requireGit(root, ["ls-files", "-z", "--stage"])) ?? [];
  return new Map(
    entries.map((entry) => [entry.slice(entry.indexOf("\t") + 1), { isLink: entry.startsWith("120000") }]),
  );
}

/** Whether a merge has stopped at this file, and nobody has marked it as resolved. */
export function isUnmerged(root: string, path: string): boolean {
  return Boolean(askGit(root, ["--literal-pathspecs", "ls-files", "--unmerged", "--", path])?.length);
}

/** The tracked paths that are absent only because they were not checked out: submodules, and files outside a sparse checkout. */
export function listNotCheckedOut(root: string): Set<string> {
  const entries = namesIn(requireGit(root, ["ls-files", "-z", "-t", "--stage"])) ?? [];
  return new Set(
    entries.flatMap((entry) => {
      const path = entry.slice(entry.indexOf("\t") + 1).replace(/\/$/, "");
      const isEmptySubmodule = entry.startsWith("160000", 2) && !lstatOrNothing(`${root}/${path}/.git`);
      return isEmptySubmodule || (entry.startsWith("S") && !lstatOrNothing(`${root}/${path}`)) ? path : [];
    }),
  );
}
