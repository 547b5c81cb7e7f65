// A lint rule. The usual plugins pass over imports of types, and those tie files together just as well.
import { existsSync, readFileSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import ts from "typescript";

const root = resolve(import.meta.dirname, "..");
const importsByFile = new Map();

/** The files of its own package that `file` imports. No circle can span packages, since none imports upwards. */
function importsOf(file) {
  if (!importsByFile.has(file)) {
    const names = ts.preProcessFile(readFileSync(file, "utf8")).importedFiles.map(({ fileName }) => fileName);
    const files = names
      .filter((name) => /^\..*\.js$/.test(name))
      .map((name) => resolve(dirname(file), name.replace(/js$/, "ts")));
    importsByFile.set(file, files.filter(existsSync));
  }
  return importsByFile.get(file);
}

/** The shortest chain of imports that leads from `start` back to it. */
function findCircle(start) {
  const chains = new Map([[start, [start]]]);
  for (const [file, chain] of chains) {
    for (const next of importsOf(file)) {
      if (next === start) return [...chain, start];
      if (!chains.has(next)) chains.set(next, [...chain, next]);
    }
  }
  return undefined;
}

export default {
  meta: { type: "problem", schema: [], messages: { circle: "These files import each other: {{ files }}." } },
  create: (context) => ({
    Program(node) {
      importsByFile.delete(context.filename);
      const files = findCircle(context.filename)?.map((file) => relative(root, file));
      if (files) context.report({ node, messageId: "circle", data: { files: files.join(" > ") } });
    },
  }),
};
