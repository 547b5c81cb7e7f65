import type { Address, Diagnostic } from "@ws/repo";
import type { Paint } from "./output/terminal.js";

export type { Diagnostic };

/** Everything that a command may know about the process that runs it. */
export interface Context {
  /** Absolute; `--cwd` is already applied. */
  cwd: string;
  env: NodeJS.ProcessEnv;
  home: string;
  version: string;
  json: boolean;
  /** `--user`: the person's own workspace is meant, and not the project. */
  user: boolean;
  /** How to name commands and paths, which differs under `--user`. */
  address: Address;
  /** Also list `info` diagnostics, and every file of a group. */
  verbose: boolean;
  stdout: NodeJS.WritableStream;
  stderr: NodeJS.WritableStream;
  /** Colours for each stream; they do nothing off a terminal or under `NO_COLOR`. */
  paint: { stdout: Paint; stderr: Paint };
  /** Call often during long work. Shown on a terminal after half a second. */
  progress(message: string): void;
}

/** What a command found. An `error` diagnostic makes the exit code 1. */
export interface Outcome {
  diagnostics: Diagnostic[];
  /** The diagnostics are the result, and not what stood in its way: the worst come first, on one screen. */
  isReport?: boolean;
  /** The exit code is 1 even without an error, or 0 despite one. */
  ok?: boolean;
  /** The result for people, on stdout. Pass text from users' files through `escapeText` or `escapeBlock`. */
  text?: string;

  /** Shown on stderr after the diagnostics, and not under `--json`. Escape it likewise. */
  notice?: string;
  /** Diagnostics that `text` or `notice` already shows, and so are listed under `--json` only. */
  shown?: Diagnostic[];
  /** Added to the `--json` object beside `ok` and `diagnostics`. */
  data?: object;
  /** The folder that the diagnostics' paths are relative to, for showing source lines. */
  root?: string;
  /** What git ignores there, where the command has asked already. */
  ignored?: readonly string[];
}

/** Thrown for wrong usage that the flag parser cannot see. The exit code is 2. */
export class UsageError extends Error {
  readonly code = "usage";
}

export interface Flag {
  flags: string;
  help: string;
  choices?: string[];
  /** May be given several times, or as a comma list; the command gets a list. */
  repeatable?: boolean;
  required?: boolean;
  /** Its `<target>` must be a harness that has a hook at the start of a session. */
  needsHook?: boolean;
}

/** Each command declares its own argument tuple and flags, to match its entry in `flags.ts`. */
type Run = (context: Context, args: never, flags: never) => Outcome | Promise<Outcome>;

export interface CommandSpec {
  name: string;
  args?: string;
  /** One text for each of `args`. */
  argsHelp?: string[];
  help: string;
  /** Full sentences, for the command's own `--help`. */
  details?: string;
  flags?: Flag[];
  load(): Promise<Run>;
}

export interface CommandTable {
  commands: readonly CommandSpec[];
  globalFlags: readonly Flag[];
  /** The help for each command that only holds others. */
  groups: Readonly<Record<string, string>>;
}
