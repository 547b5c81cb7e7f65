// Which files one simple command runs, going by its words.
import { posix } from "node:path";
import { SCRIPT_NAME, foldersAbove, nameOf, unique } from "@ws/repo";

/** A word once the shell has expanded it. Undefined where that depends on something that ws cannot know. */
export type Word = string | undefined;

/** Stands for the project's folder at the start of a word. */
export const PROJECT = "\0";

export interface Run {
  /** From the project's folder. Any of them may not exist. */
  paths: string[];
  /** A shell line that it is given to run. */
  script?: Word[];
  /** The folder in which it works. */
  cwd: Word;
  isFollowed: boolean;
}

const INTERPRETER =
  /^(?:(?:ba|z|da|k|fi|pw)?sh|powershell|source|\.|node|tsx|ts-node|bun|deno|python[\d.]*|py|ruby|perl|php|lua|Rscript|g?awk)$/;
const WRAPPER =
  /^(?:env|exec|command|nohup|nice|time|timeout|sudo|xargs|npx|pnpx|bunx|uvx?|poetry|pdm|pipenv|hatch|bundle|mise|direnv)$/;
/** What these run is written in a file that changes daily for other reasons, or is a whole package. */
const TASK_RUNNER =
  /^(?:make|just|task|rake|gradlew?|mvnw?|(?:npm|pnpm|yarn) (?!exec|dlx|x |-)|(?:bun|deno|go|cargo|dotnet) (?:run|task) (?!.*\.\w+))/;
const FOLDER_FLAG = /^(?:-C|--(?:directory|dir|cwd|chdir|prefix|project))$/;
const MODULE_ENDINGS = ["", ".js", ".mjs", ".cjs", ".ts", "/index.js", "/index.ts", "/__main__.py"];

export function inFolder(cwd: Word, word: Word): Word {
  if (word?.startsWith(PROJECT)) return posix.join(".", word.slice(1));
  if (word !== undefined && /^[/~]/.test(word)) return word;
  return cwd === undefined || word === undefined ? undefined : posix.join(cwd, word);
}

function moduleFiles(name: string): string[] {
  const path = name.replaceAll(".", "/");
  const packages = [...foldersAbove(path), path].map((folder) => `${folder}/__init__.py`);
  return [`${path}.py`, `${path}/__main__.py`, ...packages].flatMap((file) => [file, `src/${file}`]);
}

const programOf = (word: Word): string => nameOf(word ?? "").replace(/\.exe$/, "");

/** What an interpreter is given: a line, a module or a file. */
function readInterpreted(program: string, args: readonly Word[]): { names: Word[]; script?: Word[] } {
  const after = (flag: RegExp): Word[] => args.filter((_, index) => flag.test(args[index - 1] ?? ""));
  if (/sh$/.test(program) && after(/^-[a-z]*c$/).length > 0)
    return { names: [], script: after(/^-[a-z]*c$/).slice(0, 1) };
  if (/^py/.test(program) && after(/^-m$/).length > 0)
    return { names: after(/^-m$/).flatMap((name) => (name === undefined ? [name] : moduleFiles(name))) };
  if (after(/^(?:-[ecp]|--eval)$/).length > 0) return { names: [] };
  const isValueOfFlag = (index: number): boolean =>
    /^(?:-r|--require|--import|--loader|-[IWXo])$/.test(args[index - 1] ?? "");
  const index = args.findIndex((word, at) => word === undefined || (!/^(?:-|run$)/.test(word) && !isValueOfFlag(at)));
  const files = args.filter((_, at) => at === index || (at < index && isValueOfFlag(at)));
  return {
    names: files.flatMap((file) => (file === undefined ? [file] : MODULE_ENDINGS.map((ending) => file + ending))),
  };
}

export function readRun(given: readonly Word[], start: Word): Run {
  const words = given.flatMap((word) => /^(--[\w-]+)=(.*)$/s.exec(word ?? "")?.slice(1) ?? [word]);
  const moves = words.filter((_, index) => FOLDER_FLAG.test(words[index - 1] ?? ""));
  const cwd = moves.reduce(inFolder, start);
  const isWrapped = WRAPPER.test(programOf(words[0]));
  const at = words.findIndex((word, index) => (index === 0 || isWrapped) && INTERPRETER.test(programOf(word)));
  const isEval = words[0] === "eval";
  const { names = [], script = isEval ? words.slice(1) : undefined } =
    at === -1 ? {} : readInterpreted(programOf(words[at]), words.slice(at + 1));
  const plain = words.filter((word) => word !== undefined && (SCRIPT_NAME.test(word) || /^[^:]*\/[^./]+$/.test(word)));
  const program = words[0]?.includes("/") || words[0] === undefined ? [words[0]] : [];
  const decisive = [...program, ...names].map((word) => inFolder(cwd, word));
  const others = unique([cwd, start]).flatMap((folder) => plain.map((word) => inFolder(folder, word)));
  const line = words.map((word, index) => (index === 0 ? programOf(word) : (word ?? "$"))).join(" ");
  const isOpaque =
    (isWrapped && at === -1 && words.slice(1, 3).includes(undefined)) ||
    TASK_RUNNER.exec(`${line} `)?.[0].split(" ")[0] === programOf(words[0]);
  return {
    paths: [...decisive, ...others].filter((path) => path !== undefined),
    script,
    cwd,
    isFollowed: !decisive.includes(undefined) && !isOpaque,
  };
}
