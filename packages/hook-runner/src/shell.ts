// Takes a shell line apart into every simple command that it could run. It errs towards finding too many.

/** Stands in a word for what the shell would expand. */
export const UNKNOWN = "\0";

export interface SimpleCommand {
  words: string[];
  /** As it was written. */
  source: string;
  reads: string[];
  writes: string[];
  /** The here-document that it is given. */
  input?: string;
}

interface Scanner {
  text: string;
  at: number;
  commands: SimpleCommand[];
  heredocs: { end: string; expands: boolean; command: SimpleCommand }[];
}

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

function take(scanner: Scanner, pattern: RegExp): RegExpExecArray | null {
  pattern.lastIndex = scanner.at;
  const match = pattern.exec(scanner.text);
  if (match) scanner.at += match[0].length;
  return match;
}

function unescapeAnsi(text: string): string {
  return text.replace(
    /\\(?:x([\da-f]{1,2})|u([\da-f]{1,4})|([0-7]{1,3})|(.))/gis,
    (_, hex?: string, wide?: string, octal?: string, char: string = "") =>
      char ? (ESCAPES[char] ?? char) : String.fromCharCode(parseInt(hex ?? wide ?? octal ?? "", octal ? 8 : 16)),
  );
}

/** A variable or a substitution, whose own commands are noted. Undefined if none starts here. */
function scanExpansion(scanner: Scanner, isQuoted = false): string | undefined {
  const quoted = take(scanner, /`((?:\\.|[^`\\])*)`/sy);
  if (quoted) scanner.commands.push(...parseLine((quoted[1] ?? "").replace(/\\([`$\\])/g, "$1")));
  else if (take(scanner, /`/y)) throw new SyntaxError("a backtick is not closed");
  else if (take(scanner, /\$(?:HOME\b|\{HOME\})/y)) return "~";
  else if (take(scanner, isQuoted ? /\$\(/y : /[$<>]\(/y)) scanList(scanner, true);
  else if (take(scanner, /\$\{/y)) scanUntil(scanner, "}");
  else if (!take(scanner, /\$(?:[A-Za-z_]\w*|[\d@*#?$!-])/y)) return undefined;
  return UNKNOWN;
}

/** The text up to `closer`, in which only expansions and escapes count. Without one, it goes to the end. */
function scanUntil(scanner: Scanner, closer?: string): string {
  let value = "";
  for (;;) {
    const char = scanner.text[scanner.at];
    if (char === closer) break;
    if (char === undefined) throw new SyntaxError(`a ${closer} is missing`);
    const escaped = take(scanner, /\\([$`"\\}\n])/y)?.[1];
    if (escaped !== undefined) value += escaped === "\n" ? "" : escaped;
    else if (closer === "}" && take(scanner, /"/y)) value += scanUntil(scanner, '"');
    else value += scanExpansion(scanner, closer !== "}") ?? scanner.text[scanner.at++];
  }
  scanner.at++;
  return value;
}

function scanWord(scanner: Scanner): string {
  let value = "";
  for (;;) {
    const literal = take(scanner, /([^\s;&|<>()'"`$\\]+|[^\S \t\n])|'([^']*)'|\\\n|\\(.?)/sy);
    const ansi = literal ? null : take(scanner, /\$'((?:\\.|[^'\\])*)'/sy);
    if (literal) value += literal[1] ?? literal[2] ?? literal[3] ?? "";
    else if (ansi) value += unescapeAnsi(ansi[1] ?? "");
    else if (take(scanner, /\$?"/y)) value += scanUntil(scanner, '"');
    else if (take(scanner, /\$?'/y)) throw new SyntaxError("a quote is not closed");
    else if (/^(?:[$`]|[<>]\()/.test(scanner.text.slice(scanner.at, scanner.at + 2)))
      value += scanExpansion(scanner) ?? scanner.text[scanner.at++];
    else return value;
  }
}

function scanHeredocs(scanner: Scanner): void {
  for (const { end, expands, command } of scanner.heredocs.splice(0)) {
    const rest = scanner.text.slice(scanner.at).split("\n");
    const length = rest.findIndex((line) => line.replace(/^\t+/, "") === end);
    // With no end in sight, it may have been a shift in arithmetic, and the lines are commands.
    if (length === -1) continue;
    const lines = rest.slice(0, length);
    scanner.at += lines.reduce((sum, line) => sum + line.length + 1, 0);
    take(scanner, /.*\n?/y);
    if (expands) scanUntil({ ...scanner, text: lines.join("\n"), at: 0, heredocs: [] });
    command.input = lines.join("\n");
  }
}

function scanRedirect(scanner: Scanner, command: SimpleCommand, operator: string): void {
  const start = scanner.at;
  const target = scanWord(scanner);
  const expands = !/['"\\]/.test(scanner.text.slice(start, scanner.at));
  if (operator === "<<<") command.input = target;
  else if (operator.startsWith("<<")) scanner.heredocs.push({ end: target, expands, command });
  else (operator.includes(">") ? command.writes : command.reads).push(target);
}

/** Reads commands to the end of the text, or with `isInner` to the parenthesis that closes a substitution. */
function scanList(scanner: Scanner, isInner: boolean): void {
  let [depth, cases, start] = [0, 0, scanner.at];
  let command: SimpleCommand = { words: [], source: "", reads: [], writes: [] };
  for (;;) {
    take(scanner, /(?:[ \t]|\\\n)*(?:#[^\n]*)?/y);
    const end = scanner.at;
    const redirect = take(scanner, /(?:\d+|\{\w+\})?(&>>?|<<<|<<-?|>>|>\||<>|[<>]&|[<>](?!\())[ \t]*/y)?.[1];
    const separator = redirect ? undefined : take(scanner, /[;&|()\n]|$/y)?.[0];
    if (redirect) scanRedirect(scanner, command, redirect);
    else if (separator === undefined) command.words.push(scanWord(scanner));
    if (separator === undefined) continue;

    command.source = scanner.text.slice(start, end).trim();
    scanner.commands.push(command);
    cases +=
      Number(command.words.includes("case") && command.words.includes("in")) - Number(command.words[0] === "esac");
    [start, command] = [scanner.at, { words: [], source: "", reads: [], writes: [] }];
    if (separator === "\n") scanHeredocs(scanner);
    if (separator === "(") depth++;
    if (separator === "" && (isInner || depth > 0)) throw new SyntaxError("a parenthesis is not closed");
    if (separator === "" || (separator === ")" && isInner && depth === 0 && cases <= 0)) return;
    if (separator === ")" && depth > 0) depth--;
  }
}

/** Throws a `SyntaxError` for a line that it cannot take apart. */
export function parseLine(text: string): SimpleCommand[] {
  const scanner: Scanner = { text, at: 0, commands: [], heredocs: [] };
  scanList(scanner, false);
  return scanner.commands;
}
