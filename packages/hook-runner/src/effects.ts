import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { resolve } from "node:path";
import { asData } from "./calls.js";
import { commandsIn, type Shell } from "./commands.js";
import { filesIn, kindAt } from "./files.js";
import { globPattern } from "./paths.js";
import { parseLine, type SimpleCommand } from "./shell.js";
import type { Call, Data } from "./types.js";

/** What a call would do. */
export interface Effects {
  commands: SimpleCommand[];
  opened: string[];
  changed: string[];
  hosts: string[];
  /** For a search: whether it would show text from a file that passes the test. */
  shows?: (isDenied: (path: string) => boolean) => boolean;
}

const NO_EFFECTS: Effects = { commands: [], opened: [], changed: [], hosts: [] };
const HARMLESS = /^(?:Glob|Agent|Task|Skill|TodoWrite|WebSearch|AskUserQuestion)$/;

export const textsIn = (value: unknown): string[] => [value].flat().filter((item) => typeof item === "string");

function hostsIn(text: string): string[] {
  return (text.match(/\bhttps?:[^\s"'<>]+/gi) ?? []).flatMap((url) => {
    try {
      return new URL(url).hostname.replace(/\.+$/, "");
    } catch {
      return [];
    }
  });
}

/** On Windows a harness's one shell tool may be either, so there a line counts as each shell that can read it. */
function effectsOfLine(line: string, cwd: string, shell?: Shell): Effects {
  const shells: Shell[] = shell || process.platform !== "win32" ? [shell ?? "posix"] : ["powershell", "posix"];
  const faults: unknown[] = [];
  const readings = shells.flatMap((one) => {
    try {
      const commands = commandsIn(line, one);
      return { ...NO_EFFECTS, commands, ...filesIn(commands, cwd) };
    } catch (error) {
      faults.push(error);
      return [];
    }
  });
  if (readings.length === 0) throw faults[0];
  return joinEffects(readings);
}

function joinEffects(all: readonly Effects[]): Effects {
  const [opened = [], changed = [], hosts = []] = (["opened", "changed", "hosts"] as const).map((key) =>
    all.flatMap((one) => one[key]),
  );
  return { commands: all.flatMap(({ commands }) => commands), opened, changed, hosts };
}

/** The files that a search tool goes through. Unless told otherwise, it leaves out what git ignores. */
function filesSearched(folder: string, takesIgnored: boolean): string[] {
  const args = [
    "-c",
    "core.fsmonitor=false",
    "ls-files",
    "-zco",
    takesIgnored ? "--exclude=node_modules" : "--exclude-standard",
  ];
  const { status, stdout } = spawnSync("git", args, { cwd: folder, encoding: "utf8", maxBuffer: 2 ** 30 });
  return status === 0 ? stdout.split("\0") : readdirSync(folder, { recursive: true, encoding: "utf8" });
}

function effectsOfSearch({ path, file_path, pattern, glob, takes_ignored }: Data, cwd: string): Effects {
  const [folder = cwd] = textsIn(path);
  const globs = textsIn(glob).flatMap(
    (list) => parseLine(list.replace(/[^\w{,}]/g, "\\$&"))[0]?.words.flatMap((word) => word.split(",")) ?? [],
  );
  const patterns = globs.map((one) => new RegExp(`(?:^|/)${globPattern(one.replace(/^\.\/|\/$/g, ""))}(?:/|$)`, "is"));
  function isFoundIn(file: string): boolean {
    const text = readFileSync(file, "utf8");
    try {
      return text.toLowerCase().includes(String(pattern).toLowerCase()) || new RegExp(String(pattern), "im").test(text);
    } catch {
      // The tool's own kind of pattern may match all the same.
      return true;
    }
  }
  const shows: Effects["shows"] = (isDenied) =>
    (kindAt(folder) === "folder" ? filesSearched(folder, globs.length > 0 || takes_ignored === true) : [])
      .map((name) => resolve(folder, name))
      .filter((file) => patterns.length === 0 || patterns.some((one) => one.test(file.replaceAll("\\", "/"))))
      .some((file) => isDenied(file) && kindAt(file) === "file" && isFoundIn(file));
  const named = globs.filter((one) => !one.startsWith("!")).map((one) => resolve(folder, one));
  return { ...NO_EFFECTS, opened: [...textsIn([file_path, path]), ...named], shows };
}

/** Of a tool that ws does not know, whatever looks like a path, a command or an address. */
function guessEffects(value: unknown, key: string, cwd: string, mayWrite: boolean): Effects {
  if (typeof value !== "string") {
    const inner = Object.entries(asData(value)).map(([name, item]) =>
      guessEffects(item, Array.isArray(value) ? key : name, cwd, mayWrite),
    );
    return joinEffects(inner);
  }
  if (/^(?:command|cmd|script|command_?line)s?$/i.test(key)) {
    try {
      return effectsOfLine(value, cwd);
    } catch {
      // It is in some other language.
      return NO_EFFECTS;
    }
  }
  if (/^https?:/i.test(value) && /ur[il]s?$/i.test(key)) return { ...NO_EFFECTS, hosts: hostsIn(value) };
  const isPath = /(?:path|file|file_?name|dir|directory|folder|uri|source|destination)s?$/i.test(key);
  const opened = isPath
    ? [resolve(cwd, value.replace(/^file:\/\/(?:\/(?=\w:))?/, "").replace(/^~(?=\/)/, homedir()))]
    : [];
  return { ...NO_EFFECTS, opened, changed: mayWrite ? opened : [] };
}

export function effectsOf({ tool_name: tool, tool_input: input, shell, isHarmless }: Call, cwd: string): Effects {
  if (isHarmless || HARMLESS.test(tool)) return NO_EFFECTS;
  if (tool === "WebFetch")
    return { ...NO_EFFECTS, hosts: textsIn([input.url, input.prompt, input.urls].flat()).flatMap(hostsIn) };
  if (tool === "Grep") return effectsOfSearch(input, cwd);
  if (tool === "Read") return { ...NO_EFFECTS, opened: textsIn([input.file_path, input.path]) };
  if (/^(?:Write|(?:Notebook|Multi)?Edit)$/.test(tool))
    return { ...NO_EFFECTS, opened: textsIn(input.file_path), changed: textsIn(input.file_path) };
  if (tool !== "Bash")
    return guessEffects(input, "", cwd, !/(?:^|[_-])(?:read|get|list|view|search|find)(?![a-z])/.test(tool));
  if (typeof input.command !== "string") throw new SyntaxError("it is not text");
  return effectsOfLine(
    input.command,
    resolve(cwd, textsIn([input.cwd, input.workdir, input.dir_path])[0] ?? "."),
    shell,
  );
}
