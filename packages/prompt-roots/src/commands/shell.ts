// Follows a shell line from command to command, with its folder and its variables.
import type { Command, SyntaxNode, Word as ShellWord, WordPart } from "unbash";
import { loadShellParser } from "../lazy.js";
import { PROJECT, inFolder, readRun, type Word } from "./words.js";

const PROJECT_VARIABLE = /^(?:\w+_PROJECT_DIR|workspaceFolder|(?:CLAUDE_)?PLUGIN_ROOT)$/;
const MAX_DEPTH = 8;
const MAX_LINE_LENGTH = 64 * 1024;

export interface Followed {
  /** From the project's folder. */
  paths: string[];
  isFollowed: boolean;
}

interface Shell {
  cwd: Word;
  variables: Map<string, Word>;
  depth: number;
  found: Followed;
}

function variable({ cwd, variables }: Shell, name: string): Word {
  if (variables.has(name)) return variables.get(name);
  if (name === "HOME" || name === "userHome") return "~";
  if (name === "PWD") return cwd === undefined || /^[/~]/.test(cwd) ? cwd : `${PROJECT}/${cwd}`;
  return PROJECT_VARIABLE.test(name) ? PROJECT : undefined;
}

function expandPart(shell: Shell, part: WordPart): Word {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return part.value;
    case "DoubleQuoted":
      return expandAll(shell, part.parts);
    case "SimpleExpansion":
      return variable(shell, part.text.slice(1));
    case "ParameterExpansion": {
      const { operation, parameter } = part;
      if (operation?.type !== "Default") return operation ? undefined : variable(shell, parameter);
      return (
        variable(shell, parameter) ?? (/[-=]/.test(operation.operator) ? expand(shell, operation.operand) : undefined)
      );
    }
    case "CommandExpansion":
      if (/^\W+pwd\W+$/.test(part.text)) return variable(shell, "PWD");
      return /^\W+git rev-parse --show-toplevel\b/.test(part.text) ? PROJECT : undefined;
    default:
      return undefined;
  }
}

function expandAll(shell: Shell, parts: readonly WordPart[]): Word {
  const pieces = parts.map((part) => expandPart(shell, part));
  return pieces.includes(undefined) ? undefined : pieces.join("");
}

function expand(shell: Shell, { parts, value }: ShellWord): Word {
  return parts ? expandAll(shell, parts) : value;
}

function runWords(shell: Shell, words: readonly Word[]): void {
  if (words[0] === "cd" || words[0] === "pushd") {
    shell.cwd = inFolder(
      shell.cwd,
      words.slice(1).find((word) => !word?.startsWith("-")),
    );
    return;
  }
  const { paths, script, cwd, isFollowed } = readRun(words, shell.cwd);
  shell.found.paths.push(...paths);
  shell.found.isFollowed &&= isFollowed && !script?.includes(undefined);
  if (script)
    runLine({ ...shell, cwd, depth: shell.depth + 1 }, script.join(" ").replaceAll(PROJECT, "$WS_PROJECT_DIR"));
}

function runCommand(shell: Shell, { name, prefix, args, redirects }: Command): void {
  for (const node of [...prefix, ...args])
    if (node.type === "Assignment")
      shell.variables.set(node.name, node.value.type === "Word" ? expand(shell, node.value) : undefined);
  const fed = redirects.flatMap((one) => (one.type === "Redirect" && one.operator === "<" && one.target) || []);
  const words = [name ?? [], args, fed].flat().flatMap((word) => (word.type === "Word" ? [expand(shell, word)] : []));
  if (name) runWords(shell, words);
}

function runNode(shell: Shell, node: SyntaxNode): void {
  const isApart = node.type === "Subshell" || node.type === "CommandExpansion";
  const inner = isApart ? { ...shell, variables: new Map(shell.variables) } : shell;
  loadShellParser().forEachChild(node, (child) => runNode(inner, child));
  if (node.type === "Command") runCommand(shell, node);
}

/** Most lines are a few plain words, and loading the parser costs more than the rest of a small review. */
function plainWords(line: string): string[] | undefined {
  const marked = line.replace(/"\$CLAUDE_PROJECT_DIR"|\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR\}/g, PROJECT);
  const unquoted = marked.replace(/"([\w\0./=:@,+-]+)"/g, "$1").trim();
  return /^[\w\0./=:@,+ -]*$/.test(unquoted) && !/^\w+=/.test(unquoted) ? unquoted.split(/ +/) : undefined;
}

function runLine(shell: Shell, line: string): void {
  const words = plainWords(line);
  if (words) return runWords(shell, words);
  const script = shell.depth < MAX_DEPTH && line.length < MAX_LINE_LENGTH ? loadShellParser().parse(line) : undefined;
  if (!script || script.errors?.length) shell.found.isFollowed = false;
  if (script) runNode(shell, script);
}

/** The files that a command line may run. `cwd` counts from the project's folder, and may hold its variables. */
export function followLine(line: string, cwd?: string): Followed {
  const shell: Shell = { cwd: ".", variables: new Map(), depth: 0, found: { paths: [], isFollowed: true } };
  if (cwd !== undefined) runLine(shell, `cd ${quoteWord(cwd)}`);
  runLine(shell, line);
  return shell.found;
}

/** One argument as a word of a line. Harnesses fill in its variables as a shell would. */
export function quoteWord(word: string): string {
  return `"${word.replace(/["\\`]|\$(?=\()/g, "\\$&").replace(/\$?\{env:(\w+)\}/g, "$${$1}")}"`;
}
