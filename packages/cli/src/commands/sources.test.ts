import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { killedAtRename, ws } from "../../../../test-support/cli.js";
import { commitAll, gitRepo } from "../../../../test-support/git.js";
import { read, readTree, writeFiles } from "../../../../test-support/scratch.js";
import { errorsInClone, person } from "../../../../test-support/team.js";
import { note } from "../../../../test-support/workspace.js";

const skills = (word, ...names) =>
  Object.fromEntries(names.map((name) => [`skills/${name}/SKILL.md`, note("description: d", `${word}\n`)]));

function withSources(...names) {
  const [source, who] = [gitRepo(skills("Old.", ...names)), person(gitRepo({ "ws.yaml": "targets: [claude]\n" }))];
  commitAll(source);
  for (const name of names)
    expect(who.ws("add", pathToFileURL(source).href, "--name", name, "--only", `skills/{${name},none}`).status).toBe(0);
  expect(who.ws("publish").status).toBe(0);
  who.commit();
  writeFiles(source, skills("New.", ...names));
  commitAll(source);
  return who;
}

test("outdated fails and writes nothing, update shows the diff, and a clone needs no source", () => {
  const who = withSources("a");
  const before = readTree(who.root);
  expect([who.ws("outdated").codes, who.ws("update", "--dry-run").status, readTree(who.root)]).toEqual([
    ["source-outdated"],
    0,
    before,
  ]);
  expect(errorsInClone(who)).toEqual([]);
  expect(who.print("update").stdout).toMatch(/-Old\.\n\+New\./);
  expect([who.ws("outdated").status, who.ws("publish").status, who.ws("remove", "b").codes]).toEqual([
    0,
    0,
    ["no-such-source"],
  ]);
});

test("outdated includes the template", () => {
  const [template, who] = [gitRepo({ "a.txt": "One.\n" }), person(gitRepo())];
  commitAll(template);
  who.ws("init", "--template", pathToFileURL(template).href);
  expect(who.ws("outdated").status).toBe(0);
  writeFiles(template, { "a.txt": "Two.\n" });
  commitAll(template);
  expect(who.ws("outdated")).toMatchObject({ status: 1, codes: ["source-outdated"] });
});

test("an update that is killed at any rename leaves every source old, or every source new", () => {
  const seen = new Set();
  for (let at = 0; ; at++) {
    const who = withSources("a", "b");
    const { status } = ws(who.root, ["update"], killedAtRename(at, who.env));
    expect(who.ws("publish").status).toBe(0);
    seen.add(["a", "b"].map((name) => read(who.root, `.claude/skills/${name}/SKILL.md`).includes("New.")).join());
    if (status !== null) break;
  }
  expect([...seen]).toEqual(["false,false", "true,true"]);
});
