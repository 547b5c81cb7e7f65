const INVISIBLE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;

/** Spells out control and invisible characters as `\u{…}`, so that text can neither drive a terminal nor hide in it. */
export function escapeText(text: string): string {
  return text.replace(INVISIBLE, (character) => {
    if (character === "\n") return "\\n";
    if (character === "\r") return "\\r";
    if (character === "\t") return "\\t";
    return `\\u{${(character.codePointAt(0) ?? 0).toString(16)}}`;
  });
}

/** A path or id in single quotes, which nothing inside it can close. */
export function quote(text: string): string {
  return `'${escapeText(text.replace(/['\\]/g, "\\$&"))}'`;
}
