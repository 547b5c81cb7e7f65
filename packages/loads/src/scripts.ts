import { posix } from "node:path";
import { HARNESSES, stringsIn, type FoundHook, type Load, type View } from "@ws/harnesses";
import { commandsIn, UNKNOWN } from "@ws/hook-runner";
import { childPath, foldersAbove, isPlainPath, nameOf, orNothing, SCRIPT_NAME } from "@ws/repo";

/** A file of the project that a hook's command runs. */
export interface Script {
  /** From the project's top. */
  path: string;
  /** It is run as a program, and not given to an interpreter. */
  isProgram: boolean;
  /** Its path counts from the folder that the hook happens to run in. */
  isRelative: boolean;
}

const TOP = "/:top";
const PROJECT =
  /\$\{?(?:CLAUDE|GEMINI|CURSOR|QWEN|FACTORY)_PROJECT_DIR\b(?::-[^}]*\}|\})?|\$\(git rev-parse --show-toplevel[^)]*\)/g;
const INTERPRETER =
  /^(?:(?:ba|z|da)?sh|python[\d.]*|node|bun|deno|tsx|ruby|perl|php|pwsh|powershell|uv|npx|source|\.)$/;

/** `plugin` is the folder that a plugin's root variable stands for. */
export function scriptsOf(command: string, args: readonly string[] = [], plugin?: string): Script[] {
  const place = (text: string): string =>
    text
      .replace(PROJECT, TOP)
      .replace(/\$\{?(?:\w*PLUGIN_ROOT|extensionPath)\b\}?/g, (name) =>
        plugin === undefined ? name : `${TOP}/${plugin}`,
      );
  const lines =
    args.length > 0
      ? [[command, ...args].map(place)]
      : (orNothing(() => commandsIn(place(command))) ?? []).map(({ words }) => words);
  return lines.flatMap(([program = "", ...rest], index) => {
    const isInterpreted =
      INTERPRETER.test(nameOf(program)) && !rest.some((word) => /^-[cem]$|^--(?:directory|project|cwd)/.test(word));
    const word = isInterpreted ? rest.find((one) => SCRIPT_NAME.test(one)) : program.includes("/") && program;
    if (!word || word.includes(UNKNOWN) || /[$*%~]/.test(word)) return [];
    const [, folder] = lines.slice(0, index).findLast(([name]) => name === "cd") ?? [];
    const whole = posix.join(word.startsWith("/") ? "" : (folder ?? ""), word);
    const path = whole.startsWith(`${TOP}/`) ? whole.slice(TOP.length + 1) : whole;
    return isPlainPath(path) && !path.includes(UNKNOWN)
      ? { path, isProgram: !isInterpreted, isRelative: path === whole }
      : [];
  });
}

/** The scripts of a hook that a harness has loaded. */
export function scriptsOfHook(view: View, { path }: Load, { action, entry }: FoundHook & { action: string }): Script[] {
  if (entry.cwd !== undefined && entry.cwd !== ".") return [];
  const plugin = [".", ...foldersAbove(path)].findLast((folder) =>
    HARNESSES.some(({ plugin: facts }) => facts?.manifests.some((name) => view.tree.kindOf(childPath(folder, name)))),
  );
  return (entry.type ?? "command") === "command" ? scriptsOf(action, stringsIn(entry.args), plugin) : [];
}
