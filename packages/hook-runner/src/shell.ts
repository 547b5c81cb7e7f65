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
  /** The subshells that it runs in, as a path. */
  scope: string;
  /** The operator before it. */
  joint: string;
  /** For a PowerShell command: the POSIX one that does the same to files. */
  posix?: string[];
}

export interface Scanner {
  scope: string;
  /** A here-document with no end takes the rest of the text. */
  isLenient?: boolean;
  text: string;
  at: number;
  commands: SimpleCommand[];
  heredocs: { end: string; expands: boolean; command: SimpleCommand }[];
}

export const KEYWORD = /^(?:[!{]|if|then|elif|else|while|until|do)$/;
const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r" };

/** These stand for the unquoted `{`, `,` and `}` of a word, until its braces are expanded. */
const BRACES = "\x01\x02\x03";
const MOST_WORDS = 256;

export function newCommand({ scope }: Scanner, joint: string): SimpleCommand {
  return { words: [], source: "", reads: [], writes: [], scope, joint };
}

export function take(scanner: Scanner, pattern: RegExp): RegExpExecArray | null {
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

function expandBraces(word: string): string[] {
  const [, before = "", list, after = ""] = new RegExp(`^(.*)\x01([^\x01\x03]*)\x03(.*)$`, "s").exec(word) ?? [];
  if (list === undefined) return [[...word].map((char) => "{,}"[BRACES.indexOf(char)] ?? char).join("")];
  const choices = list.includes("\x02") ? list.split("\x02") : [`{${list}}`];
  const words = choices.flatMap((choice) => expandBraces(before + choice + after));
  if (words.length > MOST_WORDS) throw new SyntaxError("its braces give too many words");
  return [...new Set(words)];
}

/** Arithmetic holds no commands but in its substitutions. Without `))` to close it, it is two subshells. */
function scanArithmetic(scanner: Scanner, opener: RegExp): boolean {
  const inner = { ...scanner };
  if (!take(inner, opener)) return false;
  let end = inner.at;
  for (let depth = 1; end < inner.text.length && depth > 0; end++)
    depth += Number(inner.text[end] === "(") - Number(inner.text[end] === ")");
  if (inner.text[end] !== ")") return false;
  scanUntil({ ...inner, text: inner.text.slice(inner.at, end - 1), at: 0 });
  scanner.at = end + 1;
  return true;
}

/** A variable or a substitution, whose own commands are noted. Undefined if none starts here. */
function scanExpansion(scanner: Scanner, isQuoted = false): string | undefined {
  const quoted = take(scanner, /`((?:\\.|[^`\\])*)`/sy);
  if (quoted)
    scanner.commands.push(
      ...parseLine((quoted[1] ?? "").replace(/\\([`$\\])/g, "$1"), `${scanner.scope}/${scanner.at}`),
    );
  else if (take(scanner, /`/y)) throw new SyntaxError("a backtick is not closed");
  else if (take(scanner, /\$(?:HOME\b|\{HOME\})/y)) return "~";
  else if (scanArithmetic(scanner, /\$\(\(/y)) return UNKNOWN;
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
    else if (closer === "}" && take(scanner, /\\.|'[^'$`]*'/sy)) continue;
    else if (closer === "}" && take(scanner, /"/y)) value += scanUntil(scanner, '"');
    else value += scanExpansion(scanner, closer !== "}") ?? scanner.text[scanner.at++];
  }
  scanner.at++;
  return value;
}

/** A word, or the several that its braces give. */
function scanWord(scanner: Scanner): string[] {
  let value = "";
  for (;;) {
    const literal = take(scanner, /([^\s;&|<>()'"`$\\]+|[^\S \t\n])|'([^']*)'|\\\n|\\(.?)/sy);
    const ansi = literal ? null : take(scanner, /\$'((?:\\.|[^'\\])*)'/sy);
    if (literal)
      value +=
        literal[1]?.replace(/[{,}]/g, (char) => BRACES["{,}".indexOf(char)] ?? char) ?? literal[2] ?? literal[3] ?? "";
    else if (ansi) value += unescapeAnsi(ansi[1] ?? "");
    else if (take(scanner, /\$?"/y)) value += scanUntil(scanner, '"');
    else if (take(scanner, /\$?'/y)) throw new SyntaxError("a quote is not closed");
    else if (/^(?:[$`]|[<>]\()/.test(scanner.text.slice(scanner.at, scanner.at + 2)))
      value += scanExpansion(scanner) ?? scanner.text[scanner.at++];
    else return expandBraces(value);
  }
}

function scanHeredocs(scanner: Scanner, isInner: boolean): void {
  for (const { end, expands, command } of scanner.heredocs.splice(0)) {
    const rest = scanner.text.slice(scanner.at).split("\n");
    // In a substitution, the closing parenthesis may stand on the last line.
    const isLast = (line: string): boolean => line === end || (isInner && line.startsWith(`${end})`));
    const length = rest.findIndex((line) => isLast(line.replace(/^\t+/, "")));
    // With no end in sight, it may have been a shift in a subscript, and the lines are commands.
    if (length === -1 && !scanner.isLenient) continue;
    const lines = rest.slice(0, length === -1 ? undefined : length);
    scanner.at = Math.min(scanner.text.length, scanner.at + lines.reduce((sum, line) => sum + line.length + 1, 0));
    if (length !== -1) scanner.at = scanner.text.indexOf(end, scanner.at) + end.length;
    if (expands) scanUntil({ ...scanner, text: lines.join("\n"), at: 0, heredocs: [] });
    command.input = lines.join("\n");
  }
}

function scanRedirect(scanner: Scanner, command: SimpleCommand, operator: string): void {
  const start = scanner.at;
  const [target = ""] = scanWord(scanner);
  if (/^[<>]&$/.test(operator) && /^(?:\d*-?|\0)$/.test(target)) return;
  const expands = !/['"\\]/.test(scanner.text.slice(start, scanner.at));
  if (operator === "<<<") command.input = target;
  else if (operator.startsWith("<<")) scanner.heredocs.push({ end: target, expands, command });
  else (operator.includes(">") ? command.writes : command.reads).push(target);
}

const SPACE = /(?:[ \t]|\\\n)*(?:#[^\n]*)?/y;

/** Passes over words that are no command, as those of an array or of a case's pattern, and their closing parenthesis. */
function skipWords(scanner: Scanner): void {
  for (let depth = 1; depth > 0;) {
    take(scanner, /(?:[\s|;&<>](?!\()|\\\n|#[^\n]*)*/y);
    const mark = take(scanner, /\s?[()]|[|;&]|$/y)?.[0].trim();
    if (mark === "") throw new SyntaxError("a parenthesis is not closed");
    if (mark === undefined) scanWord(scanner);
    depth += Number(mark === "(") - Number(mark === ")");
  }
}

function skipPattern(scanner: Scanner): void {
  if (!take(scanner, /(?:\s|#[^\n]*)*(?:(esac)\b|\(?)/y)?.[1]) skipWords(scanner);
}

/** Reads one more word of a command. */
function scanArgument(scanner: Scanner, command: SimpleCommand): void {
  const { words } = command;
  words.push(...scanWord(scanner));
  if (/^\w+\+?=$/.test(words.at(-1) ?? "") && take(scanner, /\(/y)) skipWords(scanner);
  else if (take(scanner, /[ \t]*\([ \t]*\)/y)) words.length = 0;
  else if (words.at(-1) === "in" && words.at(-3) === "case" && words.slice(0, -3).every((word) => KEYWORD.test(word))) {
    words.length = 0;
    skipPattern(scanner);
  }
}

/** Reads commands to the end of the text, or with `isInner` to the parenthesis that closes a substitution. */
function scanList(scanner: Scanner, isInner: boolean): void {
  const outer = [scanner.scope];
  if (isInner) scanner.scope += `/${scanner.at}`;
  let [start, command] = [scanner.at, newCommand(scanner, ";")];
  for (;;) {
    take(scanner, SPACE);
    const end = scanner.at;
    if (scanArithmetic(scanner, /\(\(/y)) continue;
    const redirect = take(scanner, /(?:\d+|\{\w+\})?(&>>?|<<<|<<-?|>>|>\||<>|[<>]&|[<>](?!\())[ \t]*/y)?.[1];
    const separator = redirect ? undefined : take(scanner, /&&|\|\||;;&?|;&|[;&|()\n]|$/y)?.[0];
    if (redirect) scanRedirect(scanner, command, redirect);
    else if (separator === undefined) scanArgument(scanner, command);
    if (separator === undefined) continue;

    command.source = scanner.text.slice(start, end).trim();
    scanner.commands.push(command);
    if (separator === "\n") scanHeredocs(scanner, isInner);
    if (/^;[;&]/.test(separator)) skipPattern(scanner);
    if (separator === "" && (isInner || outer.length > 1)) throw new SyntaxError("a parenthesis is not closed");
    const isDone = separator === "" || (separator === ")" && isInner && outer.length === 1);
    if (separator === "(") outer.push(scanner.scope);
    if (separator === "(") scanner.scope += `/${scanner.at}`;
    if (isDone || (separator === ")" && outer.length > 1)) scanner.scope = outer.pop() ?? "";
    if (isDone) return;
    // A line may break behind an operator.
    const joint = separator === "\n" && command.source === "" ? command.joint : separator;
    [start, command] = [scanner.at, newCommand(scanner, joint)];
  }
}

/** Throws a `SyntaxError` for a line that it cannot take apart. */
export function parseLine(text: string, scope = "", isLenient = false): SimpleCommand[] {
  const scanner: Scanner = { text, at: 0, scope, isLenient, commands: [], heredocs: [] };
  try {
    scanList(scanner, false);
  } catch (error) {
    if (isLenient || !text.includes("<<")) throw error;
    return parseLine(text, scope, true);
  }
  return scanner.commands;
}
