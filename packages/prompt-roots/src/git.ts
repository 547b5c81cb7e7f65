import { join, posix } from "node:path";
import type { Ignore } from "ignore";
import { decodeLeniently, foldersAbove } from "./data.js";
import { loadChildProcess, loadIgnore } from "./lazy.js";
import { readDataFile } from "./read.js";

const VERSIONS_SEARCHED = 20;
/** Personal by convention, whether or not this repository ignores them. */
const PERSONAL_FILE = /(?:^|\/)(?:[^/]+\.local\.(?:md|json)|\.env)$/i;

function git(root: string, args: string[], env: NodeJS.ProcessEnv = process.env): Buffer | undefined {
  // A repository's own config must not get to start a program, nor a partial clone to reach the network.
  const { status, stdout } = loadChildProcess().spawnSync(
    "git",
    ["-c", "core.fsmonitor=false", "-c", "protocol.allow=never", ...args],
    {
      cwd: root,
      env: { ...env, GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", GIT_LITERAL_PATHSPECS: "1" },
      stdio: ["ignore", "pipe", "ignore"],
      maxBuffer: 256 * 1024 * 1024,
      timeout: 60_000,
    },
  );
  return status === 0 ? stdout : undefined;
}

/** Asks git once, as only it knows what is tracked and what the user ignores globally. Without git, reads `.gitignore`. */
export function ignoredTest(root: string, env?: NodeJS.ProcessEnv): (path: string) => boolean {
  const listed = git(root, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"], env)
    ?.toString()
    .split("\0");
  // Git lists "./" when the project itself is ignored by a repository around it, which then says nothing about it.
  if (!listed || listed.includes("./")) return ignoreFileTest(root);
  const ignored = new Set(listed.map((path) => path.replace(/\/$/, "")));
  return (path) => ignored.size > 1 && (ignored.has(path) || foldersAbove(path).some((folder) => ignored.has(folder)));
}

export function isTracked(root: string, path: string, env?: NodeJS.ProcessEnv): boolean {
  return git(root, ["ls-files", "--error-unmatch", "--", path], env) !== undefined;
}

function ignoreFileTest(root: string): (path: string) => boolean {
  const rules = new Map<string, Ignore | undefined>();
  const rulesIn = (folder: string): Ignore | undefined => {
    if (!rules.has(folder)) rules.set(folder, readRules(join(root, folder, ".gitignore")));
    return rules.get(folder);
  };
  return (path) => {
    for (const folder of ["", ...foldersAbove(path)].reverse()) {
      const verdict = rulesIn(folder)?.test(folder === "" ? path : posix.relative(folder, path));
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return PERSONAL_FILE.test(path);
  };
}

function readRules(path: string): Ignore | undefined {
  let text: string;
  try {
    text = decodeLeniently(readDataFile(path));
  } catch {
    return undefined;
  }
  return loadIgnore()({ allowRelativePaths: true }).add(text);
}

/** A recent committed version of a file that passes `isWanted`. No filter or diff driver runs. */
export function findInGit(
  root: string,
  path: string,
  isWanted: (bytes: Buffer) => boolean,
  env?: NodeJS.ProcessEnv,
): Buffer | undefined {
  const commits =
    git(root, ["rev-list", `--max-count=${VERSIONS_SEARCHED}`, "HEAD", "--", path], env)
      ?.toString()
      .split("\n") ?? [];
  for (const commit of commits.filter(Boolean)) {
    const bytes = git(root, ["cat-file", "blob", `${commit}:./${path}`], env);
    if (bytes && isWanted(bytes)) return bytes;
  }
  return undefined;
}
