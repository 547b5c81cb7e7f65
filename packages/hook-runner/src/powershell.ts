// The same for a PowerShell line.
import { newCommand, take, UNKNOWN, type Scanner, type SimpleCommand } from "./shell.js";

/** The POSIX program for each command that handles files, with the parameters that its words stand for, in their order. */
const CMDLETS: [names: string, program: string, positions: string[]][] = [
  ["get-content gc cat type import-csv get-filehash format-hex", "cat", ["path"]],
  ["select-string sls", "cat", ["pattern", "path"]],
  ["set-content add-content ac clear-content clc", "touch", ["path", "value"]],
  ["out-file tee-object tee export-csv new-item ni md mkdir", "touch", ["path"]],
  ["remove-item ri rm rmdir rd del erase", "rm", ["path"]],
  ["move-item mi mv move rename-item rni ren", "mv", ["path", "destination"]],
  ["copy-item cpi cp copy", "cp", ["path", "destination"]],
  ["set-location sl cd chdir push-location pushd", "cd", ["path"]],
  ["pop-location popd", "popd", []],
  ["write-host write-output write write-error write-warning write-verbose echo throw", "echo", []],
  ["get-childitem gci ls dir get-item gi test-path resolve-path join-path split-path get-command gcm", "ls", []],
];
/** Stands for the commas of a list, which is one argument. */
const LIST_JOINT = "\x02";
const SWITCH = /^-(?:r|fo|wait|app|no|pass|whatif|conf|verb|simple|case|list$|quiet|all|asb)/;

function asPosix([name = "", ...args]: readonly string[]): string[] {
  const [, program, positions = []] = CMDLETS.find(([names]) => names.split(" ").includes(name)) ?? [];
  const slashed = args.map((arg) => arg.replaceAll("\\", "/"));
  if (program === undefined) return [name, ...slashed.flatMap((arg) => arg.split(LIST_JOINT))];
  const [named, loose] = [[] as string[][], [] as string[]];
  for (let at = 0; at < slashed.length; at++) {
    const [, option, value] = /^(-[a-z]+)(?::(.+)|:?)$/is.exec(slashed[at] ?? "") ?? [];
    const key = option?.toLowerCase();
    if (key === undefined) loose.push(slashed[at] ?? "");
    else named.push([key, SWITCH.test(key) ? "" : (value ?? slashed[++at] ?? "")]);
  }
  const given = (pattern: RegExp): string[] =>
    named.flatMap(([key = "", value = ""]) => (pattern.test(key) && !SWITCH.test(key) ? value : []));
  const [sources, destinations] = [given(/^-(?:pat?h?$|li|lp|ps|filep)/), given(/^-des/)];
  const open = positions.filter(
    (position) => (position === "path" ? sources : given(new RegExp(`^-${position.slice(0, 4)}`))).length === 0,
  );
  const at = (position: string): string[] =>
    open.includes(position)
      ? loose.slice(open.indexOf(position), open.at(-1) === "path" ? undefined : open.indexOf(position) + 1)
      : [];
  const flags = [/^-r/, /^-(?:fo|rf)/]
    .map((flag, index) => (named.some(([key = ""]) => flag.test(key)) ? "rf"[index] : ""))
    .join("");
  const paths = [...sources, ...at("path"), ...destinations, ...at("destination")].flatMap((path) =>
    path.split(LIST_JOINT),
  );
  return [program, ...(program === "rm" && flags ? [`-${flags}`] : []), ...paths];
}

const FILE_METHOD = /\[(?:system\.)?io\.file\]::(\w+)\(\s*["']([^"']+)/gi;

/** A variable, or what stands in brackets, whose own commands are noted. Undefined if neither starts here. */
function scanValue(scanner: Scanner, isQuoted: boolean): string | undefined {
  const literal = isQuoted ? null : take(scanner, /\(\s*(?:'([^']*)'|"([^"$`]*)")\s*\)/y);
  if (literal) return literal[1] ?? literal[2];
  if (take(scanner, /\$(?:home|env:(?:home|userprofile))\b/iy)) return "~";
  if (take(scanner, /\$(?:\{[^}]*\}|[\w:?]+)/y)) return UNKNOWN;
  const opener = take(scanner, isQuoted ? /\$\(/y : /[$@]?\(|@?\{/y)?.[0];
  if (opener) scanStatements(scanner, opener.endsWith("(") ? ")" : "}");
  return opener && UNKNOWN;
}

/** The text of a string in which variables count. */
function scanExpandable(scanner: Scanner, isHereString: boolean): string {
  const closer = isHereString ? /\r?\n"@/y : /["“”]/y;
  let value = "";
  for (;;) {
    const escaped = take(scanner, /`(.)/sy)?.[1] ?? (isHereString ? undefined : take(scanner, /["“”](["“”])/y)?.[1]);
    if (escaped === undefined && take(scanner, closer)) return value;
    if (escaped === undefined && scanner.at >= scanner.text.length) throw new SyntaxError("a quote is not closed");
    value += escaped ?? scanValue(scanner, true) ?? scanner.text[scanner.at++];
  }
}

function scanToken(scanner: Scanner): string {
  let value = "";
  for (;;) {
    const quoted = take(scanner, /@'[ \t]*\r?\n(.*?)\r?\n'@|['‘’]((?:[^'‘’]|['‘’]{2})*)['‘’]/sy);
    const opener = quoted ? undefined : take(scanner, /@"[ \t]*\r?\n|["“”]/y)?.[0];
    if (quoted) value += quoted[1] ?? quoted[2]?.replaceAll("''", "'");
    else if (opener) value += scanExpandable(scanner, opener.startsWith("@"));
    else if (take(scanner, /['‘’]/y)) throw new SyntaxError("a quote is not closed");
    else if (take(scanner, /[ \t]*,\s*/y)) value += LIST_JOINT;
    else {
      // A bracket begins a word of its own, as in `if($a){`.
      const piece =
        (value === "" || scanner.text[scanner.at] === "$" ? scanValue(scanner, false) : undefined) ??
        take(scanner, /`[^\r\n]|[^\s;&|(){}`'"‘’“”,>$]+|\$|(?<=\S)>/y)?.[0].replace(/^`/, "");
      if (piece === undefined) return value;
      value += piece;
    }
  }
}

function finishStatement(command: SimpleCommand): SimpleCommand {
  const { words, source } = command;
  // What is assigned, returned or gone through is a statement of its own.
  const lead = /^(?:(?:\[[\w.[\]]+\])?\$?[\w:.]+[ \t]*[+-]?=[ \t]*|return\s+|\$\w+\s+in\s+)*/i.exec(source)?.[0] ?? "";
  if (lead !== "") return { ...command, words: [], input: source.slice(lead.length) };
  // A string is only run behind `&`.
  if (/^(?:['"‘“]|@['"])/.test(source)) return { ...command, words: [] };
  const [name = "", ...args] = words[0] === "." ? words.slice(1) : words;
  const named = [name.toLowerCase(), ...args];
  return { ...command, words: named.flatMap((word) => word.split(LIST_JOINT)), posix: asPosix(named) };
}

/** Reads statements to the end of the text, or to `closer`. */
function scanStatements(scanner: Scanner, closer: string): void {
  let [start, command] = [scanner.at, newCommand(scanner, closer ? "&" : ";")];
  for (;;) {
    take(scanner, /(?:[^\S\n]|`\r?\n|<#.*?#>|#[^\n]*)*/sy);
    if (command.words.length === 0) start = scanner.at;
    const end = scanner.at;
    if (command.words.length === 0 && take(scanner, /&(?!&)[ \t]*/y)) command.words.push(scanToken(scanner));
    else if (take(scanner, /[\d*]?>&\d/y)) continue;
    else if (take(scanner, /[\d*]?>>?[ \t]*/y)) command.writes.push(scanToken(scanner).replaceAll("\\", "/"));
    else if (!/^[;&|)}\n]?$/.test(scanner.text.charAt(end))) {
      command.words.push(scanToken(scanner));
      if (scanner.at === end) scanner.at++;
    } else {
      const separator = take(scanner, /&&|\|\||.|$/sy)?.[0] ?? "";
      const statement = finishStatement({ ...command, source: scanner.text.slice(start, end).trim() });
      scanner.commands.push(
        { ...statement, input: undefined },
        ...parsePowerShell(statement.input ?? "", scanner.scope),
      );
      if (separator === closer) return;
      if (/^[)}]?$/.test(separator)) throw new SyntaxError("its brackets do not match");
      command = newCommand(scanner, closer ? "&" : separator);
    }
  }
}

/** Throws a `SyntaxError` for a line that it cannot take apart. */
export function parsePowerShell(text: string, scope = ""): SimpleCommand[] {
  if (text === "") return [];
  const scanner: Scanner = { text, at: 0, scope, commands: [], heredocs: [] };
  scanStatements(scanner, "");
  const byMethods = Array.from(text.matchAll(FILE_METHOD), ([, method = "", path = ""]) => {
    const access = /^exists/i.test(method)
      ? {}
      : { [/^(?:read|openread|opentext|copy)/i.test(method) ? "reads" : "writes"]: [path.replaceAll("\\", "/")] };
    return { ...newCommand(scanner, "&"), ...access };
  });
  return [...scanner.commands, ...byMethods];
}
