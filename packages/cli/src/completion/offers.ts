import { TARGETS } from "@ws/overrides-render";
import { HOOK_TARGETS } from "@ws/publish/internal";
import { groupBy, unique } from "@ws/repo";
import type { CommandSpec, CommandTable, Flag } from "../command.js";

export interface Word {
  word: string;
  help: string;
}

/**
 * What a shell offers at some places of a command line. Each script walks the line, and looks up one of these:
 *
 * - `ws roots diff -`, the flags of a command. Every command has this place, so it also tells which words are commands.
 * - `ws check --format`, the value of a flag. A flag without this place takes no value.
 * - `ws roots 1`, the subcommand or the argument at that position; or else `ws import ...`, any argument.
 */
export interface Offer {
  places: string[];
  /** `@files` and `@folders` stand alone, for the shell's own completion of paths. */
  words: Word[];
}

const HELP: Flag = { flags: "--help", help: "show this help" };
const VERSION: Flag = { flags: "--version", help: "print the version of ws" };

const plain = (words: readonly string[]): Word[] => words.map((word) => ({ word, help: "" }));
const nameOf = ({ flags }: Flag): string => flags.replace(/ .*/, "");

/** The placeholder in the table, such as `<dir>`, says what kind of value it is. */
function wordsFor(placeholder: string, shells: readonly string[], flag?: Flag): Word[] {
  if (flag?.choices) return plain(flag.choices);
  const kind = placeholder.replace(/\W/g, "");
  if (kind === "target") {
    const targets = TARGETS.filter(({ id }) => !flag?.needsHook || HOOK_TARGETS.some((target) => target === id));
    return targets.map(({ id, label }) => ({ word: id, help: label }));
  }
  if (kind === "shell") return plain(shells);
  if (kind === "dir") return plain(["@folders"]);
  return ["path", "paths", "note", "source"].includes(kind) ? plain(["@files"]) : [];
}

/** `ws`, `ws roots`, `ws roots list` and so on. */
function everyCommand({ commands }: CommandTable): string[] {
  return unique(["ws", ...commands.flatMap(({ name }) => [`ws ${name.replace(/ .*/, "")}`, `ws ${name}`])]);
}

function placesOf(table: CommandTable, command: string, shells: readonly string[]): [place: string, words: Word[]][] {
  const specOf = (line: string): CommandSpec | undefined => table.commands.find(({ name }) => `ws ${name}` === line);
  const spec = specOf(command);
  const flags = [...(spec?.flags ?? []), ...table.globalFlags, HELP, ...(command === "ws" ? [VERSION] : [])];
  const subcommands = everyCommand(table).flatMap((line) => {
    const word = line.slice(line.lastIndexOf(" ") + 1);
    return line === `${command} ${word}` ? { word, help: specOf(line)?.help ?? table.groups[word] ?? "" } : [];
  });
  const places: [string, Word[]][] = [[`${command} -`, flags.map((flag) => ({ word: nameOf(flag), help: flag.help }))]];
  if (subcommands.length > 0) places.push([`${command} 1`, subcommands]);
  for (const flag of flags) {
    const [name, placeholder] = flag.flags.split(" ");
    if (placeholder) places.push([`${command} ${name}`, wordsFor(placeholder, shells, flag)]);
  }
  for (const [index, placeholder] of (spec?.args?.split(" ") ?? []).entries())
    places.push([`${command} ${placeholder.includes("...") ? "..." : index + 1}`, wordsFor(placeholder, shells)]);
  return places;
}

/** All that the table of commands allows, with the places that offer the same joined. */
export function listOffers(table: CommandTable, shells: readonly string[]): Offer[] {
  const places = everyCommand(table).flatMap((command) => placesOf(table, command, shells));
  return [...groupBy(places, ([, words]) => JSON.stringify(words)).values()].map((same) => ({
    places: same.map(([place]) => place),
    words: same[0][1],
  }));
}
