import { statSync } from "node:fs";
import type { LoadPlanner } from "@ws/publish/internal";
import { Command, CommanderError, Help, Option } from "commander";
import { version } from "../package.json";
import { UsageError, type CommandSpec, type Flag } from "./command.js";
import { createContext, type GlobalFlags } from "./context.js";
import { COMMANDS, GLOBAL_FLAGS, GROUPS } from "./flags.js";
import { explainTerms, INTRODUCTION, ownHelp, TASKS } from "./help.js";
import { failure, report, tolerateClosedPipes } from "./output/report.js";

const EXIT = { ok: 0, refused: 1, usage: 2 } as const;
const HELP_COMMAND = "explain a command and its options";

function toOption({ flags, help, choices, repeatable, required }: Flag): Option {
  const option = new Option(flags, help).makeOptionMandatory(required === true);
  if (choices) option.choices(choices);
  if (repeatable) option.argParser((value, earlier: string[] = []) => [...earlier, ...value.split(",")]);
  return option;
}

async function runCommand(spec: CommandSpec, command: Command): Promise<number> {
  const flags = command.optsWithGlobals<GlobalFlags>();
  const context = createContext(flags);

  try {
    if (!statSync(context.cwd, { throwIfNoEntry: false })?.isDirectory())
      throw new UsageError(`${context.cwd} is not a folder.`);
    // With `--user`, these two speak of the project too, and name each file in the home folder in full.
    if (context.user && spec.name !== "loads" && spec.name !== "can")
      context.address = (await import("./project.js")).addressFor(context);
    const run = await spec.load();
    return report(await run(context, command.args as never, flags as never), context) ? EXIT.ok : EXIT.refused;
  } catch (error) {
    report(failure(error, context.env), context);
    return error instanceof UsageError ? EXIT.usage : EXIT.refused;
  }
}

/** Nearly every command has options, so "[options]" would only crowd the list. */
function subcommandTerm(this: Help, command: Command): string {
  return Help.prototype.subcommandTerm.call(this, command).replace(" [options]", "");
}

/** Ends each help with the meanings of those of ws's own words that it uses. */
function formatHelp(command: Command, helper: Help): string {
  const text = Help.prototype.formatHelp.call(helper, command, helper);
  const terms = explainTerms(text);
  const width = Math.max(...terms.map(([term]) => term.length));
  const rows = terms.map(([term, meaning]) => helper.formatItem(term, width, meaning, helper));
  return [text, ...helper.formatItemList("Words used here:", rows, helper)].join("\n");
}

function createProgram(json: boolean): Command {
  const program = new Command("ws")
    .description(INTRODUCTION)
    .version(version, "--version", "print the version of ws")
    .helpOption("-h, --help", "show this help")
    .exitOverride()
    .configureHelp({ showGlobalOptions: true, subcommandTerm, formatHelp })
    .configureOutput(json ? { writeErr: () => {} } : {});
  for (const flag of GLOBAL_FLAGS) program.addOption(toOption(flag));
  const child = (parent: Command, name: string): Command =>
    parent.commands.find((command) => command.name() === name) ??
    parent
      .command(name)
      .summary(GROUPS[name] ?? "")
      .description(ownHelp({ help: GROUPS[name] ?? "" }));
  for (const { title, commands } of TASKS) for (const name of commands) child(program, name).helpGroup(`${title}:`);
  for (const spec of COMMANDS) {
    const command = spec.name.split(" ").reduce(child, program).summary(spec.help).description(ownHelp(spec));
    for (const [index, name] of (spec.args?.split(" ") ?? []).entries()) command.argument(name, spec.argsHelp?.[index]);
    for (const flag of spec.flags ?? []) command.addOption(toOption(flag));
    command.action(async () => void (process.exitCode = await runCommand(spec, command)));
  }
  for (const name of Object.keys(GROUPS)) child(program, name).helpCommand("help [command]", HELP_COMMAND);
  program.commandsGroup(`${TASKS.at(-1)?.title}:`).helpCommand("help [command]", HELP_COMMAND);
  return program;
}

/** For the status hook, whose own bundle lacks the planner. */
export const loadPlanner: LoadPlanner = async () => (await import("@ws/publish/internal")).surveyOutputs;

/** Runs `ws`. The one place that decides the exit code. */
export async function main(args: string[]): Promise<void> {
  tolerateClosedPipes();
  const json = args.includes("--json");
  try {
    await createProgram(json).parseAsync(args, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return;
    const message =
      error.code === "commander.help" ? "Name a command; --help lists them." : error.message.replace(/^error: /, "");
    if (json) report(failure(new UsageError(message), process.env), createContext({ json }));
    process.exitCode = EXIT.usage;
  }
}
