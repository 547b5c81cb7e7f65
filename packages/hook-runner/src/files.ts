// The files that a line touches, from each folder that it could be in by then.
import { readdirSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { callsInPatch } from "./calls.js";
import { operandsOf } from "./operands.js";
import { globPattern } from "./paths.js";
import { UNKNOWN, type SimpleCommand } from "./shell.js";

/** The paths that a word stands for, with its globs expanded. */
export function filesNamed(cwd: string, word: string): string[] {
  const plain = word
    .replace(/^~(?=\/|$)/, homedir())
    .replace(/^\0(?=\/)/, ".")
    .replaceAll(UNKNOWN, "");
  const expand = (path: string): string[] => {
    if (!/[*?[]/.test(path.slice(path.startsWith(cwd) ? cwd.length : 0))) return [path];
    const name = basename(path);
    return expand(dirname(path)).flatMap((folder) => {
      try {
        const pattern = new RegExp(`^${name.startsWith(".") ? "" : "(?!\\.)"}${globPattern(name)}$`, "s");
        return [name, ...readdirSync(folder).filter((one) => pattern.test(one))].map((one) => join(folder, one));
      } catch {
        // The folder is missing, or the word is no glob.
        return [join(folder, name)];
      }
    });
  };
  return plain === "" ? [] : expand(resolve(cwd, plain));
}

export function kindAt(path: string): "file" | "folder" | undefined {
  try {
    return statSync(path).isDirectory() ? "folder" : "file";
  } catch {
    return undefined;
  }
}

/** Where one shell may be: if its chain of `&&` has come this far, and if that has broken off. */
interface Whereabouts {
  now: string[];
  otherwise: string[];
}

/** For each command, the folders that it could run in. */
function foldersOf(commands: readonly SimpleCommand[], start: string): string[][] {
  const shells = new Map<string, Whereabouts>([["", { now: [start], otherwise: [] }]]);
  const visited = new Set([start]);
  const branches = commands.some(({ source }) => /^(?:if|then|do|case|function|\{)(?:\s|$)|\(\)/.test(source));
  function shellOf(scope: string): Whereabouts {
    const outer = shells.get(scope) ?? shellOf(scope.replace(/\/[^/]*$/, ""));
    if (!shells.has(scope)) shells.set(scope, { now: [...outer.now, ...outer.otherwise], otherwise: [] });
    return shells.get(scope) ?? outer;
  }
  return commands.map(({ scope, joint, words: written, posix: [program, ...args] = written }, at) => {
    const shell = shellOf(scope);
    if (!/^(?:&&|\||\))$/.test(joint)) shell.now.push(...shell.otherwise.splice(0));
    const here = [...new Set(shell.now)];
    if (!/^(?:cd|pushd|popd)$/.test(program ?? "")) return here;
    const goal = program === "popd" ? "-" : (args.findLast((arg) => !/^-./.test(arg)) ?? "~");
    const isKnown = goal !== "-" && !goal.includes(UNKNOWN);
    const there = goal === "-" ? [] : here.flatMap((cwd) => filesNamed(cwd, goal));
    const next = commands[at + 1]?.joint ?? "";
    const staysToo = !isKnown || /^[|&]$/.test(next) || joint === "|" || joint === "||";
    shell.now = staysToo ? [...(isKnown ? here : visited), ...there] : there;
    const isRunAlone = commands.slice(at).some((later) => later.scope === scope && later.joint === "&");
    if (branches || isRunAlone || !/^[;\n(]$/.test(joint) || !there.every((path) => kindAt(path) === "folder"))
      shell.otherwise.push(...here);
    for (const path of there) visited.add(path);
    return here;
  });
}

/** The files that a line's commands name, and those of them that they change. */
export function filesIn(commands: readonly SimpleCommand[], start: string): { opened: string[]; changed: string[] } {
  const files = { opened: [] as string[], changed: [] as string[] };
  for (const [at, folders] of foldersOf(commands, start).entries()) {
    const { words: written, posix: words = written, reads, writes, input } = commands[at] as SimpleCommand;
    const inEach = (names: readonly string[]): string[] =>
      folders.flatMap((cwd) => names.flatMap((name) => filesNamed(cwd, name)));
    const patch = /^apply_?patch$/.test(words[0] ?? "") ? (input ?? words[1] ?? "") : "";
    const patched = folders.flatMap((cwd) => callsInPatch(patch, cwd)).map((call) => String(call.tool_input.file_path));
    const { opened, changed, isGuess } = operandsOf(patch ? [] : words);
    const isPath = (word: string): boolean =>
      !isGuess || /[/.]/.test(word) || inEach([word]).some((path) => kindAt(path) === "file");
    files.opened.push(...inEach([...opened.filter(isPath), ...reads, ...writes]), ...patched);
    files.changed.push(...inEach([...changed, ...writes]), ...patched);
  }
  return files;
}
