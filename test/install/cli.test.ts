import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, inject, test } from "vitest";
import { publishedPackages } from "../../test-support/packages.js";
import { homeEnv, read, readTree, scratch, writeFiles } from "../../test-support/scratch.js";
import { node, pnpm, run } from "./run.js";
import { tarballOf } from "./tarball.js";

const { clone, startOutput } = inject("packed");
const gitUrl = `git+${pathToFileURL(clone)}`;

async function expectToWork(bin: string) {
  const cwd = scratch();
  const env = { ...homeEnv(scratch()), PATH: `${dirname(node)}:/usr/bin:/bin` };
  const ws = (...args: string[]) => run(cwd, bin, args, env);
  expect(await ws("--version")).toBe(`${JSON.parse(read(clone, "packages/cli/package.json")).version}\n`);
  await ws("init");
  await ws("publish");
  await ws("check", "--strict-prompt-roots");
  expect(read(cwd, ".gemini/commands/ws-note.toml")).toContain("{{args}}");
  expect(JSON.parse(await ws("status", "--json")).checks).not.toEqual([]);
}

test("npm start on a fresh clone publishes the team example", () => {
  expect(startOutput).toContain("permissionMode: plan");
});

test("the tarball is one small package that gives a working ws", async () => {
  const prefix = scratch();
  await run(prefix, "npm", ["install", "--global", "--offline", "--prefix", prefix, tarballOf("cli")]);
  await expectToWork(join(prefix, "bin/ws"));

  const files = readTree(join(prefix, "lib/node_modules/@ws/cli"));
  expect(JSON.parse(files["package.json"]!).dependencies).toBeUndefined();
  expect(Object.keys(files)).toEqual(expect.arrayContaining(["LICENSE", "README.md"]));
  expect(Buffer.byteLength(Object.values(files).join(""))).toBeLessThan(3_500_000);
  expect(await run(clone, "node_modules/.bin/publint", ["run", tarballOf("cli"), "--strict"])).toContain("All good");
});

test("npm install from git gives a working ws, and nothing else", async () => {
  const project = scratch({ "package.json": "{}" });
  await run(project, "npm", ["install", "--save-dev", "--prefer-offline", gitUrl]);
  await expectToWork(join(project, "node_modules/.bin/ws"));
  expect(readdirSync(join(project, "node_modules")).filter((name) => !name.startsWith("."))).toEqual(["ws-monorepo"]);
});

test("a global install from git works with --install-links, and says so without it", async () => {
  const prefix = scratch();
  const args = ["install", "--global", "--prefer-offline", "--prefix", prefix, gitUrl];
  await expect(run(prefix, "npm", args)).rejects.toThrow("needs one more flag");
  expect(existsSync(join(prefix, "bin/ws"))).toBe(false);
  await run(prefix, "npm", [...args, "--install-links"]);
  await expectToWork(join(prefix, "bin/ws"));
});

test("a package packs in its own folder of a fresh clone, with no step before", async () => {
  const copy = scratch();
  await run(copy, "git", ["clone", "--quiet", clone, "."]);
  const folder = join(copy, "packages/cli");
  await run(folder, "npx", [...pnpm, "pack"]);
  const tarball = readdirSync(folder).find((name) => name.endsWith(".tgz"))!;
  expect(await run(folder, "tar", ["-tzf", tarball])).toContain("package/dist/bin.js");
});

test("changesets gives all packages one version", async () => {
  const copy = scratch();
  await run(copy, "git", ["clone", "--quiet", clone, "."]);
  symlinkSync(join(clone, "node_modules"), join(copy, "node_modules"));
  const versions = () =>
    publishedPackages(copy).map((name) => JSON.parse(read(copy, `packages/${name}/package.json`)).version);
  const [before] = versions();
  writeFiles(copy, { ".changeset/a-fix.md": '---\n"@ws/appdata": patch\n---\n\nA fix.\n' });
  await run(copy, "node_modules/.bin/changeset", ["version"]);
  const [after] = versions();
  expect(after).not.toBe(before);
  expect(new Set(versions())).toEqual(new Set([after]));
  expect(read(copy, "packages/appdata/CHANGELOG.md")).toContain("A fix.");
});
