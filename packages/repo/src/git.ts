import { lstatOrNothing, statOrNothing } from "./files/probe.js";
import { findProgram } from "./files/programs.js";
import { findRoot, homeFolder } from "./files/root.js";
import { finding } from "./findings/diagnostics.js";
import { RenderError } from "./findings/errors.js";
import { redactUrls } from "./secrets/urls.js";
import { MAX_OUTPUT_BYTES, NO_PROGRAMS, spawnGit, type GitOptions } from "./snapshot/spawn-git.js";
import type { GitAnswer, Seen } from "./snapshot/types.js";

/** Set inside a git hook, these would point every command at the user's repository. */
const REPOSITORY_VARIABLE = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|NAMESPACE|PREFIX|.*OBJECT_DIRECTOR(Y|IES))$/;
const LIST_IGNORED = ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"];
const LIST_TRACKED = ["ls-files", "-z", "--stage"];

/** A checkout by its path, or as a snapshot has it. */
type Checkout = string | Seen;

const rootOf = (where: Checkout): string => (typeof where === "string" ? where : where.root);

function answerOf(where: Checkout, args: readonly string[], options: GitOptions): GitAnswer | undefined {
  return typeof where === "string" ? spawnGit(where, args, options) : where.snapshot.git(where.root, args);
}

/** Whether the answer is a list of the ignored or the tracked paths. */
export function listsPaths(args: readonly string[]): boolean {
  return [LIST_IGNORED, LIST_TRACKED].some((known) => known.join() === args.join());
}

/** Asks the checkout around `root` for something that ws can do without. Undefined without git, or for a "no". */
export function askGit(where: Checkout, args: readonly string[], options: GitOptions = {}): Buffer | undefined {
  const result = answerOf(where, args, options);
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
export function requireGit(where: Checkout, args: readonly string[], options: GitOptions = {}): Buffer | undefined {
  const result = answerOf(where, args, options);
  if (result?.status === 0) return result.stdout;
  if (!result || !isInCheckout(rootOf(where))) return undefined;
  throw new RenderError(finding("git-failed.failing", { said: redactUrls(result.complaint) }));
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
export function listIgnored(where: Checkout, env?: NodeJS.ProcessEnv): Set<string> | undefined {
  const listed = namesIn(requireGit(where, LIST_IGNORED, { env }));
  // Git lists "./" when the project itself is ignored by a repository around it, which then says nothing about it.
  return !listed || listed.includes("./") ? undefined : new Set(listed.map((path) => path.replace(/\/$/, "")));
}

export function isTracked(where: Checkout, path: string, env?: NodeJS.ProcessEnv): boolean {
  return askGit(where, ["--literal-pathspecs", "ls-files", "--error-unmatch", "--", path], { env }) !== undefined;
}

/** Whether git once had something at `path`, and tracks nothing there now. */
export function wasRemovedInGit(where: Checkout, path: string): boolean {
  const last = askGit(where, ["--literal-pathspecs", "rev-list", "--max-count=1", "HEAD", "--", path]);
  return Boolean(last?.length) && !isTracked(where, path);
}

const COMMITS_SEARCHED = 1000;

/** The files at or below `paths` that one of the last commits has removed. A shallow clone cannot tell, and has none. */
export function listRemoved({ root, snapshot }: Seen, paths: readonly string[]): string[] {
  const state = paths.length > 0 && askGit({ root, snapshot }, ["rev-parse", "--is-shallow-repository", "HEAD"]);
  const [isShallow, head] = String(state).split("\n");
  if (isShallow !== "false" || !head) return [];
  // A commit's past never changes, so only the question above need be asked again.
  const oldest = String(askGit(root, ["rev-list", "--first-parent", `--skip=${COMMITS_SEARCHED}`, "-1", head])).trim();
  const log = [
    "log",
    "--first-parent",
    "-m",
    "--diff-filter=D",
    "--no-renames",
    "--relative",
    "--name-only",
    "--format=",
    "-z",
    "--no-show-signature",
    "--stdin",
  ];
  const input = [head, ...(oldest ? [`^${oldest}`] : []), "--", ...paths, ""].join("\n");
  return namesIn(askGit(root, ["--literal-pathspecs", ...log], { input })) ?? [];
}

const VERSIONS_SEARCHED = 20;

/** A recent committed version of a file that passes `isWanted`. No filter or diff driver runs. */
export function findInGit(
  where: Checkout,
  path: string,
  isWanted: (bytes: Buffer) => boolean,
  env?: NodeJS.ProcessEnv,
): Buffer | undefined {
  const history = ["--literal-pathspecs", "rev-list", `--max-count=${VERSIONS_SEARCHED}`, "HEAD", "--", path];
  const commits = askGit(where, history, { env })?.toString().split("\n") ?? [];
  for (const commit of commits.filter(Boolean)) {
    const bytes = askGit(where, ["cat-file", "blob", `${commit}:./${path}`], { env });
    if (bytes && isWanted(bytes)) return bytes;
  }
  return undefined;
}

/** Every tracked path, with whether it is a symbolic link. Empty outside a checkout. */
export function listTracked(where: Checkout): Map<string, { isLink: boolean }> {
  const entries = namesIn(requireGit(where, LIST_TRACKED)) ?? [];
  return new Map(
    entries.map((entry) => [entry.slice(entry.indexOf("\t") + 1), { isLink: entry.startsWith("120000") }]),
  );
}

/** Whether a merge has stopped at this file, and nobody has marked it as resolved. */
export function isUnmerged(where: Checkout, path: string): boolean {
  return Boolean(askGit(where, ["--literal-pathspecs", "ls-files", "--unmerged", "--", path])?.length);
}

/** The tracked paths that are absent only because they were not checked out: submodules, and files outside a sparse checkout. */
export function listNotCheckedOut(where: Checkout): Set<string> {
  const entries = namesIn(requireGit(where, ["ls-files", "-z", "-t", "--stage"])) ?? [];
  return new Set(
    entries.flatMap((entry) => {
      const path = entry.slice(entry.indexOf("\t") + 1).replace(/\/$/, "");
      const isEmptySubmodule = entry.startsWith("160000", 2) && !lstatOrNothing(`${rootOf(where)}/${path}/.git`);
      return isEmptySubmodule || (entry.startsWith("S") && !lstatOrNothing(`${rootOf(where)}/${path}`)) ? path : [];
    }),
  );
}
