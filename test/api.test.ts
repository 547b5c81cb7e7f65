// What users may rely on. After a deliberate change, run `npm run update:api`, read the diff, and add a changeset.
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { expect, test } from "vitest";
import { type Flag } from "../packages/cli/src/command.js";
import { COMMANDS, GLOBAL_FLAGS } from "../packages/cli/src/flags.js";
import { publishedPackages } from "../test-support/packages.js";
import { read } from "../test-support/scratch.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const { options } = ts.parseJsonConfigFileContent(JSON.parse(read(root, "tsconfig.base.json")), ts.sys, root);
const libraries = publishedPackages(root).filter((name) => name !== "cli");
const entryPointsOf = (name: string) =>
  Object.keys(JSON.parse(read(root, `packages/${name}/package.json`)).exports)
    .filter((subpath) => subpath !== "./package.json")
    .map((subpath) => `@ws/${name}${subpath.slice(1)}`);

const sourceOf = (entry: string) => join(root, options.paths![entry]![0]!);
const program = ts.createProgram(libraries.flatMap(entryPointsOf).map(sourceOf), {
  ...options,
  types: [],
  noLib: true,
});
const checker = program.getTypeChecker();

function exportsOf(entry: string) {
  const symbols = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(sourceOf(entry))!)!);
  const isValue = (symbol: ts.Symbol) =>
    (symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol).flags & ts.SymbolFlags.Value;
  const names = (list: ts.Symbol[]) => list.map(({ name }) => name).sort();
  return { values: names(symbols.filter(isValue)), types: names(symbols.filter((symbol) => !isValue(symbol))) };
}

test("each library keeps the names that it exports", async () => {
  const blocks = libraries.flatMap(entryPointsOf).map((entry) => {
    const { values, types } = exportsOf(entry);
    return `${entry}\n  ${values.join(" ")}\n  types: ${types.join(" ")}\n`;
  });
  await expect(blocks.join("")).toMatchFileSnapshot("__snapshots__/exports.txt");
});

test.each(libraries)("the README of @ws/%s names each function and value that it exports", (name) => {
  const readme = read(root, `packages/${name}/README.md`);
  const values = entryPointsOf(name).flatMap((entry) => exportsOf(entry).values);
  expect(values.filter((value) => !new RegExp(`\\b${value}\\b`).test(readme))).toEqual([]);
});

test("ws keeps its commands and flags", async () => {
  const describeFlag = ({ flags, choices, repeatable, required }: Flag) =>
    ["   ", flags, choices?.join("|"), repeatable && "(repeatable)", required && "(required)"]
      .filter(Boolean)
      .join(" ");
  const lines = [{ name: "[any command]", args: "", flags: GLOBAL_FLAGS }, ...COMMANDS].flatMap(
    ({ name, args, flags = [] }) => [
      // Where every argument is optional, the bare command is a form of its own.
      ...(args?.startsWith("[") ? [`ws ${name}`] : []),
      `ws ${name} ${args ?? ""}`.trim(),
      ...flags.map(describeFlag),
    ],
  );
  await expect(`${lines.join("\n")}\n`).toMatchFileSnapshot("__snapshots__/cli.txt");
});
