// What users may rely on. After a deliberate change, run `npm run update:api`, read the diff, and add a changeset.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { afterAll, beforeAll, expect, test } from "vitest";
import { COMMANDS, GLOBAL_FLAGS, type Flag } from "../packages/cli/src/flags.js";
import { publishedPackages } from "../test-support/packages.js";
import { read } from "../test-support/scratch.js";

const root = fileURLToPath(new URL("..", import.meta.url));
const { options } = ts.parseJsonConfigFileContent(JSON.parse(read(root, "tsconfig.base.json")), ts.sys, root);
const libraries = publishedPackages(root).filter((name) => name !== "cli");
const entryPointsOf = (name: string) =>
  Object.keys(JSON.parse(read(root, `packages/${name}/package.json`)).exports)
    .filter((subpath) => subpath !== "./package.json")
    .map((subpath) => `@ws/${name}${subpath.slice(1)}`);

const outDir = mkdtempSync(join(tmpdir(), "ws-api-"));
const declarationFile = (entry: string) => join(outDir, options.paths![entry]![0]!.replace(/\.ts$/, ".d.ts"));
let program: ts.Program;

// Declaration files hold just the signatures, with inferred types written out.
beforeAll(() => {
  const entries = libraries.flatMap(entryPointsOf);
  const sources = entries.map((entry) => join(root, options.paths![entry]![0]!));
  const emit = { noEmit: false, noCheck: true, declaration: true, emitDeclarationOnly: true, removeComments: true };
  const typeRoots = [join(root, "node_modules/@types")];
  expect(
    ts.createProgram(sources, { ...options, ...emit, typeRoots, rootDir: root, outDir }).emit().diagnostics,
  ).toEqual([]);
  const paths = Object.fromEntries(Object.keys(options.paths!).map((entry) => [entry, [declarationFile(entry)]]));
  program = ts.createProgram(entries.map(declarationFile), { ...options, paths, types: [], noLib: true });
});
afterAll(() => rmSync(outDir, { recursive: true, force: true }));

/** Drops file paths, private members, and the names that a parameter is destructured into. */
function withoutPrivateDetail(text: string): string {
  return text
    .replace(/import\("\.[^"]*"\)\.|^ +(?:#private|private \w+);\n/gm, "")
    .replace(/(?<=\(|, )\{ [^{}]* \}(?=\??:)/g, "options");
}

/** An entry point's exports, then the unexported types that they mention, since a change to those breaks users too. */
function describeEntryPoint(entry: string): string {
  const checker = program.getTypeChecker();
  const resolve = (symbol: ts.Symbol) =>
    symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
  const statementsOf = (symbol: ts.Symbol) =>
    (symbol.declarations ?? [])
      .map((node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node))
      .filter((node) => node.parent && ts.isSourceFile(node.parent));

  const exported = checker.getExportsOfModule(
    checker.getSymbolAtLocation(program.getSourceFile(declarationFile(entry))!)!,
  );
  const names = new Map(exported.map((symbol) => [resolve(symbol), symbol.name]));
  const reached = new Set(names.keys());
  const visit = (node: ts.Node): void => {
    const symbol = ts.isIdentifier(node) && checker.getSymbolAtLocation(node);
    if (symbol && statementsOf(resolve(symbol)).length > 0) reached.add(resolve(symbol));
    node.forEachChild(visit);
  };
  for (const symbol of reached) statementsOf(symbol).forEach(visit);

  const print = (symbol: ts.Symbol) => {
    const text = statementsOf(symbol).map((node) => node.getText().replace(/^(?:export )?(?:declare )?/, ""));
    const name = names.get(symbol) ?? symbol.name;
    const alias = name === symbol.name ? "" : ` // exported as ${name}`;
    return { name, text: withoutPrivateDetail(text.join("\n")) + alias };
  };
  const list = (symbols: ts.Symbol[]) =>
    symbols
      .map(print)
      .sort((a, b) => a.name.localeCompare(b.name, "en") || a.text.localeCompare(b.text, "en"))
      .map(({ text }) => `${text}\n`)
      .join("");
  const mentioned = list([...reached].filter((symbol) => !names.has(symbol)));
  return `// ${entry}\n\n${list([...names.keys()])}${mentioned && `\n// Mentioned by ${entry}, but not exported\n\n${mentioned}`}`;
}

test.each(libraries)("@ws/%s keeps its exports and their types", async (name) => {
  await expect(entryPointsOf(name).map(describeEntryPoint).join("\n")).toMatchFileSnapshot(`__snapshots__/${name}.txt`);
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
