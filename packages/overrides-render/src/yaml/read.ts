import {
  checkNesting,
  finding,
  isMap,
  LIMITS,
  positionAt,
  refusal,
  splitList,
  toDiagnostic,
  type Fields,
  type Place,
  type Result,
} from "@ws/repo";
import type { Document, Node } from "yaml";
import { findRepeatedKey, isFlowCollection, keyText, parseYamlDocument } from "./document.js";
import { yamlLibrary } from "./library.js";
import { readPlainYaml } from "./plain.js";

export interface ReadYamlOptions {
  file?: string;
  /** How many lines of the file come before `text`. */
  linesAbove?: number;
  /** Top-level keys that hold only text, so that `1.10` or `007` below them keep their spelling. */
  isTextKey?: (key: string) => boolean;
}

function keepSpelling(document: Document.Parsed, text: string, isTextKey?: (key: string) => boolean): void {
  const { Scalar, isScalar, visit } = yamlLibrary();
  visit(document, {
    Pair(_key, pair, ancestors) {
      const key = keyText(pair);
      const value = pair.value as Node | null;
      if (/argument-hint$/i.test(key) && isFlowCollection(value) && value?.range) {
        pair.value = new Scalar(text.slice(value.range[0], value.range[1]));
      } else if (ancestors.length === 2 && value && isTextKey?.(key)) {
        visit(
          value,
          (_at, node) => void (isScalar(node) && typeof node.value === "number" && (node.value = node.source)),
        );
      }
    },
  });
}

function adviceFor(code: string, text: string): string {
  if (/^```/m.test(text)) return "Remove the lines that start with ```, which belong to Markdown.";
  return code === "TAB_AS_INDENT" ? "Indent with spaces." : "If the value is text, put it in quotes.";
}

/** Reads a YAML map within ws's limits. An empty document is an empty map. */
export function readYaml(source: string, options: ReadYamlOptions = {}): Result<{ data: Fields }> {
  const text = source.includes("\n") ? source : source.replaceAll("\r", "\n");
  const plain = /argument-hint: +\[/i.test(text) ? undefined : readPlainYaml(text);
  if (plain) return { ok: true, data: plain, diagnostics: [] };
  const { file, linesAbove = 0 } = options;
  const at = (offset = 0): Place => {
    const { line, column } = positionAt(text, offset);
    return { file, line: line + linesAbove, column };
  };
  // Pasted from a web page, this looks like a space but would silently become part of a key.
  const hardSpace = /^ *(?:[\w.-]+:|-)?(?=\u00a0)/m.exec(text);
  if (hardSpace && !/[|>][-+\d]* *$/m.test(text.slice(0, hardSpace.index))) {
    return refusal(finding("invalid-yaml.hard-space", {}, at(hardSpace.index + hardSpace[0].length)));
  }
  try {
    const { document, recovered } = parseYamlDocument(text);
    const problem = document.errors[0] ?? document.warnings.find(({ code }) => code === "TAG_RESOLVE_FAILED");
    if (problem) {
      return refusal(
        finding(
          "invalid-yaml.syntax",
          { reason: problem.message, advice: adviceFor(problem.code, text) },
          at(problem.pos[0]),
        ),
      );
    }
    const repeated = findRepeatedKey(document);
    if (repeated)
      return refusal(finding("invalid-yaml.repeated-key", { key: String(repeated) }, at(repeated.range?.[0])));
    keepSpelling(document, text, options.isTextKey);
    const data: unknown = document.toJS({ maxAliasCount: LIMITS.aliases }) ?? {};
    checkNesting(data);
    if (!isMap(data)) return refusal(finding("wrong-shape.lines", {}, at()));
    const diagnostics = recovered.map(({ key, offset }) => finding("loose-yaml.as-text", { key }, at(offset)));
    const cut = /^description: +[^\s"'|>#].*? (?=#\S)/im.exec(text);
    if (cut && recovered.length === 0) {
      diagnostics.push(finding("loose-yaml.comment", {}, at(cut.index + cut[0].length)));
    }
    return { ok: true, data, diagnostics };
  } catch (error) {
    if (!(error instanceof ReferenceError)) return { ok: false, diagnostics: [toDiagnostic(error, file)] };
    return /excessive/i.test(error.message)
      ? refusal(finding("limit-exceeded.aliases", { aliases: LIMITS.aliases }, { file }))
      : refusal(finding("invalid-yaml.alias", { reason: error.message }, { file }));
  }
}

/** Cursor writes its globs with no quotes, whatever they start with. */
export function withQuotedGlobs(text: string): string {
  const listed = text.replace(
    /^(---\n(?:(?!---).*\n)*?globs:[ \t]+)\[([^"'\n]*)\][ \t]*$/m,
    (all, head: string, globs: string, offset: number) =>
      offset === 0 ? head + JSON.stringify(splitList(globs)) : all,
  );
  return listed.replace(
    /^(---\n(?:(?!---).*\n)*?globs:[ \t]+)([{*!][^\n]*?)[ \t]*$/m,
    (all, head: string, globs: string, offset: number) => (offset === 0 ? head + JSON.stringify(globs) : all),
  );
}
