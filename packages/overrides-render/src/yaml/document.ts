import type { Document, Node, Pair } from "yaml";
import { LIMITS, tooDeep } from "@ws/repo";
import { yamlLibrary } from "./library.js";

export interface YamlDocument {
  document: Document.Parsed;
  /** Values that are not valid YAML and were taken as plain text. */
  recovered: { key: string; offset: number }[];
}

/** Keys whose value is always one piece of text, even when it looks like a list: `argument-hint: [a] [b]`. */
const TEXT_KEY = /(?:^|-)(?:name|description|argument-hint|command|matcher|compatibility|license)$/i;
const ENTRY = /^( *)([\w.-]+):[ \t]+(\S.*)((?:\r?\n\1 +\S.*)*)/gm;

/** The parser is recursive, so depth is measured on its token stack before anything is built. */
function checkDepth(text: string): void {
  const { Lexer, Parser } = yamlLibrary();
  if (text.length < LIMITS.nesting) return;
  const parser = new Parser();
  for (const token of new Lexer().lex(text)) {
    Array.from(parser.next(token));
    if (parser.stack.length > LIMITS.nesting + 2) throw tooDeep();
  }
}

function parse(text: string): Document.Parsed {
  const { parseDocument } = yamlLibrary();
  // The library's own check for repeated keys is quadratic; findRepeatedKey does that draft.
  return parseDocument(text, { prettyErrors: false, merge: true, uniqueKeys: false, logLevel: "silent" });
}

function isLoose(key: string, value: string, line: string): boolean {
  if (/^[|>#]/.test(value)) return false;
  if (/^[[{"'&]/.test(value) && !TEXT_KEY.test(key)) return false;
  // A bracket or a quote that never closes is a slip, not a way of writing.
  const closer = { "[": "]", "{": "}", '"': '"', "'": "'" }[value.charAt(0)];
  if (closer && !value.includes(closer, 1)) return false;
  const alone = parse(line);
  return alone.errors.length > 0 || (value.startsWith("*") && /[./]|^\*+$/.test(value));
}

/**
 * Parses YAML the way harnesses do: a value such as `Use when: x` is taken as text. Such a value is masked with
 * filler of the same length, so every node's range still points into `text`.
 */
export function parseYamlDocument(text: string): YamlDocument {
  const { visit } = yamlLibrary();
  checkDepth(text);
  const strict = parse(text);
  if (strict.errors.length === 0 && !/:[ \t]+\*/.test(text)) return { document: strict, recovered: [] };
  const blocks: [number, number][] = [];
  visit(strict, {
    Scalar: (_key, node) =>
      void (node.type?.startsWith("BLOCK") && node.range && blocks.push([node.range[0], node.range[1]])),
  });
  const literals = new Map<number, { key: string; text: string; end: number }>();
  const masked = text.replace(ENTRY, (entry, _indent, key: string, first: string, rest: string, at: number) => {
    const value = (first + rest).trimEnd();
    const start = at + entry.length - first.length - rest.length;
    const ambiguous = rest !== "" && !TEXT_KEY.test(key);
    if (ambiguous || blocks.some(([from, to]) => start > from && start < to) || !isLoose(key, value, entry))
      return entry;
    literals.set(start, { key, text: value.replace(/\s*\n\s*/g, " "), end: start + value.length });
    return entry.slice(0, start - at) + "x".repeat(value.length) + entry.slice(start - at + value.length);
  });
  const document = parse(masked);
  const recovered: YamlDocument["recovered"] = [];
  visit(document, {
    Scalar(_key, node) {
      const literal = node.range && literals.get(node.range[0]);
      if (!literal || node.range?.[1] !== literal.end) return;
      node.value = literal.text;
      recovered.push({ key: literal.key, offset: node.range[0] });
    },
  });
  // Filler that ended up inside another value would corrupt it.
  return recovered.length === literals.size ? { document, recovered } : { document: strict, recovered: [] };
}

export function keyText(pair: Pair): string {
  const { isScalar } = yamlLibrary();
  return isScalar(pair.key) ? String(pair.key.value) : String(pair.key);
}

export function findRepeatedKey(document: Document.Parsed): Node | undefined {
  const { visit } = yamlLibrary();
  let repeated: Node | undefined;
  visit(document, {
    Map(_key, map) {
      const seen = new Set<string>();
      for (const pair of map.items) {
        if (seen.has(keyText(pair))) {
          repeated = pair.key as Node;
          return visit.BREAK;
        }
        seen.add(keyText(pair));
      }
      return undefined;
    },
  });
  return repeated;
}

/** The offset of the deepest key of `path` that `text` holds. A dotted key stands for several steps. */
export function findKeyOffset(text: string, path: readonly (string | number)[]): number | undefined {
  const { isMap, isSeq } = yamlLibrary();
  let node: unknown = parseYamlDocument(text).document.contents;
  let offset: number | undefined;
  let rest = path.join(".");
  while (rest !== "" && isMap(node)) {
    const matches = node.items.filter((item) => `${rest}.`.startsWith(`${keyText(item)}.`));
    const pair: Pair | undefined =
      matches.sort((a, b) => keyText(b).length - keyText(a).length)[0] ??
      node.items.find((item) => keyText(item).startsWith(`${rest}.`));
    if (!pair) break;
    offset = (pair.key as Node).range?.[0];
    rest = rest.slice(keyText(pair).length + 1);
    node = pair.value;
  }
  const item = isSeq(node) && /^\d+$/.test(rest) ? (node.items[Number(rest)] as Node | undefined) : undefined;
  return item?.range?.[0] ?? offset;
}

export function isFlowCollection(node: unknown): boolean {
  const { isMap, isSeq } = yamlLibrary();
  return (isMap(node) || isSeq(node)) && node.flow === true;
}

/** Every comment in `text`, with its `#`. */
export function yamlComments(text: string): string[] {
  const { CST, Lexer } = yamlLibrary();
  const tokens = Array.from(new Lexer().lex(text));
  const isComment = (token: string, index: number): boolean =>
    CST.tokenType(token) === "comment" && tokens[index - 1] !== CST.SCALAR;
  return tokens.filter(isComment).map((comment) => comment.trimEnd());
}
