import { UNKNOWN, parseLine, type SimpleCommand } from "./shell.js";

const KEYWORD = /^(?:[!{]|if|then|elif|else|while|until|do)$/;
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
    // After an option, this may be its value and not the program.
    const mayGoOn = isWrapped && /^(?:-[A-Za-z]|--[\w-]+|function)$/.test(words[at - 1] ?? "");
    if (WRAPPER.test(programOf(word))) isWrapped = true;
    else if (!mayGoOn) break;
  }
  return found;
}

/** The line that a command gives to another shell, if it does. */
function innerLine([program, ...args]: readonly string[], input: string | undefined): string | undefined {
  const after = (flag: RegExp): string | undefined => args.find((_, at) => flag.test(args[at - 1] ?? ""));
  if (program === "eval") return args.join(" ");
  if (programOf(program) === "env") return after(/^(?:-S|--split-string)$/);
  return SHELL.test(programOf(program)) ? (after(/^-[a-z]*c$/) ?? input) : undefined;
}

/** Every program that a line could run, with its arguments. */
export function commandsIn(line: string): SimpleCommand[] {
  return parseLine(line).flatMap((command) => {
    const forms = unwrap(command.words).map((words) => ({ ...command, words }));
    const inner = forms
      .flatMap(({ words }) => innerLine(words, command.input) ?? [])
      .flatMap((text) => commandsIn(text.replaceAll(UNKNOWN, "")));
    return [...(forms.length > 0 ? forms : [{ ...command, words: [] }]), ...inner];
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

export function fitsCommand(pattern: string, { words, source }: SimpleCommand): boolean {
  const [program = "", ...args] = words.map((word) => word.replaceAll(UNKNOWN, ""));
  const spellings = [program, programOf(program)].map((name) => [name, ...args].join(" "));
  return [source, ...spellings].some((text) => text !== "" && fitsPattern(pattern, text));
}
