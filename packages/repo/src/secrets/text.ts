import { findSecret } from "./find.js";
import { COMMAND_PROPERTY } from "./mask.js";
import { FRONTMATTER, SERVER_KEY } from "./secrecy.js";

// For excerpts and diffs that end up in CI logs. Unlike `maskSecrets`, this leaves all that looks harmless readable.

const HIDDEN = "(secret)";
/** Past this length a line is data, and searching it would take long. */
const MAX_LINE_LENGTH = 10_000;
const QUOTED_VALUE = /(?:([\w-]{1,64})["']?\s*[:=]\s*)?(?:"((?:[^"\\]|\\.)*)"|'([^']*)')(?!\s*:)/g;
const PLAIN_VALUE = /^(\s*(?:- |export )?([\w.-]{1,64}) *[:=] *)(\S.*)/;

/** One line of settings in any format, with each value that holds a secret hidden. */
export function hideSecretsInLine(line: string): string {
  if (line.length > MAX_LINE_LENGTH) return HIDDEN;
  const hidden = line.replace(QUOTED_VALUE, (all, key: string | undefined, double?: string, single?: string) => {
    const value = double ?? single ?? "";
    const isSecret = findSecret(value.replaceAll('\\"', '"'), [key ?? ""]) !== undefined;
    return isSecret ? `${all.slice(0, -value.length - 1)}${HIDDEN}${all.slice(-1)}` : all;
  });
  if (hidden !== line) return hidden;
  const [, head = /^\s*/.exec(line)?.[0] ?? "", key = "", value = line.trim()] = PLAIN_VALUE.exec(line) ?? [];
  return findSecret(value, [key]) === undefined ? line : head + HIDDEN;
}

/** A file's text with its secrets hidden, line for line, or only one line of it. In prose, only a token of a well-known shape counts. */
export function hideSecretsInText(text: string, onlyLine?: number): string {
  const head = FRONTMATTER.exec(text)?.[0] ?? text;
  const isSettings = SERVER_KEY.test(head) || head.search(COMMAND_PROPERTY) >= 0;
  const settingsLines = isSettings ? head.split("\n").length : 0;
  const hide = (line: string, index: number): string =>
    index < settingsLines || /^(?:export )?[A-Z_]+=/.test(line) || findSecret(line, [], false) !== undefined
      ? hideSecretsInLine(line)
      : line;
  const lines = text.split("\n");
  return onlyLine === undefined ? lines.map(hide).join("\n") : hide(lines[onlyLine - 1] ?? "", onlyLine - 1);
}
