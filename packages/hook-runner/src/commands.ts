import { parsePowerShell } from "./powershell.js";
import { KEYWORD, parseLine, UNKNOWN, type SimpleCommand } from "./shell.js";

const ASSIGNMENT = /^[A-Za-z_]\w*(?:\[.*\])?\+?=/;
const WRAPPER =
  /^(?:env|timeout|time|nice|ionice|nohup|setsid|stdbuf|command|builtin|exec|coproc|function|sudo|doas|xargs|watch)$/;
const SHELL = /^(?:ba|da|k|z)?sh$/;

export const programOf = (word = ""): string => word.replace(/^.*[/\\]/s, "").replace(/\.exe$/i, "");

/** The words from each place where a program's name could stand: after assignments, keywords and programs that run others. */
function unwrap(given: readonly string[]): string[][] {
  const words = given.filter((word) => word !== UNKNOWN);
  const found: string[][] = [];
  let isWrapped = false;
  for (const [at, word] of words.entries()) {
    if (KEYWORD.test(word) || ASSIGNMENT.test(word) || (isWrapped && /^(?:-|[\d.]+[smhd]?$)/.test(word))) continue;
    found.push(words.slice(at));
    if (word === "command" && /^-p?[vV]/.test(words[at + 1] ?? "")) break;
    // After an option, this may be its value and not the program.
    const mayGoOn = isWrapped && /^(?:-[A-Za-z]|--[\w-]+|function)$/.test(words[at - 1] ?? "");
    if (WRAPPER.test(programOf(word))) isWrapped = true;
    else if (!mayGoOn) break;
  }
  return found;
}

/** The commands of the line that a command gives to another shell, if it does. */
function commandsGiven([word, ...args]: readonly string[], { input, scope, source }: SimpleCommand): SimpleCommand[] {
  const program = programOf(word).toLowerCase();
  const after = (flag: RegExp): string[] =>
    args.some((arg) => flag.test(arg)) ? args.slice(args.findIndex((arg) => flag.test(arg)) + 1) : [];
  const within = (line = "", shell: Shell = "posix", where = `${scope}/${source.length}`): SimpleCommand[] =>
    commandsIn(line.replaceAll(UNKNOWN, ""), shell, where);
  if (program === "eval") return within(args.join(" "), "posix", scope);
  if (/^(?:iex|invoke-expression)$/.test(program)) return within(args.at(-1), "powershell", scope);
  if (program === "env") return within(after(/^(?:-S|--split-string)$/)[0]);
  if (SHELL.test(program)) return within(after(/^-[a-zA-Z]*c[a-zA-Z]*$/).find((arg) => !arg.startsWith("-")) ?? input);
  if (!/^(?:pwsh|powershell|cmd)$/.test(program)) return [];
  const [encoded] = after(/^-e(?:c|n[a-z]*)?$/i);
  return within(
    encoded ? Buffer.from(encoded, "base64").toString("utf16le") : after(/^[-/]c[a-z]*$/i).join(" ") || input,
    "powershell",
  );
}

/** What `find` runs, with the places that it searches, and the names that it looks for, in the place of `{}`. */
function runByFind([word, ...args]: readonly string[]): string[][] {
  if (programOf(word) !== "find") return [];
  const starts = args.slice(
    0,
    Math.max(
      0,
      args.findIndex((arg) => /^[-(!]/.test(arg)),
    ),
  );
  const names = args.filter(
    (_, at) => /^-i?name$/.test(args[at - 1] ?? "") && !/^(?:!|-not)$/.test(args[at - 2] ?? ""),
  );
  const found = (starts.length > 0 ? starts : ["."]).flatMap((start) => [
    start,
    ...names.map((name) => `${start}/${name}`),
  ]);
  return args.flatMap((arg, at) => {
    if (arg === "-delete") return [["unlink", ...found]];
    const rest = /^-(?:exec|ok)(?:dir)?$/.test(arg) ? [...args.slice(at + 1), ";"] : [];
    return unwrap(
      rest
        .slice(
          0,
          rest.findIndex((one) => one === ";" || one === "+"),
        )
        .flatMap((one) => (one === "{}" ? found : one)),
    );
  });
}

export type Shell = "posix" | "powershell";

/** Every program that a line could run, with its arguments. */
export function commandsIn(line: string, shell: Shell = "posix", scope = ""): SimpleCommand[] {
  return (shell === "posix" ? parseLine : parsePowerShell)(line, scope).flatMap((command) => {
    const all = unwrap(command.words).flatMap((words) => [words, ...runByFind(words)]);
    const forms = all.map((words, at) => ({ ...command, words, ...(at > 0 && { posix: undefined, joint: "&&" }) }));
    return [
      ...(forms.length > 0 ? forms : [{ ...command, words: [] }]),
      ...all.flatMap((words) => commandsGiven(words, command)),
    ];
  });
}

function fitsWildcard(pattern: string, text: string): boolean {
  const [first = "", ...pieces] = pattern.split("*");
  const last = pieces.pop();
  if (last === undefined || !text.startsWith(first)) return pattern === text;
  let at = first.length;
  for (const piece of pieces) {
    const found = text.indexOf(piece, at);
    if (found === -1) return false;
    at = found + piece.length;
  }
  return text.length - at >= last.length && text.endsWith(last);
}

/** Whether the text inside `Bash(…)` covers a command. A final ` *` or `:*` also covers the command without arguments. */
export function fitsPattern(written: string, text: string): boolean {
  const pattern = written.trim().replace(/:\*$/, " *").replace(/ +/g, " ");
  return fitsWildcard(pattern, text) || (pattern.endsWith(" *") && fitsWildcard(pattern.slice(0, -2), text));
}

export function fitsCommand(pattern: string, { words, source, posix = [] }: SimpleCommand): boolean {
  const [program = "", ...args] = words.map((word) => word.replaceAll(UNKNOWN, ""));
  const spellings = [program, programOf(program)].map((name) => [name, ...args].join(" "));
  return [words.length > 0 ? source : "", ...spellings, posix.join(" ")].some(
    (text) => text !== "" && fitsPattern(pattern, text),
  );
}
