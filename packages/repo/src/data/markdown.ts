const FENCE_LINE = /^[^\S\n\r\u2028\u2029]*(`{3,}|~{3,}).*/gm;

/** `text` with its fenced code blocks blanked out; offsets stay the same. */
export function withoutCodeBlocks(text: string): string {
  const blank = (code: string): string => code.replace(/.+/g, (line) => " ".repeat(line.length));
  let [result, from] = ["", 0];
  let fence: string | undefined;
  for (const { 0: line, 1: marker = "", index } of text.matchAll(FENCE_LINE)) {
    if (fence === undefined) {
      [result, from, fence] = [result + text.slice(from, index), index, marker];
    } else if (marker.startsWith(fence) && line.trim() === marker) {
      [result, from, fence] = [result + blank(text.slice(from, index + line.length)), index + line.length, undefined];
    }
  }
  return result + (fence === undefined ? text.slice(from) : blank(text.slice(from)));
}

/** The paths of an instruction file's `@path` imports. Code spans and blocks hold none. */
export function importsIn(text: string): string[] {
  if (!text.includes("@")) return [];
  const prose = withoutCodeBlocks(text).replace(/`[^`\n]*`/g, "");
  return [...prose.matchAll(/(?<=^|\s)@((?:[\w.]|~\/)[^\s]*)/g)].map(([, path = ""]) => path.replace(/[.,;:)]+$/, ""));
}

export function withoutHtmlComments(text: string): string {
  return text.includes("<!--") ? text.replace(/<!--[^]*?-->/g, "") : text;
}

/** Whether an instruction file says anything by itself, besides comments and lines that import other files. */
export function hasOwnText(text: string): boolean {
  return (
    withoutHtmlComments(text)
      .replace(/^\s*@\S+\s*$/gm, "")
      .trim() !== ""
  );
}
