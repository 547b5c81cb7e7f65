import { createScanner, parseTree, printParseErrorCode, type Node, type ParseError } from "jsonc-parser";
import { LIMITS, RenderError, finding, positionAt, tooDeep } from "@ws/repo";

/** Calls `visit` with the range of each token, comments included. */
function scan(text: string, visit: (start: number, end: number) => unknown): void {
  const scanner = createScanner(text, false);
  while (scanner.getPosition() < text.length) {
    scanner.scan();
    visit(scanner.getTokenOffset(), scanner.getPosition());
  }
}

/** The comments in `text`, a line each, with `#` for their marker. */
export function jsonComments(text: string): string[] {
  const comments: string[] = [];
  if (/\/[/*]/.test(text))
    scan(text, (start, end) => text[start] === "/" && comments.push(text.slice(start + 2, end).replace(/\*\/$/, "")));
  return comments.flatMap((comment) => comment.split(/[\r\n]+/)).map((line) => `# ${line.trim()}`);
}

/** Parses JSON with comments and trailing commas. The top level must be a map. */
export function parseJsonTree(text: string): Node {
  let depth = 0;
  scan(text, (offset) => {
    if ("}]".includes(text.charAt(offset))) depth = Math.max(0, depth - 1);
    else if ("{[".includes(text.charAt(offset)) && ++depth > LIMITS.nesting) throw tooDeep();
  });
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true });
  const [first] = errors;
  if (first) {
    const reason = printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, " $&")
      .toLowerCase();
    throw new RenderError(finding("invalid-json", { reason }, positionAt(text, first.offset)));
  }
  if (tree?.type !== "object") throw new RenderError(finding("wrong-shape.top-level", {}, { line: 1, column: 1 }));
  return tree;
}

const membersByMap = new WeakMap<Node, Map<unknown, Node | undefined>>();

/** Of a repeated key the last counts, as it does for the harnesses. */
export function childNode(parent: Node | undefined, key: string): Node | undefined {
  if (parent?.type !== "object") return undefined;
  if (!membersByMap.has(parent))
    membersByMap.set(parent, new Map(parent.children?.map(({ children = [] }) => [children[0]?.value, children[1]])));
  return membersByMap.get(parent)?.get(key);
}

export function nodeValue(node: Node): unknown {
  const children = node.children ?? [];
  if (node.type === "array") return children.map(nodeValue);
  if (node.type !== "object") return node.value;
  return Object.fromEntries(children.map((property) => property.children?.map(nodeValue) as [string, unknown]));
}
