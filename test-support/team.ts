import { spawnSync } from "node:child_process";
import { ws, wsJson } from "./cli.js";
import { cloneOf, commitAll, gitRepo } from "./git.js";
import { git, homeEnv, scratch, type Files } from "./scratch.js";

/** Someone with a checkout, and a home folder of their own. */
export function person(root: string) {
  const env = homeEnv(scratch());
  return {
    root,
    env,
    ws: (...args: string[]) => wsJson(root, args, { env }),
    print: (...args: string[]) => ws(root, args, { env }),
    commit: () => commitAll(root),
    /** Merges the other's last commit, and gives the paths that git could not merge. */
    pull(other: { root: string }): string[] {
      git(root, "fetch", "--quiet", other.root, "HEAD");
      spawnSync("git", ["-c", "user.name=T", "-c", "user.email=t@example.com", "merge", "--no-edit", "FETCH_HEAD"], {
        cwd: root,
      });
      return git(root, "diff", "--name-only", "--diff-filter=U").split("\n").filter(Boolean);
    },
  };
}

export type Person = ReturnType<typeof person>;

/** Two people with the same published commit, and a committed baseline. */
export function pair(files: Files): [Person, Person] {
  const first = person(gitRepo(files));
  if (first.ws("publish").status !== 0) throw new Error("The first publish failed.");
  first.ws("roots", "accept", "--team");
  first.commit();
  const second = person(cloneOf(first.root));
  second.ws("publish");
  return [first, second];
}

/** What the strict check says of the last commit, on a machine that has never seen it. */
export function errorsInClone({ root }: Person): string[] {
  const { diagnostics } = person(cloneOf(root)).ws("check", "--strict-prompt-roots");
  return diagnostics.filter(({ severity }) => severity === "error").map(({ code, file }) => `${code} ${file}`);
}
