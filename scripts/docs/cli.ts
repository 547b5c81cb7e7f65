import { type CommandSpec, type Flag } from "../../packages/cli/src/command.js";
import { COMMANDS, GLOBAL_FLAGS } from "../../packages/cli/src/flags.js";
import { TASKS, TERMS, sentence } from "../../packages/cli/src/help.js";
import { code, page, table } from "./markdown.js";

function describeFlag({ flags, help, choices, repeatable }: Flag): string {
  return `${code(flags)}: ${help}${choices ? ` (${choices.join(", ")})` : ""}${repeatable ? "; repeatable" : ""}`;
}

function describeCommand({ name, args, argsHelp = [], help, details = "", flags = [] }: CommandSpec): string[] {
  const argumentLines = (args?.split(" ") ?? []).map((argument, index) => `${code(argument)}: ${argsHelp[index]}`);
  return [
    code(["ws", name, args].filter(Boolean).join(" ")),
    `${sentence(help)} ${details.replaceAll("\n", " ")}`.trim(),
    [...argumentLines, ...flags.map(describeFlag)].join("<br>"),
  ];
}

export function cliPage(): string {
  return page(
    "# The ws command",
    "Every command finds the workspace from any subfolder: the nearest folder with `ws.yaml`, else the root of the git checkout.",
    table(
      ["Word", "Meaning"],
      Object.entries(TERMS).map(([term, meaning]) => [term, sentence(meaning)]),
    ),
    ...TASKS.flatMap(({ title, commands }) => [
      `## ${title}`,
      table(
        ["Command", "Does", "Arguments and flags"],
        commands.flatMap((first) => COMMANDS.filter(({ name }) => name.split(" ")[0] === first)).map(describeCommand),
      ),
    ]),
    "## Flags for every command",
    GLOBAL_FLAGS.map((flag) => `- ${describeFlag(flag)}`).join("\n"),
    "## Exit codes and output",
    table(
      ["Code", "Meaning"],
      [
        ["0", "Fine, warnings included"],
        ["1", "A refusal or a failed check"],
        ["2", "Wrong usage"],
      ],
    ),
    "Results go to stdout and [diagnostics](diagnostics.md) to stderr, with repeats grouped. Colour and progress appear only on a terminal, and colour never under `NO_COLOR`. `publish --watch --json` prints one object per publish, a line each.",
  );
}
