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

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function formatSize(bytes: number): string {
  return bytes < 1024 ? `${bytes} B` : `${(bytes / 1024).toFixed(1)} KiB`;
}

/** Names the first few of several things, and counts the others. */
export function firstOf(names: readonly string[], count = 1): string {
  return names.slice(0, count).join(", ") + (names.length > count ? ` and ${names.length - count} more` : "");
}

/** Gives the number of the line at an offset, for a caller that asks many times of one text. */
export function lineFinder(text: string): (offset: number) => number {
  let ends: number[] | undefined;
  return (offset) => {
    ends ??= Array.from(text.matchAll(/\n/g), ({ index }) => index);
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] as number) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}
