import { LINE_WIDTH, escapeChar, isEmpty, isMap, type Fields } from "@ws/repo";

const PLAIN = /^\p{L}[\p{L}\p{M}\p{N} _.,;/()'+=?$-]*$/u;
const KEYWORD = /^(?:y|n|yes|no|on|off|true|false|null|e[-+]?\d+)$/i;

/** Always one line, and read alike by YAML 1.1, YAML 1.2 and the harnesses that cut frontmatter at any `---`. */
function emitText(text: string, inFlow: boolean): string {
  const isPlain = PLAIN.test(text) && !KEYWORD.test(text) && !text.endsWith(" ") && !text.includes("---");
  if (isPlain && !(inFlow && /[,?]/.test(text))) return text;
  const quoted = JSON.stringify(text).replace(/[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]|(?<=--)-/g, escapeChar);
  // As Prettier has it: single quotes where the only thing to escape would be a double one.
  return text.includes('"') && !/\\[^"]/.test(quoted) ? `'${text.replaceAll("'", "''")}'` : quoted;
}

/** A value on one line. */
export function emitInline(value: unknown, inFlow = false): string {
  if (typeof value === "string") return emitText(value, inFlow);
  if (value instanceof Date) return emitText(value.toISOString(), inFlow);
  if (Array.isArray(value)) return `[${value.map((item) => emitInline(item, true)).join(", ")}]`;
  if (!isMap(value)) return String(value ?? null);
  const pairs = Object.entries(value).map(([key, item]) => `${emitText(key, true)}: ${emitInline(item, true)}`);
  return pairs.length === 0 ? "{}" : `{ ${pairs.join(", ")} }`;
}

/** A block map. Written by hand because the library's writer would be a third of a publish's time. */
export function emitYaml(fields: Fields, indent = ""): string {
  let text = "";
  for (const [key, value] of Object.entries(fields)) {
    if (value === undefined) continue;
    const head = `${indent}${emitText(key, false)}:`;
    text += head;
    if (isMap(value) && !isEmpty(value)) text += `\n${emitYaml(value, `${indent}  `)}`;
    else if (
      Array.isArray(value) &&
      (value.some(isMap) || (value.length > 0 && `${head} ${emitInline(value)}`.length > LINE_WIDTH))
    )
      text += `\n${value.map((item) => emitItem(item, `${indent}  `)).join("")}`;
    else text += ` ${emitInline(value)}\n`;
  }
  return text;
}

function emitItem(item: unknown, indent: string): string {
  if (!isMap(item) || isEmpty(item)) return `${indent}- ${emitInline(item)}\n`;
  return `${indent}- ${emitYaml(item, `${indent}  `).trimStart()}`;
}

export function emitMarkdown(fields: Fields, body: string): string {
  // Without frontmatter of its own, a body that opens with a rule line would be taken for some.
  if (isEmpty(fields)) return /^\s*---/.test(body) ? `---\n# no keys\n---\n${body}` : body;
  return `---\n${emitYaml(fields)}---\n${body}`;
}
