export function toLf(text: string): string {
  return text.includes("\r") ? text.replaceAll("\r\n", "\n") : text;
}

/** The line end that `text` uses first. */
export function lineEndOf(text: string): string {
  return text[text.indexOf("\n") - 1] === "\r" ? "\r\n" : "\n";
}

export function withLineEnd(text: string, lineEnd: string): string {
  return lineEnd === "\n" ? text : text.replaceAll("\n", lineEnd);
}

export function lineStartAt(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** The offset just past the line end that follows `offset`. */
export function nextLineAt(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}

export function splice(text: string, start: number, end: number, inserted = ""): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

/** Drops blank lines at the start and all white space at the end; the first line keeps its indentation. */
export function trimLines(text: string): string {
  return text.slice(lineStartAt(text, text.length - text.trimStart().length)).trimEnd();
}

/** Equal for names that one file system or another takes for the same. */
export function foldCase(name: string): string {
  return name.normalize("NFC").toLowerCase();
}

/** A name that every harness accepts. Empty when nothing of `name` is left. */
export function slugify(name: string): string {
  const plain = name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  return plain
    .replace(/[^a-z0-9]+/g, "-")
    .slice(0, 64)
    .replace(/^-|-$/g, "");
}

/** One UTF-16 unit as JSON, YAML and TOML all spell it. */
export function escapeChar(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** Splits at `separator`, but not inside brackets: `Bash(git add, commit)` and `*.{ts,js}` stay whole. */
export function splitList(text: string, separator: RegExp = /[,\n]/): string[] {
  const items = [""];
  let depth = 0;
  for (const char of text) {
    if ("({[".includes(char)) depth++;
    else if (")}]".includes(char) && depth > 0) depth--;
    if (depth === 0 && separator.test(char)) items.push("");
    else items[items.length - 1] += char;
  }
  return items.map((item) => item.trim()).filter(Boolean);
}

/** `text` with its fenced code blocks blanked out; offsets stay the same. */
export function withoutCodeBlocks(text: string): string {
  let fence: string | undefined;
  return text.replace(/^.*$/gm, (line) => {
    const marker = /^\s*(`{3,}|~{3,})/.exec(line)?.[1];
    const inside = fence !== undefined || marker !== undefined;
    if (fence === undefined) fence = marker;
    else if (marker?.startsWith(fence) && line.trim() === marker) fence = undefined;
    return inside ? " ".repeat(line.length) : line;
  });
}

export function editDistance(a: string, b: string): number {
  let row = Array.from({ length: b.length + 1 }, (_, index) => index);
  for (let i = 0; i < a.length; i++) {
    const next = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const replaced = (row[j] as number) + Number(a[i] !== b[j]);
      next.push(Math.min(replaced, (row[j + 1] as number) + 1, (next[j] as number) + 1));
    }
    row = next;
  }
  return row[b.length] as number;
}

/** ` Did you mean "x"?` for the nearest choice, or nothing when none is near. */
export function didYouMean(word: string, choices: Iterable<string>): string {
  const typed = word.slice(0, 80).toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.max(2, Math.floor(typed.length / 3)) + 1;
  for (const choice of choices) {
    const distance = editDistance(typed, choice.toLowerCase());
    if (distance < bestDistance) [best, bestDistance] = [choice, distance];
  }
  return best === undefined ? "" : ` Did you mean "${best}"?`;
}

/** A value as a message shows it: quoted, and cut when long. */
export function show(value: unknown): string {
  const text = JSON.stringify(value) ?? String(value);
  return text.length > 60 ? `${text.slice(0, 57)}...` : text;
}

/** The paths of an instruction file's `@path` imports. Code spans and blocks hold none. */
export function importsIn(text: string): string[] {
  const prose = withoutCodeBlocks(text).replace(/`[^`\n]*`/g, "");
  return [...prose.matchAll(/(?<=^|\s)@([\w.][^\s]*)/g)].map(([, path = ""]) => path.replace(/[.,;:)]+$/, ""));
}
