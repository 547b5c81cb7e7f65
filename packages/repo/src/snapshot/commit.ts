// A git commit, read from its objects. No filter, hook or diff driver runs.
import type { Dirent, Stats } from "node:fs";
import { unique } from "../data/values.js";
import { resolveInside } from "../files/foreign-paths.js";
import { childPath, folderOf, insidePath, isAmong, nameOf } from "../files/paths.js";
import { finding } from "../findings/diagnostics.js";
import { RenderError } from "../findings/errors.js";
import { askGit } from "../git.js";
import { takeSnapshot } from "./snapshot.js";
import { spawnGit } from "./spawn-git.js";
import type { GitAnswer, Snapshot } from "./types.js";

export interface Commit {
  id: string;
  /** By path from the folder that it was opened for. */
  files: ReadonlyMap<string, { mode: number; object: string }>;
  read: (path: string) => Buffer | undefined;
  /** Reads many files in one go, for `read` to give later. */
  load: (paths: Iterable<string>) => void;
}

const TYPE = 0o170000;
const [FILE, LINK, FOLDER, SUBMODULE] = [0o100000, 0o120000, 0o040000, 0o160000];

export const isLinkMode = (mode = 0): boolean => (mode & TYPE) === LINK;
export const isSubmoduleMode = (mode = 0): boolean => mode === SUBMODULE;

function readObjects(root: string, objects: readonly string[]): [string, Buffer][] {
  const output = askGit(root, ["cat-file", "--batch"], { input: `${objects.join("\n")}\n` }) ?? Buffer.alloc(0);
  let at = 0;
  return objects.map((object) => {
    const start = output.indexOf("\n", at) + 1;
    const size = Number(output.toString("latin1", at, start).split(" ")[2]);
    if (Number.isNaN(size)) throw new RenderError(finding("git-failed.object"));
    at = start + size + 1;
    return [object, output.subarray(start, start + size)];
  });
}

export function resolveCommit(root: string, revision: string): string | undefined {
  return askGit(root, ["rev-parse", "--verify", "--quiet", "--end-of-options", `${revision}^{commit}`])
    ?.toString()
    .trim();
}

/** Undefined where git knows no such commit. */
export function openCommit(root: string, revision: string): Commit | undefined {
  const id = resolveCommit(root, revision);
  if (id === undefined) return undefined;
  const lines = String(askGit(root, ["ls-tree", "-r", "-z", id]) ?? "")
    .split("\0")
    .filter(Boolean);
  const files = new Map(
    lines.map((line) => {
      const tab = line.indexOf("\t");
      const [mode = "", , object = ""] = line.slice(0, tab).split(" ");
      return [line.slice(tab + 1), { mode: parseInt(mode, 8), object }];
    }),
  );
  const contents = new Map<string, Buffer>();
  function load(paths: Iterable<string>): void {
    const due = [...paths]
      .flatMap((path) => files.get(path) ?? [])
      .filter(({ mode, object }) => mode !== SUBMODULE && !contents.has(object));
    for (const [object, bytes] of due.length > 0 ? readObjects(root, unique(due.map(({ object }) => object))) : [])
      contents.set(object, bytes);
  }
  function read(path: string): Buffer | undefined {
    load([path]);
    // Each path gets a buffer of its own, since what is parsed from one is kept by it.
    return contents.get(files.get(path)?.object ?? "")?.subarray();
  }
  return { id, files, load, read };
}

/** As much of a status and of a folder's entry as ws asks for. */
function nodeOf(name: string, mode: number): Stats & Dirent {
  const is = (type: number) => (): boolean => (mode & TYPE) === type;
  return { name, mode, size: 0, isFile: is(FILE), isDirectory: is(FOLDER), isSymbolicLink: is(LINK) } as Stats & Dirent;
}

function answerFromCommit({ id, files }: Commit, root: string, args: readonly string[]): GitAnswer | undefined {
  if (!args.includes("ls-files"))
    return spawnGit(
      root,
      args.map((arg) => arg.replace(/^HEAD\b/, id)),
    );
  const tag = args.includes("-t") ? "H " : "";
  const lines = args.includes("--stage")
    ? Array.from(files, ([path, { mode, object }]) => `${tag}${mode.toString(8)} ${object} 0\t${path}\0`)
    : [];
  const isUnknown = args.includes("--error-unmatch") && !files.has(args.at(-1) ?? "");
  return { status: Number(isUnknown), stdout: Buffer.from(lines.join("")), complaint: "" };
}

/** The folder at `root` as a commit has it. What lies outside it, or in a submodule, is as on the disk. */
export function commitSnapshot(root: string, commit: Commit): Snapshot {
  const folders = new Map<string, Map<string, Stats & Dirent>>([[".", new Map()]]);
  function add(path: string, mode: number): void {
    if (!folders.has(folderOf(path))) {
      folders.set(folderOf(path), new Map());
      add(folderOf(path), FOLDER | 0o755);
    }
    folders.get(folderOf(path))?.set(nameOf(path), nodeOf(nameOf(path), mode === SUBMODULE ? FOLDER | 0o755 : mode));
  }
  for (const [path, { mode }] of commit.files) add(path, mode);
  const elsewhere = new Set([
    ".git",
    ...[...commit.files].flatMap(([path, { mode }]) => (mode === SUBMODULE ? path : [])),
  ]);
  const linkAt = (path: string): string | undefined =>
    isLinkMode(commit.files.get(path)?.mode) ? commit.read(path)?.toString() : undefined;
  const real = (path: string): string => resolveInside(path, linkAt)?.replace(/^$/, ".") ?? "..";
  const nodeAt = (path: string): (Stats & Dirent) | undefined =>
    path === "." ? nodeOf("", FOLDER | 0o755) : folders.get(real(folderOf(path)))?.get(nameOf(path));
  const disk = takeSnapshot();
  const either =
    <T>(outside: (absolute: string) => T, inside: (path: string) => T) =>
    (absolute: string): T => {
      const path = insidePath(root, absolute);
      return path === undefined || isAmong(elsewhere, path) ? outside(absolute) : inside(path || ".");
    };
  const list = either(disk.list, (path) => [...(folders.get(real(path))?.values() ?? [])]);
  const status = either(disk.status, nodeAt);
  return {
    ...disk,
    list,
    status,
    statusBehindLinks: either(disk.statusBehindLinks, (path) => nodeAt(real(path))),
    entry: (folder, name) =>
      either(
        () => disk.entry(folder, name),
        (path) => folders.get(real(path))?.get(name),
      )(folder),
    linkText: either(disk.linkText, (path) => linkAt(childPath(real(folderOf(path)), nameOf(path))) ?? ""),
    contentOf: either(
      () => undefined,
      (path) => commit.read(path) ?? null,
    ),
    git: (_root, args) => answerFromCommit(commit, root, args),
  };
}
