import { posix } from "node:path";
import { isSafePath, pathOfWritten, readText, statusBehind, unique, unlessFaulty, type Disk } from "@ws/repo";
import type { Scan } from "../../items/item.js";

const SCRIPT_LIMIT = 1 << 20;

const MOST_SCRIPTS = 8;

/** The words of a command that could be files of the workspace. */
function pathsIn(disk: Disk, command: string, home: string | undefined): string[] {
  const words = command
    .replace(/\$CLAUDE_PROJECT_DIR\b|\$\{CLAUDE_PROJECT_DIR[^}]*\}/g, ".")
    .replace(/["']/g, "")
    .split(/[\s;&|<>()]+/);
  // In a person's own hook, a relative path is one in whichever project is open.
  const pathFor = (word: string): string =>
    home === undefined ? posix.normalize(word) : (pathOfWritten(disk, word, home) ?? "");
  return unique(words.filter((word) => /[./]/.test(word)).map(pathFor))
    .filter(isSafePath)
    .slice(0, MOST_SCRIPTS);
}

/** The text of the repository's files that a command names. They are only searched, never run. */
export function readScripts(disk: Disk, command: string, home?: string): { where: string; text: string }[] {
  // A word that is no readable text file is a program or an argument, and has nothing to search.
  return pathsIn(disk, command, home).map((where) => ({
    where,
    text: unlessFaulty(() => readText(disk, where, SCRIPT_LIMIT)) ?? "",
  }));
}

/** The first script that a command runs, if it is one of the project's that every clone has. */
export function findScript(
  { disk, staysPrivate }: Pick<Scan, "disk" | "staysPrivate">,
  command: string,
): string | undefined {
  return pathsIn(disk, command, undefined).find((path) => statusBehind(disk, path)?.isFile() && !staysPrivate(path));
}
