import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { describe, expect, inject, test } from "vitest";
import { publishedPackages } from "../../test-support/packages.js";
import { homeEnv, read, readTree, scratch, writeFiles } from "../../test-support/scratch.js";
import { node, pnpm, run } from "./run.js";
import { tarballOf } from "./tarball.js";

const { clone } = inject("packed");
const tool = (name: string) => join(clone, "node_modules/.bin", name);
const libraries = publishedPackages(clone).filter((name) => name !== "cli");

const installers = {
  npm: (project: string, tarball: string) => run(project, "npm", ["install", "--prefer-offline", tarball]),
  // pnpm hoists nothing into reach, so it shows a dependency that is used but not declared.
  pnpm: (project: string, tarball: string) =>
    run(project, "npx", [...pnpm, "add", "--prefer-offline", "--config.hoist=false", tarball]),
};

function entryPoints(name: string): string[] {
  const { exports } = JSON.parse(read(clone, `packages/${name}/package.json`));
  return Object.keys(exports)
    .filter((subpath) => subpath !== "./package.json")
    .map((subpath) => `@ws/${name}${subpath.slice(1)}`);
}

/** Runs consumers/NAME.mjs, which does real work through every entry point, once by `import` and once by `require`. */
async function expectToWork(project: string, name: string) {
  const use = 'import use from "./consumer.mjs";';
  writeFiles(project, {
    "consumer.mjs": readFileSync(join(import.meta.dirname, "consumers", `${name}.mjs`)),
    "esm.mjs": `${use} await use((name) => import(name)); console.log("done");`,
    "cjs.cjs": 'import("./consumer.mjs").then((it) => it.default(require)).then(() => console.log("done"));',
  });
  for (const file of ["esm.mjs", "cjs.cjs"]) {
    // Without the flag, a CommonJS build that needs an ES module would pass here and fail under Jest or a bundler.
    const args = ["--no-experimental-require-module", join(project, file)];
    expect(await run(scratch(), node, args, homeEnv(scratch())), file).toBe("done\n");
  }
}

test.each([
  ["overrides-render", ["yaml", "zod"]],
  ["sentinel", []],
])("@ws/%s depends on %j alone", (name, dependencies) => {
  expect(Object.keys(JSON.parse(read(clone, `packages/${name}/package.json`)).dependencies ?? {})).toEqual(
    dependencies,
  );
});

// Generated hook scripts name modules too, but inside strings, so the code is parsed.
function modulesLoadedBy(code: ts.Node): string[] {
  if (ts.isImportDeclaration(code)) return [(code.moduleSpecifier as ts.StringLiteral).text];
  const names: string[] = [];
  if (ts.isCallExpression(code)) {
    const callee = ts.isPropertyAccessExpression(code.expression) ? code.expression.name : code.expression;
    if (ts.isIdentifier(callee) && /require|getBuiltinModule/.test(callee.text))
      names.push(...code.arguments.filter(ts.isStringLiteral).map(({ text }) => text));
  }
  code.forEachChild((child) => void names.push(...modulesLoadedBy(child)));
  return names;
}

test("the renderers load nothing that reaches the disk", async () => {
  const project = scratch({ "package.json": "{}" });
  await installers.npm(project, tarballOf("overrides-render"));
  const built = Object.entries(readTree(join(project, "node_modules/@ws/overrides-render/dist")));
  const loaded = built.flatMap(([path, text]) =>
    modulesLoadedBy(ts.createSourceFile(path, text, ts.ScriptTarget.Latest)),
  );
  expect(loaded).toContain("yaml");
  expect(loaded.filter((name) => /^(node:)?(fs|child_process)\b/.test(name))).toEqual([]);
});

describe.each(libraries)("@ws/%s", (name) => {
  test("installs alone with npm, works from ESM and CommonJS, and type-checks", async () => {
    const project = scratch({ "package.json": "{}" });
    await installers.npm(project, tarballOf(name));
    expect(readdirSync(join(project, "node_modules/@ws"))).toEqual([name]);
    await expectToWork(project, name);

    const files = readTree(join(project, "node_modules/@ws", name));
    expect(Object.keys(files).filter((path) => !/^(?:dist|schemas|node_modules)\/|^CHANGELOG/.test(path))).toEqual([
      "LICENSE",
      "README.md",
      "package.json",
    ]);
    const importsSibling = /(?:from|import|require)\s*\(?["']@ws\//;
    const built = Object.keys(files).filter((path) => path.startsWith("dist/"));
    expect(built.filter((path) => importsSibling.test(files[path]!))).toEqual([]);

    const source = entryPoints(name).map((entry, index) => `export * as entry${index} from "${entry}";\n`);
    writeFiles(project, { "types.mts": source.join(""), "types.cts": source.join("") });
    const nodeTypes = ["--types", "node", "--typeRoots", join(clone, "node_modules/@types")];
    const flags = ["--noEmit", "--strict", "--module", "node16", "--lib", "es2023", "--skipDefaultLibCheck"];
    await run(project, tool("tsc"), [...flags, ...nodeTypes, "types.mts", "types.cts"]);
  });

  test("installs alone with pnpm, and works", async () => {
    const project = scratch({ "package.json": "{}" });
    await installers.pnpm(project, tarballOf(name));
    await expectToWork(project, name);
  });

  test("satisfies publint and attw", async () => {
    expect(await run(clone, tool("publint"), ["run", tarballOf(name), "--strict"])).toContain("All good");
    expect(await run(clone, tool("attw"), [tarballOf(name), "--no-definitely-typed"])).toContain("No problems found");
  });
});
