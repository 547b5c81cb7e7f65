// Real repositories and their later commits. WS_CORPUS names the folder that holds them.
import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { diffLoads, loadWorkspace } from "@ws/loads";
import { adviseOnLoads, mirrorWorkspace } from "@ws/migrate";
import { checkWorkspace } from "@ws/publish";
import { describe, expect, it } from "vitest";
import { ws } from "../test-support/cli.js";
import { commitAll, gitRepo } from "../test-support/git.js";
import { corpus, git, scratch } from "../test-support/scratch.js";
import { published } from "../test-support/workspace.js";

const listed = (folder) =>
  corpus ? readdirSync(join(corpus, folder)).map((name) => [name, join(corpus, folder, name)]) : [];
const lines = (text) => text.split("\n").filter(Boolean);

function open(path) {
  if (path.endsWith(".bundle")) {
    const root = scratch();
    git(root, "clone", "-q", path, ".");
    return root;
  }
  const root = gitRepo();
  execFileSync("tar", ["xf", path, "-C", root]);
  git(root, "add", "-Af");
  return root;
}

describe.skipIf(!corpus)("with the corpus", () => {
  it.each(listed("teams"))(
    "%s takes a small mirror, and its later commits pass the gate and have a diff",
    { timeout: 600_000 },
    (name, bundle) => {
      const root = open(bundle);
      const [first, ...later] = lines(git(root, "rev-list", "--reverse", "HEAD"));
      git(root, "reset", "-q", "--hard", first);
      const { gains } = mirrorWorkspace(loadWorkspace(root));
      published(root);
      commitAll(root);
      const added = lines(git(root, "diff", "--numstat", first)).map((line) => line.split("\t"));
      console.info(`${name}: ${added.reduce((sum, [count]) => sum + Number(count), 0)} lines added`);
      expect(gains.some(({ counts }) => Object.keys(counts).length > 0)).toBe(true);
      expect(added.reduce((sum, [count, , path]) => sum + (/\.c?js$/.test(path) ? 0 : Number(count)), 0)).toBeLessThan(
        300,
      );
      expect(
        lines(git(root, "diff", "--name-only", "--diff-filter=a", first)).filter(
          (path) => !/\.(?:json|toml)$/.test(path),
        ),
      ).toEqual([]);

      const rows = later.map((commit) => {
        git(root, "cherry-pick", "--keep-redundant-commits", "-X", "theirs", commit);
        const { diagnostics } = checkWorkspace(loadWorkspace(root), { since: "HEAD~" });
        expect(
          diagnostics.filter(({ severity }) => severity === "error"),
          commit,
        ).toEqual([]);
        return diffLoads(loadWorkspace(root), { ref: "HEAD~" }).changes.length;
      });
      expect(rows.filter(Boolean).length).toBeGreaterThan(later.length / 2);
    },
  );

  it.each([...listed("repos"), ...listed("teams")])(
    "%s gets no advice again that it has followed",
    { timeout: 600_000 },
    (_name, path) => {
      const root = open(path);
      const advice = () =>
        adviseOnLoads(loadWorkspace(root)).diagnostics.flatMap(
          ({ message }) => / Run ("ws .*")\.$/.exec(message)?.[1].split(" and ") ?? [],
        );
      const commands = [...new Set(advice())].sort();
      expect(commands.length).toBeGreaterThan(0);
      for (const command of commands) expect(ws(root, JSON.parse(command).split(" ").slice(1)).status, command).toBe(0);
      expect(advice()).toEqual([]);
    },
  );
});
