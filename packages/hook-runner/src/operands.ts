// Which words of a command name files, and which of those it changes.
import { programOf } from "./commands.js";

/** These take a name without opening the file. */
const ONLY_NAMES =
  /^(?:echo|printf|ls|stat|test|\[\[?|cd|pushd|popd|which|type|command|basename|dirname|realpath|for|select|export|local|declare|unset|read|find|tree|du)$/;
const GIT_ONLY_NAMES =
  /^(?:check-ignore|status|ls-files|commit|branch|switch|tag|push|pull|fetch|merge|rebase|config|remote)$/;
/** To these, even a word such as `secrets` is a path. */
const TAKES_FILES =
  /^(?:cat|head|tail|less|more|nl|tac|sort|uniq|cut|wc|diff|cmp|od|xxd|base64|strings|source|\.|tar|zip|7z|scp|dd|vim?|nano|git (?:add|diff|show|grep|blame|archive))$/;
const CHANGES_ALL = /^(?:touch|rm|rmdir|unlink|mv|tee|mkdir|truncate|chmod|chown|shred|git (?:rm|mv|restore))$/;
const CHANGES_LAST = /^(?:cp|ln|install|rsync)$/;

/** The first operand of these is a pattern or a program. Each has its short options that take a value. */
const VALUED_OPTIONS: Record<string, string> = {
  grep: "ABCDdefm",
  rg: "ABCEMTefgjmrt",
  sed: "efl",
  awk: "Ffv",
  jq: "f",
  perl: "eE",
};
/** The value of such an option is no file that is read. */
const NO_FILE =
  /^--(?:exclude(?:-dir)?|ignore(?:-pattern)?|regexp|expression|type|type-not|max-count|context|replace|message|title|body|name|namespace|label|description|grep)$/;

interface Arguments {
  operands: string[];
  /** An option has given the pattern or the program. */
  hasPattern: boolean;
}

function readArguments(valued: string, args: readonly string[]): Arguments {
  const found: Arguments = { operands: [], hasPattern: false };
  for (let at = 0; at < args.length; at++) {
    const arg = args[at] ?? "";
    const [, long, attached] = /^(--[\w-]+)(?:=(.*))?$/s.exec(arg) ?? [];
    const [, short, rest] = (valued && new RegExp(`^-[^-i${valued}]*([${valued}])(.*)$`, "s").exec(arg)) || [];
    const value = (): string => attached ?? (rest || args[++at]) ?? "";
    found.hasPattern ||= /^(?:[ef]|--(?:file|regexp|expression))$/.test(short ?? long ?? "");
    if (arg === "--") return { ...found, operands: [...found.operands, ...args.slice(at + 1)] };
    if (long && NO_FILE.test(long)) value();
    else if (short ?? attached) {
      const given = value();
      // An option's file does not take the pattern's place.
      if ((!short || /[fg]/.test(short)) && !given.startsWith("!")) found.operands.push(`@${given.replace(/^@/, "")}`);
    } else if (!arg.startsWith("-")) found.operands.push(arg);
  }
  return found;
}

export interface Operands {
  opened: string[];
  changed: string[];
  /** The program is not known to take paths, so that a bare word may be anything. */
  isGuess: boolean;
}

export function operandsOf([word, ...args]: readonly string[]): Operands {
  const name = programOf(word).replace(/^[ef](?=grep$)|^g(?=awk$)/, "");
  const valued = Object.hasOwn(VALUED_OPTIONS, name) ? VALUED_OPTIONS[name] : undefined;
  const { operands, hasPattern } = readArguments(valued ?? "", args);
  const [subcommand = ""] = name === "git" ? operands.splice(0, 1) : [];
  const program = `${name} ${subcommand}`.trim();
  if (ONLY_NAMES.test(program) || GIT_ONLY_NAMES.test(subcommand)) return { opened: [], changed: [], isGuess: false };
  const pattern =
    (valued !== undefined || program === "git grep") && !hasPattern
      ? operands.findIndex((one) => !one.startsWith("@"))
      : -1;
  const opened = operands.flatMap((one, at) =>
    at === pattern ? [] : one.replace(name === "git" ? /^@|^[\w~^/-]*:/ : /^(?:[io]f=|@)/, ""),
  );
  const isInPlace = /^(?:sed|perl)$/.test(name) && args.some((arg) => /^-[a-zA-Z]*i|^--in-place/.test(arg));
  if (CHANGES_ALL.test(program) || isInPlace) return { opened, changed: opened, isGuess: false };
  const isGuess = valued === undefined && !TAKES_FILES.test(program) && !CHANGES_LAST.test(program);
  const into = args.filter((_, at) => args[at - 1] === "-t");
  const last = into.length > 0 ? into : opened.slice(-1);
  return {
    opened,
    isGuess,
    changed: CHANGES_LAST.test(name) ? last : args.flatMap((arg) => /^of=(.+)/s.exec(arg)?.[1] ?? []),
  };
}
