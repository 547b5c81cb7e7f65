// A comment that says which note a stretch of a generated file comes from. It also marks where that stretch begins.

const SOURCE_LINE = /^(?=[ \t]*(?:<!--|\/\/) From .*; edit it there\.)/m;

function phrase(note: string): string {
  // Nothing in a file's name may end the comment, or pass for an import.
  return `From ${note.replace(/[^\p{L}\p{M}\p{N} ._/#-]|(?<=-)-/gu, "_")}; edit it there.`;
}

export function markdownSourceLine(note: string): string {
  return `<!-- ${phrase(note)} -->`;
}

export function scriptSourceLine(note: string): string {
  return `// ${phrase(note)}`;
}

/** A text cut before each such comment. */
export function splitAtSources(text: string): string[] {
  return text.includes("; edit it there.") ? text.split(SOURCE_LINE) : [text];
}

export function withoutSourceLines(text: string): string {
  return text.replace(/^[ \t]*(?:<!--|\/\/) From .*; edit it there\.(?: -->)?\r?\n/gm, "");
}
