import { git, scratch, type Files } from "./scratch.js";

/** A git checkout that holds `files`, with nothing committed. */
export function gitRepo(files: Files = {}): string {
  const root = scratch(files);
  git(root, "init", "--quiet");
  return root;
}

export function commitAll(root: string): void {
  git(root, "add", "--all");
  git(root, "commit", "--quiet", "--allow-empty", "--message", "Change");
}

export function cloneOf(root: string): string {
  const clone = scratch();
  git(clone, "clone", "--quiet", root, ".");
  return clone;
}
