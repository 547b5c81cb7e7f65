import type { Context, Outcome } from "./command.js";

export interface Flag {
  flags: string;
  help: string;
  choices?: string[];
  /** May be given several times, or as a comma list; the command gets a list. */
  repeatable?: boolean;
  required?: boolean;
}

/** Each command declares its own argument tuple and flags, to match its entry below. */
type Run = (context: Context, args: never, flags: never) => Outcome | Promise<Outcome>;

export interface CommandSpec {
  name: string;
  args?: string;
  help: string;
  flags?: Flag[];
  load(): Promise<Run>;
}

export const GLOBAL_FLAGS: Flag[] = [
  { flags: "--cwd <dir>", help: "run as if started in this folder" },
  { flags: "--json", help: "print one JSON object: { ok, diagnostics, ... }" },
  { flags: "--verbose", help: "list every diagnostic and file" },
];

export const GROUPS: Record<string, string> = {
  override: "edit one override in a note, leaving every other byte alone",
  roots: "review changes to the files that agents obey",
  template: "update from the workspace's template, and keep saved templates",
};

/** The commands of ws. Each loads its code only when it runs. */
export const COMMANDS: CommandSpec[] = [
  // init (each command group replaces its placeholder with entries; a name such as "roots list" makes a subcommand)

  // publish

  {
    name: "matrix",
    args: "[target]",
    help: "show what each harness supports, or one harness's override keys",
    load: async () => (await import("./commands/matrix.js")).matrix,
  },

  // roots

  // status

  // template
];
